// Where two long texts differ, so that each change is judged by itself and not lost in the rest.
// Cost: linear in the texts.
#pragma once

#include "same/terms.hpp"

namespace fastsim::same {

// In terms. Two texts of up to this size are one change.
constexpr size_t kLongestWhole = 48;

// A passage of each text. Together they hold a change, and some equal terms around it.
struct Change {
    Span<Term> left, right;
};

// All terms outside the changes are equal, and in the same order. Short texts are one change.
void find_changes(const Terms& a, const Terms& b, std::vector<Change>& changes);

}  // namespace fastsim::same
