#include "aligner/segmenter.hpp"

#include <array>
#include <utility>

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "text/markup.hpp"
#include "values/numbers.hpp"
#include "values/weekdays.hpp"

namespace fastsim::aligner {
namespace {

constexpr size_t kLongestJoined = 32;

bool touch(const Token& a, const Token& b) { return a.end() == b.begin; }

// Whether a mark joins the token to more, as in "C#" or "setup.py". The text is padded with spaces.
FASTSIM_INLINE bool is_glued(const char* lower, const Token& token) {
    static constexpr auto kGlue = [] {
        std::array<uint8_t, 256> glue{};
        for (const char mark : {'_', '/', '.', '@', ':'}) glue[mark] = 1;  // unless a space follows
        for (const char mark : {'#', '+', '-'}) glue[mark] = 2;
        return glue;
    }();
    const char* after = lower + token.end();
    return kGlue[static_cast<uint8_t>(after[0])] > (after[1] == ' ');
}

}  // namespace

void drop_names_if_common(Units& units) {
    size_t names = 0;
    for (const Unit& unit : units) names += (unit.flags & Unit::kName) != 0;
    if (2 * names <= units.size()) return;
    for (Unit& unit : units) unit.flags &= ~Unit::kName;
}

Segmenter::Segmenter(const Arrays& arrays, const Records& records, const Lexicon& lexicon)
    : records_(records),
      lexicon_(lexicon),
      reads_values_(arrays.has_switch("values")),
      roles_(records.size()) {
    Roles unlisted{};
    const auto of = [&](std::string_view word) -> Roles& {
        const int32_t record = records.words.find(word);
        return record == Vocabulary::kUnknown ? unlisted : roles_[record];
    };
    for (char c = 'a'; c <= 'z'; ++c) of({&c, 1}).role = Role::letter;
    for (const char* mark : {"\"", "'", "`", "(", ")", "[", "]"}) of(mark).role = Role::silent;
    for (const char* mark : {".", "!"}) of(mark).role = Role::stop;
    of("-").role = Role::hyphen;
    if (reads_values_) {
        for (const char* mark : {"(", "["}) of(mark).role = Role::bracket;
        for (const std::string_view day : values::kShortWeekdays) of(day).role = Role::weekday;
        for (const char* mark : kMarkupStarts) of(mark).may_start_markup = true;
        for (const std::string_view word : values::trigger_words()) of(word).may_start_value = true;
    } else {
        for (const auto& number : values::number_words()) of(number.word).role = Role::number;
    }
    for (size_t record = kGenericCount; record < records.size(); ++record) {
        for (const char c : records.words.word(record)) {
            if (reads_values_ && is_digit(c)) roles_[record].may_start_value = true;
            // The first byte of the letters from à to ÿ.
            if (lexicon.is_present && c == '\xC3') roles_[record].role = Role::accented;
        }
    }
}

void Segmenter::prefetch(const Text& text) const { records_.words.prefetch_all(text.tokens()); }

FASTSIM_INLINE size_t Segmenter::add_next(const Text& text, size_t first, Units& out) const {
    const Token& token = text.tokens()[first];
    const int32_t record = records_.words.find(token.hash);
    Roles roles = record < 0 ? Roles{} : roles_[record];
    if (reads_values_) {
        if (record < 0) {
            lexicon_.prefetch_rare(token.hash);
            roles.may_start_value = values::may_start_value(text, first);
            roles.may_start_markup = text.lower(token) == "•";
        }
        roles.may_start_value |= is_glued(text.lower().data(), token);
    } else if (token.is_number()) {
        roles.role = Role::number;
    }
    if (!roles.is_plain()) {
        const size_t next = add_special(text, first, roles, out);
        if (next != first) return next;
    }
    if (record >= 0) {
        out.add({token.hash, static_cast<uint32_t>(record), token.begin, token.end(),
                 name_flag(token)});
    } else {
        add_unlisted(text, token, out);
    }
    return first + 1;
}

// What add_next() does for most tokens, in a loop that calls nothing.
FASTSIM_INLINE size_t Segmenter::add_plain_words(const Text& text, size_t first, Units& out) const {
    const Span<Token> tokens = text.tokens();
    const char* lower = text.lower().data();
    const Roles* roles = roles_.data();
    Unit* const units = out.make_room(tokens.size() - first);
    size_t count = 0;
    for (const Token& token : tokens.slice(first, tokens.size())) {
        const int32_t record = records_.words.find(token.hash);
        if (record < 0 || !roles[record].is_plain() || token.is_number() || is_glued(lower, token))
            break;
        units[count++] = {token.hash, static_cast<uint32_t>(record), token.begin, token.end(),
                          name_flag(token)};
    }
    out.take_room(count);
    return first + count;
}

size_t Segmenter::add_token(const Text& text, size_t first, Units& out) const {
    return add_next(text, first, out);
}

void Segmenter::add_fragment(const Text& text, uint32_t begin, uint32_t end, uint64_t hash,
                             Units& out) const {
    const Spelt word{text.lower().substr(begin, end - begin), hash, begin, end, 0};
    if (add_listed(word, out)) return;
    if (is_ascii_letter(word.spelling[0])) return add_by_ends(word, out);
    add_noise(hash, is_digit(word.spelling[0]) ? kAnyCode : kAnyForeign, begin, end, 0, out);
}

void Segmenter::segment(const Text& text, Units& out) const {
    const Span<Token> tokens = text.tokens();
    for (size_t i = 0; (i = add_plain_words(text, i, out)) < tokens.size();)
        i = add_next(text, i, out);
    if (out.size() == 0) {
        for (const Token& mark : tokens)
            add_noise(mark.hash, kAnySymbol, mark.begin, mark.end(), name_flag(mark), out);
    }
    drop_names_if_common(out);
}

size_t Segmenter::add_special(const Text& text, size_t first, Roles roles, Units& out) const {
    if (roles.may_start_markup) {
        if (const size_t next = add_markup(text, first, out); next != first) return next;
    }
    if (values::Value value; roles.may_start_value && values::read_value(text, first, value)) {
        add_value(text, value, out);
        return value.next_token;
    }
    return add_by_role(text, first, roles.role, out);
}

size_t Segmenter::add_by_role(const Text& text, size_t first, Role role, Units& out) const {
    const Span<Token> tokens = text.tokens();
    const Token& token = tokens[first];
    switch (role) {
        case Role::plain:
            return first;
        case Role::number:
            return add_bare_number(text, first, out);
        case Role::letter: {
            const bool dotted = text.lower().data()[token.end()] == '.';
            const size_t next = dotted ? add_acronym(text, first, out) : first;
            return next == first && reads_values_ ? add_label(text, first, out) : next;
        }
        case Role::hyphen:
            return first + (out.size() > 0 && join_hyphenated(text, first, out) ? 2 : 1);
        case Role::stop:
            return first + (first + 1 == tokens.size());
        case Role::bracket:
            // In "f(x)" and "f[x]" it is an operator.
            if (first > 0 && tokens[first - 1].is_word() && touch(tokens[first - 1], token))
                return first;
            return first + 1;
        case Role::silent:
            return first + 1;
        case Role::weekday:
            return add_weekday(text, first, out);
        case Role::accented:
            add_unlisted(text, token, out);
            return first + 1;
    }
    return first;
}

// Each pair of marks makes one light unit, at the opening one.
size_t Segmenter::add_markup(const Text& text, size_t first, Units& out) const {
    const Markup markup = read_markup(text, first);
    if (markup.role == Markup::kNone) return first;
    if (markup.role == Markup::kClosing) return markup.next_token;
    const uint32_t begin = text.tokens()[first].begin;
    const uint32_t end = text.tokens()[markup.next_token - 1].end();
    const uint64_t identity = hash_padded(text.lower().substr(begin, end - begin));
    const bool is_content = markup.role == Markup::kLoneTag;
    add_noise(identity, is_content ? kAnyCode : kAnySymbol, begin, end, 0, out);
    if (!is_content) out.back().kind = Kind::markup;
    return markup.next_token;
}

// "U.S." is "US".
size_t Segmenter::add_acronym(const Text& text, size_t first, Units& out) const {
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
    const uint32_t begin = tokens[first].begin, last = tokens[end - 1].end();
    const Spelt word{text.lower().substr(begin, last - begin), hash_word({letters, count}), begin,
                     last, name_flag(tokens[first])};
    if (!add_listed(word, out)) add_by_ends(word, out);
    return end;
}

// "e-mail" is "email", where the joined word is known or starts with a prefix.
bool Segmenter::join_hyphenated(const Text& text, size_t hyphen, Units& out) const {
    const Span<Token> tokens = text.tokens();
    if (hyphen + 1 == tokens.size()) return false;
    const Token &before = tokens[hyphen - 1], &after = tokens[hyphen + 1];
    const size_t size = size_t{before.size} + after.size;
    if (out.back().begin != before.begin || before.end() + 1 != after.begin || before.is_number() ||
        after.is_number() || size > kLongestJoined) {
        return false;
    }
    char joined[kLongestJoined + 16] = {};
    text.lower(before).copy(joined, before.size);
    text.lower(after).copy(joined + before.size, after.size);
    const Spelt word{
        {joined, size}, hash_padded({joined, size}), before.begin, after.end(), name_flag(before)};
    const Unit first_half = out.back();
    out.drop_last();
    if (add_listed(word, out)) return true;
    if (lexicon_.prefix(text.lower(before)) != Prefix::none && add_prefixed(word, out)) return true;
    out.add(first_half);
    return false;
}

}  // namespace fastsim::aligner
