// METEOR's analysis of a text, shared by the groups `mt` and `meteor`.
#pragma once

#include "engine/plan.hpp"
#include "metrics/meteor/normalizer.hpp"
#include "metrics/meteor/sentence.hpp"

namespace fastsim::meteor {

class SentenceLayer {
  public:
    using Data = Sentence;
    struct Scratch {
        Normalizer normalizer;
        Analyser analyser;
    };

    explicit SentenceLayer(Plan& plan) : lexicon_(plan.resource<Lexicon>()) {}

    const Lexicon& lexicon() const { return lexicon_; }

    // METEOR splits a text in its own way, but mostly into the same words.
    void prefetch(const Text& text) const {
        const Span<Token> tokens = text.tokens();
        lexicon_.words().prefetch_all(tokens);
        for (size_t i = 1; i < std::min<size_t>(tokens.size(), kBlockWords); ++i) {
            lexicon_.prefetch_phrase(Lexicon::longer_key(tokens[i - 1].hash, tokens[i].hash));
        }
    }
    void analyse(const Document& document, Scratch& scratch, Sentence& sentence) const {
        scratch.analyser.analyse(scratch.normalizer.normalize(document.normal()), lexicon_,
                                 sentence);
    }

  private:
    const Lexicon& lexicon_;
};

}  // namespace fastsim::meteor
