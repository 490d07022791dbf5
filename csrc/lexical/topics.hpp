// LDA models of several sizes over one vocabulary. Twin: tests/reference/macro.py.
#pragma once

#include <cstdint>

#include "base/table.hpp"
#include "lexical/terms.hpp"

namespace fastsim {

// In the file, a term's row holds, model after model, its likeliest topics, each as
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

    // Models are read this many at a time: a cache line, and the widest vector.
    static constexpr size_t kLineModels = 32;

    // One slot of each of kLineModels models. Those past the last model weigh nothing.
    struct alignas(64) Line {
        uint16_t slots[kLineModels] = {};
    };

    explicit TopicModels(const Arrays& arrays)
        : topic_counts_(arrays.get<uint16_t>("topic_counts")),
          row_size_((topic_counts_.size() + kLineModels - 1) / kLineModels * kSlots),
          terms_(arrays, slots_of(arrays).rows) {
        check(!topic_counts_.empty() && topic_counts_.size() <= kMaxModels,
              "'topic_counts' must name 1 to 256 models");
        const MatrixView<uint16_t> slots = slots_of(arrays);
        lines_.resize(slots.rows * row_size_);
        for (size_t term = 0; term < slots.rows; ++term) {
            for (size_t model = 0; model < topic_counts_.size(); ++model) {
                Line* lines = &lines_[term * row_size_ + model / kLineModels * kSlots];
                for (size_t k = 0; k < kSlots; ++k) {
                    lines[k].slots[model % kLineModels] = slots.row(term)[model * kSlots + k];
                }
            }
        }
    }

    Span<uint16_t> topic_counts() const { return topic_counts_; }
    const Terms& terms() const { return terms_; }
    // kSlots lines for the first kLineModels models, then as many for the next.
    const Line* row(uint32_t term) const { return &lines_[term * row_size_]; }
    size_t row_size() const { return row_size_; }

  private:
    MatrixView<uint16_t> slots_of(const Arrays& arrays) const {
        return arrays.matrix<uint16_t>("slots", Arrays::kAny, topic_counts_.size() * kSlots);
    }

    Span<uint16_t> topic_counts_;
    size_t row_size_;
    Terms terms_;
    Table<Line> lines_;
};

}  // namespace fastsim
