// LDA models of several sizes over one vocabulary. Twin: tests/reference/macro.py.
#pragma once

#include <cstdint>

#include "lexical/terms.hpp"

namespace fastsim {

// A term's row holds, model after model, its likeliest topics, each as
// (topic << kWeightBits | weight). The weights are p(topic | term), scaled so that their norm
// grows with the term's rarity, up to kMaxWeight.
class TopicModels {
  public:
    static constexpr const char* kName = "topics";
    static constexpr size_t kSlots = 3;  // topics kept for a term in one model
    static constexpr unsigned kWeightBits = 6;
    static constexpr unsigned kMaxWeight = (1 << kWeightBits) - 1;
    static constexpr size_t kMaxTopics = 1 << (16 - kWeightBits);
    static constexpr size_t kMaxModels = 256;

    explicit TopicModels(const Arrays& arrays)
        : topic_counts_(arrays.get<uint16_t>("topic_counts")),
          slots_(arrays.matrix<uint16_t>("slots", Arrays::kAny, topic_counts_.size() * kSlots)),
          terms_(arrays, slots_.rows) {
        check(!topic_counts_.empty() && topic_counts_.size() <= kMaxModels,
              "'topic_counts' must name 1 to 256 models");
    }

    Span<uint16_t> topic_counts() const { return topic_counts_; }
    const Terms& terms() const { return terms_; }
    const uint16_t* row(uint32_t term) const { return slots_.row(term); }
    size_t row_size() const { return slots_.columns; }

  private:
    Span<uint16_t> topic_counts_;
    MatrixView<uint16_t> slots_;
    Terms terms_;
};

}  // namespace fastsim
