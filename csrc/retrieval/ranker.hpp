// Ranks texts by their most relevant passage. Words choose a pool of passages; vectors, word
// matches and likeness to the best few (pseudo-relevance feedback; Rocchio 1971), then order it.
// The weights were chosen on SQuAD, ArgKP, MedQuAD, BANKING77 and Fool Me Twice.
#pragma once

#include "retrieval/word_matches.hpp"

namespace fastsim::retrieval {

// For one thread, and one corpus.
class Ranker {
  public:
    // The best passage of each of at most `k` texts, with its relevance from 0 to 1; the best
    // first.
    Span<Weighted> rank(const Corpus& corpus, const Query& query, size_t k);

    // The few sentences of a passage that are most relevant. `text` is the passage's own.
    Bytes excerpt(const Corpus& corpus, const Query& query, size_t passage, std::string_view text);

  private:
    void pool_by_words(const Corpus& corpus, const Query& query);
    void add_by_vector(const Corpus& corpus, const Query& query);
    void add_coverage(const Corpus& corpus, const Query& query);
    void add_feedback(const Corpus& corpus);
    void offer(const Corpus& corpus, Weighted passage, std::vector<Weighted>& pool);
    // Keeps the best `size`, and of one text at most `of_one_text`.
    static void reduce(const Corpus& corpus, size_t size, size_t of_one_text,
                       std::vector<Weighted>& pool);

    std::vector<Weighted> pool_, nearest_;
    size_t pool_size_ = 0;
    float least_offer_ = 0;
    std::vector<float> by_passage_, by_word_;  // zeros between uses
    WordMatches matches_;
    Text line_;
    std::vector<Term> terms_;
};

}  // namespace fastsim::retrieval
