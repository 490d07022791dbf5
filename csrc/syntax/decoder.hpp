// The one decoder of the tagger, chunker, entity recogniser and parser: a greedy walk through a
// task's decisions, each made by a linear classifier over hashed features.
//
// A task has:
//   kActions            how many actions there are, at most 64
//   done()              whether every decision is made
//   describe(features)  the features of the next decision
//   allowed()           the actions that may be taken
//   apply(action)       takes one
//   correct(gold)       for training: the allowed actions that lose nothing against the labels
//
// One that labels words also lets their weights be fetched early:
//   foresee()                      each word that needs a decision in turn, then null
//   describe_word(word, features)  the first of its features, which no decision changes
//   describe_decisions(features)   the rest of them
//   guess_decisions(word, features)  those, as they will most likely be
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "simd/level.hpp"

namespace fastsim::syntax {

// Bit i stands for action i.
using ActionSet = uint64_t;
constexpr size_t kMaxActions = 64;

constexpr ActionSet only(size_t action) { return ActionSet{1} << action; }
constexpr ActionSet first_actions(size_t count) { return only(count) - 1; }

// Where the weights of each feature start. A feature has one weight for each action, side by side,
// at any offset: rows overlap, so the slots of rare actions are not wasted.
class Features {
  public:
    static constexpr size_t kCapacity = 48;

    explicit Features(size_t weight_count) : offset_count_(weight_count - kMaxActions) {}

    // The conjunction of `values`. The place in the list tells templates apart, so saved weights
    // depend on the order of the calls.
    template <typename... Values>
    FASTSIM_INLINE void add(Values... values) {
        uint64_t hash = (size_ + 1) * 0x9E3779B97F4A7C15;
        ((hash = (hash ^ static_cast<uint32_t>(values)) * 0xD6E8FEB86659FD93), ...);
        offsets_[size_++] = static_cast<uint32_t>((hash >> 32) * offset_count_ >> 32);
    }

    size_t size() const { return size_; }
    void clear() { size_ = 0; }
    void keep_first(size_t count) { size_ = count; }

    const uint32_t* begin() const { return offsets_.data(); }
    const uint32_t* end() const { return offsets_.data() + size_; }

  private:
    uint64_t offset_count_;
    size_t size_ = 0;
    std::array<uint32_t, kCapacity> offsets_;
};

template <size_t Actions, typename Weight>
FASTSIM_INLINE std::array<int32_t, Actions> sum_weights(const Weight* weights,
                                                        const Features& features) {
    std::array<int32_t, Actions> scores{};
    // Unrolled, each load starts as soon as its offset is hashed.
#pragma GCC unroll 48
    for (const uint32_t offset : features) {
#pragma GCC unroll 64
        for (size_t action = 0; action < Actions; ++action) {
            scores[action] += (weights + offset)[action];
        }
    }
    return scores;
}

// The highest-scoring of `actions`, which is not empty; the first on a tie.
template <size_t Actions, typename Scores>
FASTSIM_INLINE size_t best_action(const Scores& scores, ActionSet actions) {
    constexpr int32_t kLast = kMaxActions - 1;
    int32_t best = std::numeric_limits<int32_t>::min();
    for (int32_t action = 0; action < static_cast<int32_t>(Actions); ++action) {
        const int32_t key = scores[action] * (kLast + 1) + (kLast - action);
        if (actions == first_actions(Actions) || (actions >> action & 1))
            best = std::max(best, key);
    }
    return kLast - (best & kLast);
}

// `choose(features, allowed)` returns an action: the classifier when scoring, else the learner.
template <typename Task, typename Choose>
FASTSIM_INLINE void decode_greedily(Task& task, size_t weight_count, Choose&& choose) {
    static_assert(Task::kActions < kMaxActions);
    while (!task.done()) {
        Features features(weight_count);
        task.describe(features);
        task.apply(choose(features, task.allowed()));
    }
}

}  // namespace fastsim::syntax
