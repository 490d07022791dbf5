// How far an alignment departs from the order of the words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/alignment.hpp"

namespace fastsim {

// Kendall's tau, in -1..1, of `size` distinct values that have so many crossings.
// Fewer than two values can't be out of order, and give 1.
inline double tau_from_crossings(uint64_t crossings, size_t size) {
    if (size < 2) return 1.0;
    return 1.0 - 4.0 * static_cast<double>(crossings) / static_cast<double>(size * (size - 1));
}

// Holds the scratch memory: keep one for each thread. Time is n log n.
class WordOrder {
  public:
    // The pairs i < j with values[i] > values[j].
    uint64_t crossings(const int32_t* values, size_t size);

    // The pairs of links that cross. The links must be in order of row.
    uint64_t crossings(const std::vector<Link>& links);

    // Tau-b of the values against their positions, as SciPy has it: values may tie, and the
    // result is NaN without two distinct ones. Features want tau_from_crossings.
    double kendall_tau(const int32_t* values, size_t size);

  private:
    uint64_t count_crossings();

    std::vector<int32_t> values_, merged_;
};

}  // namespace fastsim
