#include "kernels/word_order.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace fastsim {
namespace {

// Up to this size, comparing all pairs without a branch is quicker than sorting.
constexpr size_t kShort = 64;

template <typename Relation>
uint64_t count_pairs(const int32_t* values, size_t size, Relation related) {
    uint32_t count = 0;
    for (size_t i = 0; i < size; ++i) {
        for (size_t j = i + 1; j < size; ++j) count += related(values[i], values[j]);
    }
    return count;
}

// Merge sort that counts, for each value it takes from the right, the greater ones on the left.
uint64_t sort_counting_crossings(int32_t* values, size_t size, int32_t* merged) {
    if (size < 2) return 0;
    const size_t middle = size / 2;
    uint64_t count = sort_counting_crossings(values, middle, merged) +
                     sort_counting_crossings(values + middle, size - middle, merged);
    size_t left = 0, right = middle, filled = 0;
    while (left < middle) {
        const bool crosses = right < size && values[right] < values[left];
        if (crosses) count += middle - left;
        merged[filled++] = values[crosses ? right++ : left++];
    }
    std::copy_n(merged, filled, values);
    return count;
}

uint64_t count_ties_of_sorted(const std::vector<int32_t>& values) {
    uint64_t ties = 0, run = 0;
    for (size_t i = 1; i < values.size(); ++i) {
        run = values[i] == values[i - 1] ? run + 1 : 0;
        ties += run;
    }
    return ties;
}

}  // namespace

// Leaves values_ sorted unless it is short.
uint64_t WordOrder::count_crossings() {
    const size_t size = values_.size();
    if (size <= kShort) return count_pairs(values_.data(), size, std::greater<>());
    merged_.resize(size);
    return sort_counting_crossings(values_.data(), size, merged_.data());
}

uint64_t WordOrder::crossings(const int32_t* values, size_t size) {
    values_.assign(values, values + size);
    return count_crossings();
}

uint64_t WordOrder::crossings(const std::vector<Link>& links) {
    values_.resize(links.size());
    for (size_t i = 0; i < links.size(); ++i) values_[i] = links[i].column;
    return count_crossings();
}

double WordOrder::kendall_tau(const int32_t* values, size_t size) {
    const auto discordant = static_cast<double>(crossings(values, size));
    const auto ties =
        static_cast<double>(size <= kShort ? count_pairs(values, size, std::equal_to<>())
                                           : count_ties_of_sorted(values_));
    const auto pairs = static_cast<double>(size * (size - 1) / 2);
    if (ties == pairs) return std::numeric_limits<double>::quiet_NaN();
    return (pairs - ties - 2 * discordant) / std::sqrt(pairs * (pairs - ties));
}

}  // namespace fastsim
