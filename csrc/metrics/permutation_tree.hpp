// The shape of a permutation's tree factorisation (Zhang and Gildea 2007), as BEER reads it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/span.hpp"

namespace fastsim {

// Each node joins the fewest neighbouring blocks that together hold a run of consecutive values.
struct TreeShape {
    uint32_t straight = 0, inverted = 0;  // nodes with two children
    uint32_t four_way = 0, wider = 0;     // none has three
    double tree_share = 1;  // how many trees the permutation has, over how many the identity has
};

// Holds only scratch memory. Shift-reduce: linear for sentences, quadratic at worst.
class PermutationTree {
  public:
    // Precondition: the values are 0 to size - 1, once each.
    TreeShape factorize(Span<int32_t> permutation) {
        TreeShape shape;
        stack_.clear();
        for (size_t i = 0; i < permutation.size(); ++i) {
            stack_.push_back({permutation[i], permutation[i], 0});
            double growth = 1;
            while (reduce(shape, growth)) {
            }
            if (i > 0) shape.tree_share *= growth / catalan_ratio(static_cast<int32_t>(i));
        }
        return shape;
    }

  private:
    struct Block {
        int32_t low, high;
        int32_t chain;  // like binary nodes at its top: positive if straight, negative if inverted
    };

    // A chain of n like nodes can be bracketed in Catalan(n) ways; this is C(n) / C(n - 1).
    static double catalan_ratio(int32_t n) { return (4.0 * n - 2) / (n + 1); }

    bool reduce(TreeShape& shape, double& growth) {
        Block joined{stack_.back().low, stack_.back().high, 0};
        int32_t values = joined.high - joined.low + 1;
        for (size_t children = 2; children <= stack_.size(); ++children) {
            const Block& first = stack_[stack_.size() - children];
            values += first.high - first.low + 1;
            joined.low = std::min(joined.low, first.low);
            joined.high = std::max(joined.high, first.high);
            if (joined.high - joined.low + 1 != values) continue;
            if (children == 2) {
                const bool straight = first.low == joined.low;
                ++(straight ? shape.straight : shape.inverted);
                joined.chain =
                    straight ? std::max(first.chain, 0) + 1 : std::min(first.chain, 0) - 1;
                growth *= catalan_ratio(straight ? joined.chain : -joined.chain);
            } else {
                ++(children == 4 ? shape.four_way : shape.wider);
            }
            stack_.resize(stack_.size() - children + 1);
            stack_.back() = joined;
            return true;
        }
        return false;
    }

    std::vector<Block> stack_;
};

}  // namespace fastsim
