// BEER (Stanojević and Sima'an 2014): a weighted sum of measures of adequacy and of word order.
// Twin: tests/reference/beer.py.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/arrays.hpp"
#include "base/symbol_ids.hpp"
#include "kernels/ngrams.hpp"
#include "kernels/word_order.hpp"
#include "metrics/permutation_tree.hpp"
#include "text/text.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

// The resource: `function_words` and one of `weights` for each measure.
class Beer {
  public:
    static constexpr const char* kName = "beer";
    static constexpr size_t kCharacterOrders = 6;
    // Precision, recall and F for each character order, then for function, content and all words;
    // then Kendall's tau and five measures of the permutation tree.
    static constexpr size_t kMeasures = 3 * (kCharacterOrders + 3) + 6;

    struct Scratch {
        NgramCounter ngrams;
        std::u32string hypothesis_characters, reference_characters;
        SymbolIds ids;
        std::vector<int32_t> first_free, next_equal, rank, permutation;
        WordOrder order;
        PermutationTree tree;
    };

    explicit Beer(const Arrays& arrays);

    // Every measure lies in 0..1, is 1 for equal texts and 0 for texts that share no character.
    // The sum is clipped to 0..1. Precondition: neither text is blank.
    double score(const Text& hypothesis, const Text& reference, Scratch& scratch) const;

  private:
    bool is_function_word(const Token& token) const {
        return !token.is_word() || function_words_.find(token.hash) != Vocabulary::kUnknown;
    }
    double* write_word_measures(Span<Token> hypothesis, Span<Token> reference, Scratch& scratch,
                                double* out) const;

    Vocabulary function_words_;
    Span<float> weights_;
};

}  // namespace fastsim
