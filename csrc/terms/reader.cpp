#include "terms/reader.hpp"

#include <string>

#include "base/ascii.hpp"
#include "metrics/meteor/stemmer.hpp"
#include "values/numbers.hpp"

namespace fastsim::terms {
namespace {

constexpr uint64_t kNumberSeed = 1;
constexpr float kHeaviest = 2, kSymbolWeight = 0.3f;
// A capital at the start of a sentence marks a name only in a word that tells this much.
constexpr float kLightestName = 0.6f;
constexpr size_t kLongestStemmed = 40;
// Words that stand for a number that another text may write out: "three times", "1/3".
constexpr values::NumberWord kFactors[] = {
    {"twice", 2},  {"double", 2},    {"half", 2},    {"thrice", 3},  {"triple", 3},  {"third", 3},
    {"thirds", 3}, {"quadruple", 4}, {"quarter", 4}, {"fourth", 4},  {"fourths", 4}, {"fifth", 5},
    {"fifths", 5}, {"sixth", 6},     {"sixths", 6},  {"seventh", 7}, {"eighth", 8},  {"eighths", 8},
    {"ninth", 9},  {"tenth", 10},    {"tenths", 10}};

uint64_t stem_key(std::string_view word) {
    if (word.size() > kLongestStemmed || !std::all_of(word.begin(), word.end(), is_ascii_letter))
        return hash_word(word);
    std::string stem(word);
    meteor::stem_porter2002(stem);
    return hash_word(stem);
}

// The lexicon lists words from the commonest on. Its weights alone won't do: the matcher heeds "he"
// and "not" as much as a noun, though they tell little of which text this is.
float rarity_of(int32_t rank) {
    const auto place = static_cast<float>(std::max(rank, 0) + 8), root = std::sqrt(place);
    return 1.4f * root / (root + 18) * place / (place + 80);
}

// Short words are the common ones in any language.
float unlisted_weight(std::string_view word) {
    const auto starts_letter = [](char c) { return (c & 0xC0) != 0x80; };
    const auto letters = std::count_if(word.begin(), word.end(), starts_letter);
    const bool is_ideograph = letters == 1 && word.size() > 2;
    return is_ideograph ? 0.5f : std::min(kHeaviest, 0.25f * static_cast<float>(letters));
}

// Small and round numbers are the common ones.
float number_weight(double value) {
    if (value != std::floor(value)) return 1.5f;
    if (value <= 10) return value <= 1 ? 0.2f : value <= 3 ? 0.5f : 0.7f;
    const bool is_round = std::fmod(value, value <= 100 ? 5 : 100) == 0;
    return (value <= 100 ? 1.0f : 1.4f) + (is_round ? 0.0f : 0.4f);
}

Term number_term(double value, Break before) {
    const uint64_t key = hash_mix(detail::load64(&value), kNumberSeed);
    return {key, key, nullptr, number_weight(value), Kind::number, before};
}

uint16_t code_of(std::string_view word) {
    if (std::none_of(word.begin(), word.end(), is_digit)) return 0;
    uint64_t hash = 0;
    bool follows_digit = false;
    for (const char c : word) {
        if (!is_digit(c) || !follows_digit)
            hash = hash_mix(hash, is_digit(c) ? '0' : static_cast<uint8_t>(c));
        follows_digit = is_digit(c);
    }
    return static_cast<uint16_t>(hash >> 48 | 1);
}

// The end of "1st" or "12th", which goes with the number.
bool is_ordinal_ending(std::string_view unit) {
    return unit == "st" || unit == "nd" || unit == "rd" || unit == "th";
}

// Operators and emoji.
bool is_symbol(std::string_view token) {
    return static_cast<uint8_t>(token[0]) >= 0xF0 ||
           std::string_view("+*/=<>^").find(token[0]) != std::string_view::npos;
}

bool ends_sentence(const Text& line, const Token& token) {
    const std::string_view mark = line.lower(token), text = line.lower();
    if (mark == "。" || mark == "।" || mark == "؟") return true;
    const char next = token.end() < text.size() ? text[token.end()] : ' ';
    return mark.find_first_of(".?!:") == 0 && !is_ascii_letter(next) && !is_digit(next);
}

// In a title or in shouting, capitals don't mark names.
void drop_names_if_common(Term* first, Term* last) {
    const auto names = std::count_if(first, last, [](Term t) { return t.kind == Kind::name; });
    if (names < 4 || 4 * names < 3 * (last - first)) return;
    for (; first != last; ++first)
        first->kind = first->kind == Kind::name ? Kind::word : first->kind;
}

}  // namespace

Reader::Reader(const Arrays& arrays) : lexicon_(arrays) {
    const Vocabulary& words = lexicon_.words;
    const int32_t commonest = words.find("the");
    words_.reserve(words.size());
    for (size_t id = 0; id < words.size(); ++id) {
        const matcher::Record& record = lexicon_[id];
        check(record.stem < words.size(), "a record's stem is out of range");
        const float rarity = rarity_of(record.identity - commonest);
        words_.push_back({stem_key(words.word(record.stem ? record.stem : id)),
                          std::min(kHeaviest, std::sqrt(record.weight) * rarity),
                          record.weight * std::sqrt(rarity), false, false});
    }
    for (const values::NumberWord& numeral : values::number_words()) {
        const int32_t record = lexicon_.words.find(numeral.word);
        if (record != Vocabulary::kUnknown) words_[record].is_numeral = true;
    }
    for (const values::NumberWord& factor : kFactors) {
        const int32_t record = lexicon_.words.find(factor.word);
        const Term number = number_term(factor.value, Break::none);
        if (record != Vocabulary::kUnknown)
            words_[record] = {number.key, number.weight, words_[record].topic_weight, false, true};
    }
}

TextStatus Reader::read(std::string_view text, Text& line, std::vector<Term>& out) const {
    out.clear();
    bool follows_text = false;
    while (!text.empty()) {
        const size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
        const TextStatus status = line.assign(text.substr(0, size), kLimits, Tokenizer::folding);
        text.remove_prefix(size);
        if (status > TextStatus::blank) return out.clear(), status;
        if (status == TextStatus::ok) {
            const bool is_wrapped = follows_text && !line.tokens()[0].is_capitalized();
            read_line(line, is_wrapped ? Break::wrapped_line : Break::line, out);
        }
        follows_text = status == TextStatus::ok && !ends_sentence(line, line.tokens().end()[-1]);
    }
    return out.empty() ? TextStatus::blank : TextStatus::ok;
}

void Reader::read_line(const Text& line, Break before, std::vector<Term>& out) const {
    const Span<Token> tokens = line.tokens();
    const size_t first = out.size();
    lexicon_.words.prefetch_all(tokens);
    char mark = 0;
    for (size_t at = 0; at < tokens.size();) {
        const Token& token = tokens[at];
        if (token.is_word()) {
            if (token.is_capitalized()) before = std::max(before, Break::capital);
            const size_t added = out.size();
            at = add_token(line, at, before, out);
            out[added].mark = mark, mark = 0;
            before = Break::none;
            continue;
        }
        mark = line.lower(token).back();
        before = std::max(before, ends_sentence(line, token) ? Break::sentence : Break::mark);
        if (is_symbol(line.lower(token))) {
            out.push_back({token.hash, token.hash, nullptr, kSymbolWeight, Kind::symbol, before});
            before = Break::mark;
        }
        ++at;
    }
    drop_names_if_common(out.data() + first, out.data() + out.size());
}

size_t Reader::add_token(const Text& line, size_t at, Break before, std::vector<Term>& out) const {
    const Token& token = line.tokens()[at];
    const std::string_view word = line.lower(token);
    const int32_t record = lexicon_.words.find(token.hash);
    if (token.is_number() || (record != Vocabulary::kUnknown && words_[record].is_numeral)) {
        if (const auto number = values::read_number(line, at)) {
            out.push_back(number_term(number->value, before));
            return number->end;
        }
        // A number with its unit attached, as in "5km".
        const size_t digits = word.find_first_not_of("0123456789.,");
        const auto value = values::parse_digits(word.substr(0, digits));
        if (value && digits < word.size()) {
            const std::string_view unit = word.substr(digits);
            out.push_back(number_term(*value, before));
            out.push_back(word_term(unit, hash_word(unit), Break::none));
            out.back().code = code_of(is_ordinal_ending(unit) ? "0th" : unit);
        } else {
            out.push_back({token.hash, token.hash, nullptr, kHeaviest, Kind::number, before});
        }
        return at + 1;
    }
    Term term = word_term(word, token.hash, before);
    term.code = code_of(word);
    if (term.kind == Kind::word && token.is_capitalized() &&
        (before < Break::sentence || term.weight >= kLightestName))
        term.kind = Kind::name;
    out.push_back(term);
    return at + 1;
}

Term Reader::word_term(std::string_view word, uint64_t hash, Break before) const {
    const int32_t record = lexicon_.words.find(hash);
    if (record == Vocabulary::kUnknown)
        return {stem_key(word), hash, nullptr, unlisted_weight(word), Kind::word, before};
    const Word& listed = words_[record];
    return {listed.key,
            hash,
            lexicon_[record].vector,
            listed.weight,
            listed.is_factor ? Kind::number : Kind::word,
            before,
            listed.topic_weight};
}

float VectorSum::length() const {
    float squares = 0;
    for (size_t d = 0; d < dimensions_; ++d) squares += sum_[d] * sum_[d];
    return std::sqrt(squares);
}

float VectorSum::round(int8_t* values) const {
    if (const float own = length(); own > 0)
        return simd::round_vector(sum_, own, dimensions_, values);
    std::fill_n(values, dimensions_, 0);
    return 0;
}

}  // namespace fastsim::terms
