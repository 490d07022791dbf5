// Finds the items that stand in a text term for term, perhaps with other numbers. Each item is
// looked up by its rarest run of three terms, so the cost hardly grows with the number of items.
#pragma once

#include "leaks/items.hpp"

namespace fastsim::leaks {

struct Copy {
    uint32_t item;
    bool is_renumbered;

    bool operator<(Copy other) const {
        return item != other.item ? item < other.item : is_renumbered < other.is_renumbered;
    }
};

class CopyFinder {
  public:
    explicit CopyFinder(const Items& items);

    // Replaces `out` with each item once, in order. It is renumbered only if it has no true copy.
    void find(Terms text, std::vector<Copy>& out) const;

  private:
    struct Anchor {
        uint32_t item, offset;  // of the run in the item
        Break least_break;      // at each end of a copy
        bool has_words;
    };

    void check(Terms text, size_t at, const Anchor& anchor, std::vector<Copy>& out) const;

    const Items& items_;
    SymbolIds runs_;
    std::vector<std::vector<Anchor>> anchors_;  // of each run
    size_t shortest_run_;
};

}  // namespace fastsim::leaks
