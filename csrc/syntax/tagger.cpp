#include "syntax/tagger.hpp"

#include <cstring>
#include <unordered_map>

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "syntax/tagging.hpp"

namespace fastsim {
namespace {

using syntax::Shape;
using syntax::Word;

constexpr size_t kLexiconColumns = 4;
constexpr uint32_t kUnknownForm = 1;
constexpr uint32_t kUnknownTags = 0xFFFFFF;

// False for text in lower case, and for headlines, where every word of four bytes or more has a
// capital. Such texts then look alike to the classifiers, which lean on the words instead.
bool capitals_mark_names(Span<Token> tokens) {
    size_t capitalised = 0, long_words = 0, long_capitalised = 0;
    for (const Token& token : tokens) {
        const bool long_word = token.size >= 4 && token.is_word() && !token.is_number();
        capitalised += token.is_capitalized();
        long_words += long_word;
        long_capitalised += long_word && token.is_capitalized();
    }
    return capitalised > 0 && (long_words < 2 || long_capitalised < long_words);
}

Shape shape_of(const Text& text, const Token& token, bool cased, bool first) {
    const std::string_view lower = text.lower(token);
    if (!token.is_word()) return Shape::mark;
    if (token.is_number()) {
        if (!is_digit(lower.back())) return Shape::alphanumeric;
        const bool year = lower.size() == 4 && (lower[0] == '1' || lower[0] == '2') &&
                          is_digit(lower[1]) && is_digit(lower[2]);
        return year ? Shape::year : Shape::number;
    }
    if (!cased) return Shape::caseless;
    if (!token.is_capitalized()) return Shape::lower;
    if (lower.size() > 1 && text.normal(token).back() != lower.back()) return Shape::capitals;
    return first ? Shape::first_capitalised : Shape::capitalised;
}

// Both read past the word, into the text's padding at worst.
uint32_t last_four_bytes(std::string_view word) {
    const size_t count = std::min<size_t>(word.size(), 4);
    uint32_t bytes;
    std::memcpy(&bytes, word.data() + word.size() - count, 4);
    return swap_bytes(bytes) >> 8 * (4 - count);
}

uint16_t first_two_bytes(std::string_view word) {
    uint16_t bytes;
    std::memcpy(&bytes, word.data(), 2);
    return word.size() > 1 ? bytes : bytes & 0xFF;
}

void copy_tags(TagLayer::Data& data) {
    data.tags.resize(data.words.size());
    for (size_t i = 0; i < data.tags.size(); ++i) data.tags[i] = data.words.data()[i].tag;
}

}  // namespace

Tagger::Tagger(const Arrays& arrays)
    : entries_{{kUnknownTags, Word::kNoTag}},
      vocabulary_(arrays.get<uint8_t>("words")),
      entry_of_word_(read_lexicon(arrays)),
      classifier_(arrays) {}

// The file has a row a word: its three commonest tags, then 1 if the first is sure.
std::vector<uint32_t> Tagger::read_lexicon(const Arrays& arrays) {
    const auto lexicon = arrays.matrix<uint8_t>("lexicon", vocabulary_.size(), kLexiconColumns);
    std::unordered_map<uint32_t, uint32_t> places;
    std::vector<uint32_t> numbers;
    for (size_t id = 0; id < lexicon.rows; ++id) {
        const uint8_t* row = lexicon.row(id);
        check(row[0] < kPennTagCount, "the lexicon holds an unknown tag");
        const uint32_t tags = row[0] | row[1] << 8 | row[2] << 16;
        const auto [place, is_new] = places.try_emplace(2 * tags + (row[3] != 0), entries_.size());
        if (is_new) entries_.push_back({tags, row[3] ? row[0] : Word::kNoTag});
        numbers.push_back(place->second);
    }
    return numbers;
}

WordColumn Tagger::column(Plan& plan) const {
    return {plan, vocabulary_, [this](size_t id) { return entry_of_word_[id] - 1; }};
}

template <class EntryOf>
void Tagger::describe(const Text& text, EntryOf entry_of, syntax::Words& words) const {
    const Span<Token> tokens = text.tokens();
    const bool cased = capitals_mark_names(tokens);
    words.reset(tokens.size());
    for (size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        Word& word = words.data()[i];
        word.ending = last_four_bytes(text.lower(token));
        word.beginning = first_two_bytes(text.lower(token));
        word.shape = shape_of(text, token, cased, i == 0);
        const uint32_t entry = entry_of(i);
        word.form = entry ? static_cast<uint32_t>(token.hash) : kUnknownForm;
        word.usual_tags = entries_[entry].usual_tags;
        word.tag = entries_[entry].tag;
    }
}

void Tagger::look_up(const Text& text, syntax::Words& words) const {
    const auto entry_of = [&](size_t token) {
        const int32_t id = vocabulary_.find(text.tokens()[token].hash);
        return id == Vocabulary::kUnknown ? 0 : entry_of_word_[id];
    };
    describe(text, entry_of, words);
}

void Tagger::look_up(const Document& text, const WordColumn& column, syntax::Words& words) const {
    describe(text, [&](size_t token) { return column.find(text, token) + 1; }, words);
}

void Tagger::tag(syntax::Words& words) const { classifier_.label(syntax::Tagging(words)); }

void Tagger::tag(syntax::Words& first, syntax::Words& second) const {
    classifier_.label(syntax::Tagging(first), syntax::Tagging(second));
}

void TagLayer::analyse(const Document& document, Data& data) const {
    tagger_.look_up(document, entries_, data.words);
    tagger_.tag(data.words);
    copy_tags(data);
}

void TagLayer::analyse_both(const Document& a, Data& of_a, const Document& b, Data& of_b) const {
    tagger_.look_up(a, entries_, of_a.words);
    tagger_.look_up(b, entries_, of_b.words);
    tagger_.tag(of_a.words, of_b.words);
    copy_tags(of_a);
    copy_tags(of_b);
}

}  // namespace fastsim
