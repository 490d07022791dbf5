// The network's chance that two passages are the same, before the guards have their say.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace fastsim {

// The content words of each passage that have no partner in the other.
struct OwnWords {
    size_t left = 1, right = 1;
};

// A score says how alike two texts are, and barely falls for an added or replaced word. So each
// such word costs more here, and most of all one that only adds. When in doubt, the chance is low.
inline float same_chance(float score, OwnWords own = {}) {
    constexpr float kEvenScore = 4.2f, kSteepness = 4, kReplaced = 0.3f, kAdded = 0.6f;
    const auto [fewer, more] = std::minmax(own.left, own.right);
    const float cost = kReplaced * std::sqrt(static_cast<float>(fewer)) +
                       kAdded * std::sqrt(static_cast<float>(more - fewer));
    const float margin = kSteepness * (score - cost - kEvenScore);
    // Shaped like the logistic function, but with the same bits on every machine.
    return 0.5f + 0.5f * margin / std::sqrt(4 + margin * margin);
}

}  // namespace fastsim
