// The parts of Segmenter that make units of numbers, typed values and labels.
#include <charconv>
#include <cmath>

#include "aligner/segmenter.hpp"
#include "base/ascii.hpp"
#include "values/numbers.hpp"
#include "values/weekdays.hpp"

namespace fastsim::aligner {
namespace {

constexpr size_t kLongestCode = 48, kShortestWordInCode = 3, kMostWordsInCode = 4;

// In the order of values::Kind.
constexpr Kind kKindOfValue[] = {Kind::word,     Kind::number, Kind::number, Kind::quantity,
                                 Kind::quantity, Kind::date,   Kind::date,   Kind::code,
                                 Kind::code,     Kind::symbol};

// Whether the "a" or the "i" at `at` names something, as in "plan A".
bool is_label(const Text& text, size_t at) {
    const Span<Token> tokens = text.tokens();
    const Token& token = tokens[at];
    const bool word_follows = at + 1 < tokens.size() && tokens[at + 1].is_word();
    if (text.lower(token) == "i") return !token.is_capitalized() && !word_follows;
    const char next = at + 1 < tokens.size() ? text.lower(tokens[at + 1])[0] : ' ';
    if (!word_follows) return std::string_view("\"'`([*_$<").find(next) == std::string_view::npos;
    return token.is_capitalized() && at > 0 && tokens[at - 1].is_word() &&
           !tokens[at + 1].is_capitalized();
}

}  // namespace

void Segmenter::add_noise(uint64_t identity, Generic record, uint32_t begin, uint32_t end,
                          uint16_t flags, Units& out) const {
    constexpr Kind kKindOfRecord[] = {Kind::non_word, Kind::code, Kind::foreign, Kind::symbol,
                                      Kind::number};
    if (!(flags & Unit::kNumber)) flags |= Unit::kMayBeTypo;
    out.add({identity, record, begin, end, flags, kKindOfRecord[record]});
    if (record == kAnyNumber) out.add_part(records_.vector(kAnyNumber), 1);
    out.blend_last(1, identity);
}

int32_t Segmenter::numeral_record(double value, bool ordinal) const {
    constexpr std::string_view kOrdinals[] = {"first", "second",  "third",  "fourth", "fifth",
                                              "sixth", "seventh", "eighth", "ninth",  "tenth"};
    if (!(value >= 0 && value < 1e15 && value == std::floor(value))) return Vocabulary::kUnknown;
    const auto whole = static_cast<uint64_t>(value);
    if (ordinal && whole - 1 < std::size(kOrdinals))
        return records_.words.find(kOrdinals[whole - 1]);
    char digits[24];
    const char* last = std::to_chars(digits, digits + sizeof digits, whole).ptr;
    return records_.words.find(std::string_view(digits, last - digits));
}

void Segmenter::add_number(double value, uint32_t begin, uint32_t end, Units& out) const {
    const uint64_t identity = hash_mix(detail::load64(&value), kAnyNumber);
    const int32_t record = numeral_record(value, false);
    if (record == Vocabulary::kUnknown)
        return add_noise(identity, kAnyNumber, begin, end, Unit::kNumber, out);
    out.add({identity, static_cast<uint32_t>(record), begin, end, Unit::kNumber, Kind::number});
}

// How a file without the switch "values" reads numbers.
size_t Segmenter::add_bare_number(const Text& text, size_t first, Units& out) const {
    const Token& token = text.tokens()[first];
    const std::string_view lower = text.lower();
    const uint32_t at = token.begin;
    const bool minus =
        token.is_number() && at > 0 && lower[at - 1] == '-' && (at == 1 || lower[at - 2] == ' ');
    const double sign = minus ? -1 : 1;
    if (const auto read = values::read_number(text, first)) {
        add_number(sign * read->value, at - minus, text.tokens()[read->end - 1].end(), out);
        return read->end;
    }
    if (records_.words.find(token.hash) != Vocabulary::kUnknown) return first;
    // A number with its unit attached, as in "5km".
    const std::string_view word = text.lower(token);
    const size_t split = std::min(word.find_first_not_of("0123456789.,"), word.size());
    const auto value = values::parse_digits(word.substr(0, split));
    const uint64_t hash = hash_padded(word.substr(split));
    const int32_t record = records_.words.find(hash);
    if (!value || record == Vocabulary::kUnknown) return first;
    const auto middle = static_cast<uint32_t>(at + split);
    add_number(sign * *value, at - minus, middle, out);
    out.add({hash, static_cast<uint32_t>(record), middle, token.end()});
    return first + 1;
}

// Returns the code's own record if it has one, as "mp3" does. Else adds the words in it as parts.
int32_t Segmenter::add_code_parts(std::string_view code, Units& out) const {
    char bare[kLongestCode + 16] = {};
    size_t size = 0;
    code = code.substr(0, kLongestCode);
    for (const char c : code) {
        if (c != '-' && c != ' ') bare[size++] = c;
    }
    const int32_t record = records_.words.find(hash_padded({bare, size}));
    const bool is_mixed =
        std::any_of(bare, bare + size, is_ascii_letter) && std::any_of(bare, bare + size, is_digit);
    if (record != Vocabulary::kUnknown && is_mixed) return record;
    for (size_t at = 0, words = 0; at < size && words < kMostWordsInCode; ++at) {
        const size_t first = at;
        while (is_ascii_letter(bare[at])) ++at;
        if (at - first < kShortestWordInCode) continue;
        const int32_t word = records_.words.find(hash_padded({bare + first, at - first}));
        if (word == Vocabulary::kUnknown) continue;
        out.add_part(records_.vector(word), at - first > kShortestWordInCode ? 0.6f : 0.3f);
        ++words;
    }
    return Vocabulary::kUnknown;
}

void Segmenter::add_value(const Text& text, const values::Value& value, Units& out) const {
    const Kind kind = kKindOfValue[static_cast<size_t>(value.kind)];
    const bool is_spelt = kind == Kind::code || kind == Kind::symbol;
    const bool is_ordinal = value.kind == values::Kind::ordinal;
    const std::string_view spelling = text.lower().substr(value.begin, value.end - value.begin);
    int32_t record = Vocabulary::kUnknown;
    if (kind == Kind::number) {
        record = numeral_record(value.amount, is_ordinal);
    } else if (value.kind == values::Kind::code) {
        record = add_code_parts(spelling, out);
    }
    const uint32_t generic = is_spelt ? kAnyCode : kAnyNumber;
    out.add({value.identity, record < 0 ? generic : static_cast<uint32_t>(record), value.begin,
             value.end, Unit::kNumber, kind});
    out.set_last_value(value);
    if (record >= 0) return;
    const auto add_word = [&](std::string_view word, float share) {
        const int32_t found = word.empty() ? Vocabulary::kUnknown : records_.words.find(word);
        if (found != Vocabulary::kUnknown) out.add_part(records_.vector(found), share);
        return found != Vocabulary::kUnknown;
    };
    if (kind == Kind::code && spelling.size() == 1 && add_word(spelling, 1))
        return out.blend_last(0, 0);
    // A version or a string of digits may equal a number, so it has the vector of one.
    if (value.like[0].empty() ? kind != Kind::symbol : !is_spelt)
        out.add_part(records_.vector(kAnyNumber), value.like[0].empty() ? 1.0f : 0.5f);
    for (const std::string_view word : value.like) add_word(word, is_spelt ? 0.3f : 0.8f);
    // Shops put letters of their own around a model's number.
    const bool has_core =
        value.kind == values::Kind::code && !value.like[0].empty() && value.spelling.core != 0;
    out.blend_last(1, has_core ? value.spelling.core : value.identity);
}

// "Sat" has the record of "Saturday". By its spelling it still meets a "Sat" that was read
// otherwise.
size_t Segmenter::add_weekday(const Text& text, size_t first, Units& out) const {
    const Token& token = text.tokens()[first];
    const std::string_view day = values::weekday_at(text, first);
    const int32_t record = day.empty() ? Vocabulary::kUnknown : records_.words.find(day);
    if (record == Vocabulary::kUnknown) return first;
    const auto flags = static_cast<uint16_t>(name_flag(token) | Unit::kMayBeTypo);
    out.add({token.hash, static_cast<uint32_t>(record), token.begin, token.end(), flags});
    return first + 1;
}

// A lone letter is a code: "vitamin D" is not "vitamin K".
size_t Segmenter::add_label(const Text& text, size_t first, Units& out) const {
    const Token& token = text.tokens()[first];
    const char* letter = text.lower().data() + token.begin;
    const bool starts_word = letter[1] == '-' && is_ascii_letter(letter[2]);  // "e-mail"
    if (starts_word || ((*letter == 'a' || *letter == 'i') && !is_label(text, first))) return first;
    values::Value value;
    value.kind = values::Kind::code;
    value.identity = token.hash;
    value.begin = token.begin, value.end = token.end();
    value.spelling = {};
    add_value(text, value, out);
    return first + 1;
}

}  // namespace fastsim::aligner
