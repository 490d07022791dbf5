// A row and a column that are each other's best are linked by the greedy order, whatever happens
// elsewhere (Preis 1999). Following best partners from any row soon ends at such a pair, so
// nothing is sorted, and each row and column is scanned only a few times.
#include "kernels/alignment.hpp"

#include <algorithm>
#include <numeric>
#include <type_traits>

#include "kernels/alignment_avx2.hpp"

namespace fastsim {
namespace {

// The first of the `free` places along a row or column with its highest similarity.
template <typename Score>
int32_t best_partner(const Score* line, size_t stride, const std::vector<int32_t>& free,
                     Score threshold) {
    Score best = threshold;
    for (const int32_t place : free) best = std::max(best, line[place * stride]);
    for (const int32_t place : free) {
        if (line[place * stride] == best) return place;
    }
    return GreedyAligner::kUnaligned;
}

}  // namespace

void GreedyAligner::Side::free_all() {
    free.resize(partner.size());
    std::iota(free.begin(), free.end(), 0);
}

void GreedyAligner::Side::retire(int32_t index, int32_t its_partner) {
    partner[index] = its_partner;
    free.erase(std::find(free.begin(), free.end(), index));
}

template <typename Score>
void GreedyAligner::follow_chains(const Score* similarity, size_t columns, Score threshold) {
    rows_.free_all();
    columns_.free_all();
    chain_.clear();  // a row, its best column, that column's best row, and so on
    while (!rows_.free.empty() && !columns_.free.empty()) {
        if (chain_.empty()) chain_.push_back(rows_.free.front());
        const size_t length = chain_.size();
        const int32_t last = chain_.back();
        const bool is_row = length % 2 == 1;
        Side& own = is_row ? rows_ : columns_;
        Side& other = is_row ? columns_ : rows_;
        const int32_t best =
            is_row ? best_partner(similarity + last * columns, 1, other.free, threshold)
                   : best_partner(similarity + last, columns, other.free, threshold);
        if (best == kUnaligned) {
            own.retire(last, kUnaligned);
            chain_.pop_back();
        } else if (length >= 2 && chain_[length - 2] == best) {
            own.retire(last, best);
            other.retire(best, last);
            chain_.resize(length - 2);
        } else {
            chain_.push_back(best);
        }
    }
}

template <typename Score>
const std::vector<Link>& GreedyAligner::align(const Score* similarity, size_t rows, size_t columns,
                                              Score threshold) {
    rows_.partner.assign(rows, kUnaligned);
    columns_.partner.assign(columns, kUnaligned);
    bool done = false;
    if constexpr (std::is_same_v<Score, float>) {
        done = try_align_avx2(similarity, rows, columns, threshold, rows_.partner.data());
    }
    if (!done) follow_chains(similarity, columns, threshold);

    links_.resize(rows);
    size_t linked = 0;
    for (size_t row = 0; row < rows; ++row) {
        links_[linked] = {static_cast<int32_t>(row), column_of(row)};
        linked += column_of(row) != kUnaligned;
    }
    links_.resize(linked);
    for (const Link& link : links_) columns_.partner[link.column] = link.row;
    return links_;
}

template const std::vector<Link>& GreedyAligner::align(const float*, size_t, size_t, float);
template const std::vector<Link>& GreedyAligner::align(const double*, size_t, size_t, double);

}  // namespace fastsim
