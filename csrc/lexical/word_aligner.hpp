// NaCTeM's alignment: a linear model over four word measures, then greedy pairing down to a
// similarity of 1. Twin: tests/reference/micro.py.
#pragma once

#include <string>
#include <vector>

#include "engine/plan.hpp"
#include "kernels/alignment.hpp"
#include "kernels/levenshtein_matrix.hpp"
#include "kernels/word_similarity.hpp"
#include "lexical/dense.hpp"
#include "lexical/lemmatizer.hpp"
#include "lexical/paraphrase.hpp"
#include "lexical/user_measure.hpp"
#include "lexical/word_profile.hpp"
#include "lexical/word_regression.hpp"
#include "lexical/wordnet.hpp"

namespace fastsim {

// Where a word stands in an alignment.
struct Match {
    int32_t partner = GreedyAligner::kUnaligned;
    float similarity = 0;

    bool aligned() const { return partner != GreedyAligner::kUnaligned; }
};

class WordAligner {
  public:
    // One text's part of the work.
    struct Side {
        const Document* document;
        Span<WordProfile> words;
        std::vector<Match> matches;  // the result: one for each word

        // The words that take part in the matrix, and what the measures need of them.
        std::vector<uint32_t> open;
        WordList spellings;
        WordVectors vectors;
        std::vector<uint32_t> paraphrase_ids;
        std::vector<WordNet::Senses> senses;
        std::vector<uint8_t> needs_senses;
    };
    // A word whose senses are being looked up.
    struct Lemma {
        std::string_view text;
        uint64_t hash;
        Inflection inflection;
        WordNet::Senses* senses;
        std::string buffer;
    };
    struct Scratch {
        Side a, b;
        std::vector<float> similarities, cosines;
        LevenshteinMatrix levenshtein;
        WordSimilarity cosine;
        SimilarityMemo memo;
        UserMeasure user;
        GreedyAligner greedy;
        std::vector<Lemma> lemmas;
        std::string base_form;
    };

    explicit WordAligner(Plan& plan);

    // Leaves the result in the `words` and `matches` of scratch.a and scratch.b.
    void align(const Document& a, const Document& b, Scratch& scratch) const;

  private:
    static constexpr float kThreshold = 1.0f;
    // In a smaller matrix, the memo costs more cache misses than it saves merges.
    static constexpr size_t kMemoCells = 1 << 14;

    void link_equal_words(Side& a, Side& b) const;
    void gather_open_words(Side& side) const;
    void look_up_senses(Scratch& scratch) const;
    void start_similarities(Scratch& scratch) const;
    const float* user_values(Scratch& scratch) const;
    void finish_similarities(Scratch& scratch) const;

    Layer<ProfileLayer> profiles_;
    Layer<DenseLayer> dense_;
    Layer<ParaphraseLayer> paraphrase_ids_;
    const Paraphrases& paraphrases_;
    const Lemmatizer& lemmatizer_;
    const WordNet& wordnet_;
    const WordRegression& regression_;
    UserMeasure::Function user_measure_;
    bool equal_words_first_;
};

}  // namespace fastsim
