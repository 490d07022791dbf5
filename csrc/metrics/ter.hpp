// Translation Edit Rate (Snover et al. 2006): insertions, deletions, substitutions and shifts of
// whole phrases, over the reference's length. The search and its limits are sacreBLEU's.
#pragma once

#include "base/span.hpp"
#include "base/symbol_ids.hpp"
#include "metrics/tercom_distance.hpp"

namespace fastsim {

// Holds only scratch memory: keep one for each thread and reuse it.
class Ter {
  public:
    // 0 for equal texts, and may pass 1. An empty reference gives 1, or 0 if both are empty.
    // At most about 1,000 shifts are tried, each in time linear in the lengths.
    double rate(Span<uint64_t> hypothesis, Span<uint64_t> reference);
    // What rate() divides by the reference's length.
    size_t edits(Span<uint64_t> hypothesis, Span<uint64_t> reference);

  private:
    struct Shift {
        int gain = 0, length = 0, start = 0, target = 0;
    };

    int count_edits();
    Shift best_shift();
    void try_targets(int start, int reference_start, int length, Shift& best);

    SymbolIds ids_;
    WordIds hypothesis_, reference_, shifted_;
    std::vector<int> first_place_, next_place_;  // chains of equal words in the reference
    TercomDistance distance_;
    EditPath path_;
    int shifts_tried_ = 0;
};

}  // namespace fastsim
