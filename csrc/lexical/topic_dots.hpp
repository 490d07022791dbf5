// The dot products of two texts' topic vectors, in every model. Twin: tests/reference/macro.py.
#pragma once

#include <cstdint>
#include <vector>

#include "lexical/topics.hpp"

namespace fastsim {

// A text's vector is the sum of its terms' rows. Holds only scratch memory.
class TopicDots {
  public:
    using Row = const TopicModels::Line*;
    struct Dots {
        int64_t aa, ab, bb;
    };

    // One for each model. They last until the next call.
    Span<Dots> of(Span<Row> a, Span<Row> b, size_t models);

  private:
    // Each number below is two: the first text's in its lower half, and the second's in its upper.
    struct Term {
        Row row;
        uint64_t counts;
    };

    void by_pairs_of_terms(Span<Row> a, Span<Row> b, size_t models);
    void by_sums_of_topics(Span<Row> a, Span<Row> b, size_t models);
    void merge(Span<Row> a, Span<Row> b);

    Dots dots_[TopicModels::kMaxModels];
    std::vector<Term> terms_;
    uint64_t sums_[TopicModels::kMaxTopics] = {};  // of each topic; all zero between models
};

}  // namespace fastsim
