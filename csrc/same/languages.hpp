// Which texts a model can read, and how a multilingual one reads them.
#pragma once

#include "aligner/languages/identifier.hpp"
#include "aligner/reading.hpp"
#include "same/matching.hpp"

namespace fastsim::same {

class Languages {
  public:
    struct Scratch {
        aligner::Units units;
        std::vector<Gloss> glosses;
    };

    // `multilingual` is the plan of a model that reads other languages too, or null.
    Languages(const aligner::Identifier& identifier, Plan* multilingual);

    // None for English, or if the model reads nothing else. They hold until `scratch` is reused.
    Span<Gloss> gloss(const Text& text, Scratch& scratch) const;
    // Precondition: their terms are matched.
    bool can_read(const Passage& side, const Passage& other) const;

  private:
    bool is_foreign(const Text& text) const;

    const aligner::Identifier& identifier_;
    const aligner::UnitSource* units_ = nullptr;
    const aligner::Weights* weights_ = nullptr;
};

// Whether it is only capitalised words in Latin letters, such as "São Paulo", which is in no
// language.
bool is_bare_name(const Passage& side);

}  // namespace fastsim::same
