// Which tokens carry meaning: punctuation never does, and stop words do unless they are filtered.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/plan.hpp"
#include "text/utf8.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

// An ASCII mark, or another script's: the danda, the Arabic comma, the CJK and full-width marks.
// Emoji and symbols such as the pound sign are not.
inline bool is_punctuation(const Text& text, const Token& token) {
    if (token.is_word()) return false;
    if (token.size == 1) return true;
    size_t at = 0;
    const char32_t code = utf8::next(text.lower(token), at);
    constexpr std::u32string_view kLatinMarks = U"\u00A1\u00AB\u00BB\u00BF";
    return (code >= 0x370 && code < 0x2040) || (code >= 0x3000 && code < 0x3040) ||
           (code >= 0xFF00 && code < 0xFF66) || kLatinMarks.find(code) != kLatinMarks.npos;
}

class StopWords {
  public:
    static constexpr const char* kName = "stopwords";

    explicit StopWords(const Arrays& arrays) : words_(arrays.get<uint8_t>("words")) {}

    bool contains(const Token& token) const {
        return words_.find(token.hash) != Vocabulary::kUnknown;
    }

  private:
    Vocabulary words_;
};

// The tokens that word measures compare: all but punctuation and, with the option `stop_words`,
// stop words. A filter that would leave nothing is not applied.
class WordsLayer {
  public:
    struct Data {
        std::vector<uint32_t> positions;  // into the text's tokens
    };

    explicit WordsLayer(Plan& plan)
        : stop_words_(plan.option("stop_words", 0) ? &plan.resource<StopWords>() : nullptr) {}

    void analyse(const Document& text, Data& data) const {
        const auto keep = [&](auto wanted) {
            const Span<Token> tokens = text.tokens();
            data.positions.clear();
            for (uint32_t i = 0; i < tokens.size(); ++i) {
                if (wanted(tokens[i])) data.positions.push_back(i);
            }
            return !data.positions.empty();
        };
        const auto word = [&](const Token& token) { return !is_punctuation(text, token); };
        const auto content = [&](const Token& t) { return word(t) && !stop_words_->contains(t); };
        if (stop_words_ && keep(content)) return;
        if (!keep(word)) keep([](const Token&) { return true; });
    }

  private:
    const StopWords* stop_words_;
};

}  // namespace fastsim
