// Texts that are not English. A glossary gives one translation to words that differ, such as the
// Chinese for an elder and a younger brother, so it can explain a difference but never excuse one.
#pragma once

#include "matcher/languages/translator.hpp"
#include "same/matching.hpp"

namespace fastsim::same {

class Languages {
  public:
    struct Scratch {
        std::vector<languages::Piece> pieces;
        std::vector<values::Value> values;
        std::vector<Gloss> glosses;
    };

    explicit Languages(const matcher::Translator& translator) : translator_(translator) {}

    // None for English, or for a name. They hold until `scratch` is reused.
    Span<Gloss> gloss(const Text& text, Scratch& scratch) const;
    // Whether it can be judged as English. Precondition: their terms are matched.
    bool can_read(const Passage& side, const Passage& other) const;

  private:
    Gloss gloss_of(const Text& text, const languages::Piece& piece) const;

    const matcher::Translator& translator_;
};

// Whether they have the very same words and equal values, and at most a few words have moved from
// one end to the other. Precondition: their terms are matched.
bool have_same_words(const Passage& a, const Passage& b);

// Whether it is only capitalised words in Latin letters, such as "São Paulo", which is in no
// language.
bool is_bare_name(const Passage& side);

}  // namespace fastsim::same
