#include "syntax/tagger.hpp"

#include <cstring>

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

}  // namespace

Tagger::Tagger(const Arrays& arrays)
    : vocabulary_(arrays.get<uint8_t>("words")),
      lexicon_(arrays.matrix<uint8_t>("lexicon", vocabulary_.size(), kLexiconColumns)),
      classifier_(arrays) {
    for (size_t id = 0; id < lexicon_.rows; ++id) {
        check(lexicon_.row(id)[0] < kPennTagCount, "the lexicon holds an unknown tag");
    }
}

void Tagger::look_up(const Text& text, syntax::Words& words) const {
    const Span<Token> tokens = text.tokens();
    const bool cased = capitals_mark_names(tokens);
    words.reset(tokens.size());
    for (size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        Word& word = words.data()[i];
        word.ending = last_four_bytes(text.lower(token));
        word.beginning = first_two_bytes(text.lower(token));
        word.shape = shape_of(text, token, cased, i == 0);
        const int32_t id = vocabulary_.find(token.hash);
        if (id == Vocabulary::kUnknown) {
            word.form = kUnknownForm;
            word.usual_tags = kUnknownTags;
            continue;
        }
        const uint8_t* entry = lexicon_.row(id);
        word.form = static_cast<uint32_t>(token.hash);
        word.usual_tags = entry[0] | entry[1] << 8 | entry[2] << 16;
        word.tag = entry[3] ? entry[0] : Word::kNoTag;
    }
}

void Tagger::tag(syntax::Words& words) const { classifier_.label(syntax::Tagging(words)); }

void TagLayer::analyse(const Document& document, Data& data) const {
    tagger_.look_up(document, data.words);
    tagger_.tag(data.words);
    data.tags.resize(data.words.size());
    for (size_t i = 0; i < data.tags.size(); ++i) data.tags[i] = data.words.data()[i].tag;
}

}  // namespace fastsim
