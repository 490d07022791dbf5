// Walks many decision trees, or many rows of one tree, side by side and without branches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace fastsim {

// An integer that orders as the finite float does, so that a step is a compare and add-with-carry.
inline std::uint32_t order_key(float value) {
    value += 0.0f;  // -0 becomes +0
    std::uint32_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    return bits ^ ((0u - (bits >> 31)) | 0x80000000u);
}

// A row goes to the left child, or to the node after it if its key is above the threshold.
// A leaf is its own left child and reads slot 0, whose key is 0 and so above nothing: that frees
// `threshold` to hold the bits of its value, and lets a walk take more steps than it needs.
struct TreeNode {
    static constexpr unsigned kSlotBits = 12;
    static constexpr std::uint32_t kSlots = 1u << kSlotBits;
    static constexpr std::uint32_t kMaxDistance = (1u << (32 - kSlotBits)) - 1;

    std::uint32_t threshold;
    std::uint32_t link;  // the slot to read, and above it the distance to the left child

    static TreeNode split(std::uint32_t slot, float threshold, std::uint32_t distance) {
        return {order_key(threshold), slot | distance << kSlotBits};
    }

    static TreeNode leaf(float value) {
        TreeNode node{0, 0};
        std::memcpy(&node.threshold, &value, sizeof value);
        return node;
    }

    float value() const {
        float result;
        std::memcpy(&result, &threshold, sizeof result);
        return result;
    }
};

// Walks that run together. They don't depend on one another, so their loads overlap
// (Asadi, Lin and de Vries 2014); eight is what fits in the registers.
inline constexpr std::size_t kLanes = 8;

// Moves each lane down to its leaf, at most `depth` steps away. `keys` is [slot][kLanes], and
// lane i reads row i * kRowStep of it: 1 for eight rows in a tree, 0 for a row in eight trees.
template <std::size_t kRowStep>
inline void walk_to_leaves(const TreeNode* (&lanes)[kLanes], const std::uint32_t* keys,
                           std::uint32_t depth) {
    const auto step = [&](std::size_t lane) {
        const TreeNode*& node = lanes[lane];
        const std::uint32_t link = node->link;
        std::size_t distance = link >> TreeNode::kSlotBits;
        distance += node->threshold < keys[link % TreeNode::kSlots * kLanes + lane * kRowStep];
        node += distance;
        return link;
    };
    // Near the root, asking whether every lane has arrived costs more than it saves.
    constexpr std::uint32_t kBlindSteps = 10;
    std::uint32_t level = 0;
    for (; level < depth && level < kBlindSteps; ++level) {
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < kLanes; ++lane) step(lane);
    }
    for (std::uint32_t moved = 1; level < depth && moved; ++level) {
        moved = 0;
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < kLanes; ++lane) moved |= step(lane);
    }
}

}  // namespace fastsim
