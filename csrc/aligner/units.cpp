#include "aligner/units.hpp"

#include <charconv>
#include <cmath>
#include <utility>

#include "base/arrays.hpp"
#include "text/utf8.hpp"
#include "values/numbers.hpp"

namespace fastsim::aligner {
namespace {

using values::number_words, values::NumberWord, values::parse_digits, values::read_number;

constexpr size_t kShortestPart = 4, kLongestPart = 16, kLongestJoined = 32;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool touch(const Token& a, const Token& b) { return a.end() == b.begin; }

uint64_t hash_of_part(std::string_view word, size_t size, bool suffix) {
    return hash_padded({word.data() + (suffix ? word.size() - size : 0), size});
}

// The stops, commas and quotes of other scripts. Any two texts in such a script share them.
bool is_foreign_mark(std::string_view token) {
    constexpr std::string_view kMarks =
        "。、，．！？：；「」『』（）《》〈〉【】・।॥؟،؛۔։።፣។။«»‹›„¿¡";
    return token.size() > 1 && kMarks.find(token) != std::string_view::npos;
}

uint32_t name_flag(const Token& token) {
    return token.is_capitalized() && token.begin > 1 ? uint32_t{Unit::kName} : 0;
}

// In a title or in shouting, capitals don't mark names.
void drop_names_if_common(Unit* units, size_t count) {
    size_t names = 0;
    for (size_t i = 0; i < count; ++i) names += (units[i].flags & Unit::kName) != 0;
    if (2 * names <= count) return;
    for (size_t i = 0; i < count; ++i) units[i].flags &= ~Unit::kName;
}

}  // namespace

uint64_t spelling_signature(std::string_view word) {
    uint64_t bits = 0;
    uint32_t previous = 0;
    size_t length = 0;
    const auto add = [&](uint32_t code) {
        bits |= uint64_t{1} << ((previous * 0x9E3779B1u + code) * 0x85EBCA6Bu >> 26);
        previous = code;
    };
    for (size_t at = 0; at < word.size(); ++length) {
        if (is_digit(word[at]) || length == 20) return 0;
        add(utf8::next(word, at));
    }
    add(0);
    return length < 3 ? 0 : bits;
}

Segmenter::Segmenter(Span<uint8_t> words) : vocabulary_(words), roles_(vocabulary_.size()) {
    check(size() >= kGenericCount, "the word list lacks the generic records");
    const auto assign = [&](std::string_view word, Role role) {
        const int32_t record = vocabulary_.find(word);
        if (record != Vocabulary::kUnknown) roles_[record] = role;
    };
    for (const NumberWord& number : number_words()) assign(number.word, Role::number);
    for (char c = 'a'; c <= 'z'; ++c) assign({&c, 1}, Role::letter);
    for (const char* mark : {"\"", "'", "`", "(", ")", "[", "]"}) assign(mark, Role::silent);
    for (const char* mark : {".", "!"}) assign(mark, Role::stop);
    assign("-", Role::hyphen);
}

inline Unit Segmenter::known(const Token& token, uint32_t record) const {
    return {token.hash, record, token.begin, token.end(), name_flag(token)};
}

Unit Segmenter::unknown(const Text& text, const Token& token) const {
    const std::string_view word = text.lower(token);
    const auto has = [&](auto test) { return std::any_of(word.begin(), word.end(), test); };
    if (!token.is_word()) return known(token, kAnySymbol);
    if (has(is_digit)) return known(token, kAnyCode);
    return known(token, has([](char c) { return c >= 'a' && c <= 'z'; }) ? kAnyWord : kAnyForeign);
}

Unit Segmenter::number(double value, uint32_t begin, uint32_t end) const {
    int32_t record = Vocabulary::kUnknown;
    if (value >= 0 && value < 1e15 && value == std::floor(value)) {
        char digits[24];
        const char* last = std::to_chars(digits, digits + 24, static_cast<uint64_t>(value)).ptr;
        record = vocabulary_.find(std::string_view(digits, last - digits));
    }
    const uint64_t identity = hash_mix(detail::load64(&value), kAnyNumber);
    return {identity, record < 0 ? kAnyNumber : static_cast<uint32_t>(record), begin, end,
            Unit::kNumber};
}

// Returns the token after the number, or `first` if none starts there.
size_t Segmenter::add_number(const Text& text, size_t first, Unit*& out) const {
    const Token& token = text.tokens()[first];
    const std::string_view lower = text.lower();
    const uint32_t at = token.begin;
    const bool minus =
        token.is_number() && at > 0 && lower[at - 1] == '-' && (at == 1 || lower[at - 2] == ' ');
    const double sign = minus ? -1 : 1;
    if (const auto read = read_number(text, first)) {
        *out++ = number(sign * read->value, at - minus, text.tokens()[read->end - 1].end());
        return read->end;
    }
    if (vocabulary_.find(token.hash) != Vocabulary::kUnknown) return first;
    // A number with its unit attached, as in "5km".
    const std::string_view word = text.lower(token);
    const size_t split = std::min(word.find_first_not_of("0123456789.,"), word.size());
    const auto value = parse_digits(word.substr(0, split));
    const uint64_t hash = hash_padded(word.substr(split));
    const int32_t record = vocabulary_.find(hash);
    if (!value || record == Vocabulary::kUnknown) return first;
    const auto middle = static_cast<uint32_t>(at + split);
    *out++ = number(sign * *value, at - minus, middle);
    *out++ = {hash, static_cast<uint32_t>(record), middle, token.end(), 0};
    return first + 1;
}

// "U.S." is "US". Returns the token after the acronym, or `first` if none starts there.
size_t Segmenter::add_acronym(const Text& text, size_t first, Unit*& out) const {
    const Span<Token> tokens = text.tokens();
    const auto dot_follows = [&](size_t i) { return text.lower().data()[tokens[i].end()] == '.'; };
    char letters[8];
    size_t count = 0, end = first;
    while (count < sizeof letters && end < tokens.size() && tokens[end].size == 1 &&
           tokens[end].is_word() && !tokens[end].is_number() &&
           (count == 0 || touch(tokens[end - 1], tokens[end]))) {
        letters[count++] = text.lower(tokens[end])[0];
        if (!dot_follows(end++)) break;
        ++end;
    }
    if (count < 2) return first;
    const uint64_t hash = hash_word({letters, count});
    const int32_t record = vocabulary_.find(hash);
    *out++ = {hash, record < 0 ? kAnyWord : static_cast<uint32_t>(record), tokens[first].begin,
              tokens[end - 1].end(), name_flag(tokens[first])};
    return end;
}

// "e-mail" is "email", where the joined word is known.
bool Segmenter::join_hyphenated(const Text& text, size_t hyphen, Unit& last) const {
    const Span<Token> tokens = text.tokens();
    if (hyphen + 1 == tokens.size()) return false;
    const Token &before = tokens[hyphen - 1], &after = tokens[hyphen + 1];
    if (last.begin != before.begin || before.end() + 1 != after.begin || before.is_number() ||
        after.is_number() || size_t{before.size} + after.size > kLongestJoined) {
        return false;
    }
    char joined[kLongestJoined];
    text.lower(before).copy(joined, before.size);
    text.lower(after).copy(joined + before.size, after.size);
    const uint64_t hash = hash_word({joined, size_t{before.size} + after.size});
    const int32_t record = vocabulary_.find(hash);
    if (record == Vocabulary::kUnknown) return false;
    last = {hash, static_cast<uint32_t>(record), before.begin, after.end(), name_flag(before)};
    return true;
}

void Segmenter::prefetch(const Text& text) const {
    for (const Token& token : text.tokens()) vocabulary_.prefetch(token.hash);
}

size_t Segmenter::segment(const Text& text, Unit* units) const {
    const Span<Token> tokens = text.tokens();
    Unit* out = units;
    for (size_t i = 0; i < tokens.size();) {
        const Token& token = tokens[i];
        const int32_t record = vocabulary_.find(token.hash);
        const Role role = token.is_number() ? Role::number
                          : record < 0      ? Role::plain
                                            : roles_[record];
        if (role != Role::plain) {
            size_t next = i;
            if (role == Role::number) {
                next = add_number(text, i, out);
            } else if (role == Role::letter) {
                if (text.lower().data()[token.end()] == '.') next = add_acronym(text, i, out);
            } else if (role == Role::hyphen) {
                next += out != units && join_hyphenated(text, i, out[-1]) ? 2 : 1;
            } else if (role == Role::silent || i + 1 == tokens.size()) {
                next += 1;
            }
            if (std::exchange(i, next) != next) continue;
        }
        if (record >= 0) {
            *out++ = known(token, record);
        } else if (token.is_word() || !is_foreign_mark(text.lower(token))) {
            *out++ = unknown(text, token);
        }
        ++i;
    }
    if (out == units) {
        for (const Token& mark : tokens) *out++ = known(mark, kAnySymbol);
    }
    drop_names_if_common(units, out - units);
    return out - units;
}

void Segmenter::prefetch_blend(const Text& text, const Unit& unit) const {
    if (unit.record != kAnyWord) return;
    const std::string_view word = text.lower().substr(unit.begin, unit.end - unit.begin);
    for (size_t size = kShortestPart; size < word.size() && size <= kLongestPart; ++size) {
        for (const bool suffix : {false, true})
            vocabulary_.prefetch(hash_of_part(word, size, suffix));
    }
}

Blend Segmenter::blend(const Text& text, const Unit& unit) const {
    if (unit.record != kAnyWord) {
        return {{unit.record, 0}, {unit.record == kAnyNumber ? 1.0f : 0.0f, 0}, 1};
    }
    const std::string_view word = text.lower().substr(unit.begin, unit.end - unit.begin);
    Blend blend;
    size_t left = word.size();
    for (const bool suffix : {false, true}) {
        for (size_t size = std::min({left, word.size() - 1, kLongestPart}); size >= kShortestPart;
             --size) {
            const int32_t record = vocabulary_.find(hash_of_part(word, size, suffix));
            if (record == Vocabulary::kUnknown) continue;
            const float share = static_cast<float>(size) / static_cast<float>(word.size());
            blend.records[suffix] = record;
            blend.shares[suffix] = share * share;
            left -= size;
            break;
        }
    }
    blend.noise = 0.15f + 0.5f * static_cast<float>(left) / static_cast<float>(word.size());
    return blend;
}

}  // namespace fastsim::aligner
