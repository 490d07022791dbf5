// Forests, boosted trees and single trees: an intercept plus one leaf value from each tree.
#include <algorithm>
#include <vector>

#include "base/compiler.hpp"
#include "base/table.hpp"
#include "predict/regressor.hpp"
#include "predict/tree_walk.hpp"

namespace fastsim {
namespace {

// The file holds tree after tree, each in level order: for each node a column (or kLeaf) and a
// threshold (or value). It holds no child index, so it can't describe a cycle.
constexpr uint16_t kLeaf = UINT16_MAX;

class Trees final : public Regressor {
  public:
    Trees(const Arrays& arrays, size_t width)
        : intercept_(arrays.scalar<double>("intercept")),
          float32_sum_(arrays.scalar<uint8_t>("float32_sum")) {
        const Span<uint16_t> columns = arrays.get<uint16_t>("columns");
        const Span<float> values = arrays.get<float>("values", columns.size());
        std::vector<uint32_t> slots(std::min<size_t>(width, kLeaf));
        nodes_.reserve(columns.size());
        while (nodes_.size() < columns.size()) read_tree(columns, values, slots);
    }

    void predict(const float* rows, size_t count, size_t width, float* out) const override {
        const uint32_t* tiles = make_tiles(rows, count, width);
        if (float32_sum_) {
            add_up<float>(tiles, count, out);
        } else {
            add_up<double>(tiles, count, out);
        }
    }

  private:
    struct Tree {
        size_t root, end;
        uint32_t depth;
    };

    void read_tree(Span<uint16_t> columns, Span<float> values, std::vector<uint32_t>& slots) {
        Tree tree{nodes_.size(), nodes_.size() + 1, 0};
        for (size_t i = tree.root, level_end = tree.end; i < tree.end; ++i) {
            check(i < columns.size(), "the last tree is cut short");
            if (i == level_end) {
                ++tree.depth;
                level_end = tree.end;
            }
            if (columns[i] == kLeaf) {
                nodes_.push_back(TreeNode::leaf(values[i]));
                continue;
            }
            check(columns[i] < slots.size(), "a tree reads a column that the row doesn't have");
            check(tree.end - i <= TreeNode::kMaxDistance, "a tree is over a million nodes wide");
            uint32_t& slot = slots[columns[i]];
            if (!slot) {
                columns_.push_back(columns[i]);
                slot = columns_.size();
                check(slot < TreeNode::kSlots, "the trees read more than 4,095 columns");
            }
            nodes_.push_back(TreeNode::split(slot, values[i], tree.end - i));
            tree.end += 2;
        }
        trees_.push_back(tree);
    }

    size_t tile_size() const { return (1 + columns_.size()) * kLanes; }

    // The keys of the columns in use, as one [slot][lane] tile for every kLanes rows.
    // Lanes past the last row keep stale keys, which lead to some leaf like any others.
    const uint32_t* make_tiles(const float* rows, size_t count, size_t width) const {
        thread_local std::vector<uint32_t> buffer;
        const size_t tile_count = (count + kLanes - 1) / kLanes;
        if (buffer.size() < tile_count * tile_size()) buffer.resize(tile_count * tile_size());
        uint32_t* tiles = buffer.data();
        for (size_t t = 0; t < tile_count; ++t) std::fill_n(tiles + t * tile_size(), kLanes, 0);
        for (size_t r = 0; r < count; ++r) {
            uint32_t* key = tiles + r / kLanes * tile_size() + r % kLanes;
            for (uint16_t column : columns_) *(key += kLanes) = order_key(rows[r * width + column]);
        }
        return tiles;
    }

    // Both walks add a row's leaves in the order of the trees, so they agree to the bit.
    template <class Sum>
    void add_up(const uint32_t* tiles, size_t count, float* out) const {
        Sum sums[kBlockRows];
        std::fill_n(sums, kBlockRows, static_cast<Sum>(intercept_));
        const size_t tile_count = (count + 1) / kLanes;  // a tile that lacks one row still pays
        if (tile_count) add_tiles(tiles, tile_count, sums);
        for (size_t r = tile_count * kLanes; r < count; ++r) {
            sums[r] = add_row(tiles + tile_count * tile_size() + r % kLanes, sums[r]);
        }
        std::copy_n(sums, count, out);
    }

    // Every row passes through one tree before the next, which is meanwhile fetched.
    template <class Sum>
    void add_tiles(const uint32_t* tiles, size_t tile_count, Sum* sums) const {
        constexpr size_t kNodesPerLine = 64 / sizeof(TreeNode), kFetchedPerTile = 128;
        for (const Tree& tree : trees_) {
            size_t ahead = tree.end;
            const size_t ahead_end = std::min(nodes_.size(), 2 * tree.end - tree.root);
            for (size_t t = 0; t < tile_count; ++t) {
                for (const size_t end = std::min(ahead_end, ahead + kFetchedPerTile); ahead < end;
                     ahead += kNodesPerLine) {
                    prefetch_line(&nodes_[ahead]);
                }
                const TreeNode* lanes[kLanes];
                std::fill_n(lanes, kLanes, &nodes_[tree.root]);
                walk_to_leaves<1>(lanes, tiles + t * tile_size(), tree.depth);
                for (size_t i = 0; i < kLanes; ++i) sums[t * kLanes + i] += lanes[i]->value();
            }
        }
    }

    template <class Sum>
    Sum add_row(const uint32_t* keys, Sum sum) const {
        for (size_t first = 0; first < trees_.size(); first += kLanes) {
            const size_t used = std::min(kLanes, trees_.size() - first);
            const TreeNode* lanes[kLanes];
            uint32_t depth = 0;
            for (size_t i = 0; i < kLanes; ++i) {
                const Tree& tree = trees_[first + (i < used ? i : 0)];
                lanes[i] = &nodes_[tree.root];
                depth = std::max(depth, tree.depth);
            }
            walk_to_leaves<0>(lanes, keys, depth);
            for (size_t i = 0; i < kLanes; ++i) {
                if (i < used) sum += lanes[i]->value();
            }
        }
        return sum;
    }

    static_assert(kBlockRows % kLanes == 0);

    double intercept_;
    bool float32_sum_;
    std::vector<uint16_t> columns_;  // of slots 1 and up
    Table<TreeNode> nodes_;
    std::vector<Tree> trees_;
};

FASTSIM_REGRESSOR(Trees, "trees");

}  // namespace
}  // namespace fastsim
