// METEOR's analysis of a text, shared by the groups `mt` and `meteor`.
#pragma once

#include "engine/word_index.hpp"
#include "metrics/meteor/normalizer.hpp"
#include "metrics/meteor/sentence.hpp"

namespace fastsim::meteor {

class SentenceLayer {
  public:
    using Data = Sentence;
    struct Scratch {
        Normalizer normalizer;
        Analyser analyser;
        std::vector<Word> likely;
    };

    explicit SentenceLayer(Plan& plan)
        : lexicon_(plan.resource<Lexicon>()), ids_(plan, lexicon_.words()) {
        ids_.prefetch_from(lexicon_.entries());
    }

    const Lexicon& lexicon() const { return lexicon_; }

    // METEOR splits a text in its own way, but mostly into the same words.
    void prefetch(const Text& text) const {
        const Span<Token> tokens = text.tokens();
        for (size_t i = 1; i < std::min<size_t>(tokens.size(), kBlockWords); ++i) {
            lexicon_.prefetch_phrase(Lexicon::longer_key(tokens[i - 1].hash, tokens[i].hash));
        }
    }
    void analyse(const Document& document, Scratch& scratch, Sentence& sentence) const {
        const Span<Token> tokens = document.tokens();
        scratch.likely.resize(tokens.size());
        for (size_t i = 0; i < tokens.size(); ++i)
            scratch.likely[i] = {tokens[i].hash, ids_.find(document, i), false};
        scratch.analyser.analyse(scratch.normalizer.normalize(document.normal()), lexicon_,
                                 sentence, scratch.likely);
    }

  private:
    const Lexicon& lexicon_;
    WordColumn ids_;
};

}  // namespace fastsim::meteor
