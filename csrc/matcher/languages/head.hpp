// Corrects the matcher's answers for a pair with a foreign text, whose words stand in another order
// and only come near their English. Twin: recipes/multilingual/head.py.
#pragma once

#include <vector>

#include "base/arrays.hpp"

namespace fastsim::matcher {

struct Answers;
struct Comparison;
class Translator;

// Each keeps its meaning when the matcher is trained further.
struct TranslatedInputs {
    static constexpr const char* kOfText[] = {
        "cosine",       "squared_cosine", "firm_share",   "lost_share", "equal_share",
        "most_missing", "missing",        "mass_share",   "size",       "unknown_share",
        "lost_values",  "other_values",   "lost_names",   "opposites",  "siblings",
        "is_negated",   "is_english",     "covered_logit"};
    static constexpr const char* kOfPair[] = {"text_cosine", "spelling_cosine", "same_language",
                                              "one_negated", "other_negations", "score",
                                              "same_logit"};
    static constexpr size_t kTextSize = std::size(kOfText), kPairSize = std::size(kOfPair);
    static constexpr size_t kSize = 2 * kTextSize + kPairSize;

    // Precondition: `answers` are the matcher's own for the pair that `pair` compared last.
    TranslatedInputs(const Translator& translator, Comparison& pair, const Answers& answers);

    float texts[2][kTextSize], both[kPairSize];
};

class TranslatedHead {
  public:
    static constexpr const char* kName = "glossary_head";

    explicit TranslatedHead(const Arrays& arrays);

    // The result is the same with the texts swapped.
    Answers correct(const TranslatedInputs& inputs, Answers answers) const;

  private:
    static constexpr size_t kWidth = 32;

    // A row for each input, then the bias.
    MatrixView<float> first_, second_, outputs_;
};

}  // namespace fastsim::matcher
