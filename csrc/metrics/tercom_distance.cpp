#include "metrics/tercom_distance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fastsim {
namespace {

constexpr int kBeamWidth = 25;
constexpr int kUnreachable = 1 << 28;

enum class Edit { substitute, drop_hypothesis_word, drop_reference_word };

// Walks back from the last cell. edit_at(i, j) is asked only about unequal words, and must prefer
// the edits in the order of their declaration, as Tercom does.
template <class EditAt, class Matches>
void walk_back(int i, int j, Matches matches, EditAt edit_at, EditPath& path) {
    path.facing.assign(j, -1);
    path.reference_wrong.assign(j, 1);
    path.hypothesis_wrong.assign(i, 1);
    while (i > 0 && j > 0) {
        const bool right = matches(i, j);
        const Edit edit = right ? Edit::substitute : edit_at(i, j);
        path.facing[j - 1] = i - 1;
        path.hypothesis_wrong[i - 1] = path.reference_wrong[j - 1] = !right;
        i -= edit != Edit::drop_reference_word;
        j -= edit != Edit::drop_hypothesis_word;
    }
}

}  // namespace

void TercomDistance::set_reference(const WordIds& reference, int hypothesis_size) {
    reference_ = &reference;
    rows_ = hypothesis_size;
    columns_ = static_cast<int>(reference.size());
    band_.clear();
    band_free_below_ = 0;
    if (columns_ > 64) return;
    // To leave the band, a path strays about kBeamWidth from the straight line, and comes back.
    const int gap = std::abs(rows_ - columns_);
    band_free_below_ = columns_ < kBeamWidth ? kUnreachable : 2 * (kBeamWidth - 2) - gap;
    std::fill_n(places_, columns_ + 1, 0);
    for (int j = 0; j < columns_; ++j) places_[reference[j]] |= uint64_t{1} << j;
    if (bit_rows_.size() <= static_cast<size_t>(rows_)) bit_rows_.resize(rows_ + 1);
    bit_rows_[0] = {~uint64_t{0}, 0, 0, 0};
}

inline TercomDistance::BitRow TercomDistance::next_bit_row(const BitRow& previous,
                                                           uint32_t word) const {
    const uint64_t equal = places_[word], up = previous.above_left, down = previous.below_left;
    const uint64_t diagonal = (((equal & up) + up) ^ up) | equal | down;
    const uint64_t rise = down | ~(diagonal | up), fall = diagonal & up;
    const uint64_t rise_before = rise << 1 | 1;
    return {fall << 1 | ~(diagonal | rise_before), rise_before & diagonal, diagonal, rise};
}

int TercomDistance::cost_at_end(const BitRow& last) const {
    const int unused = 64 - columns_;
    return rows_ + __builtin_popcountll(last.above_left << unused) -
           __builtin_popcountll(last.below_left << unused);
}

void TercomDistance::lay_out_band() {
    if (!band_.empty()) return;
    const double slope = static_cast<double>(columns_) / rows_;
    const int width =
        kBeamWidth + (slope / 2 > kBeamWidth ? static_cast<int>(std::ceil(slope / 2)) : 0);
    band_.push_back({0, columns_ + 1, 0});
    size_t size = columns_ + 1;
    for (int i = 1; i <= rows_; ++i) {
        const int centre = static_cast<int>(i * slope);
        const int end = i == rows_ ? columns_ + 1 : std::min(columns_ + 1, centre + width);
        band_.push_back({std::max(0, centre - width), end, size});
        size += end - band_.back().begin;
    }
    for (auto* cells : {&cells_, &variant_cells_}) {
        cells->resize(size);
        std::iota(cells->begin(), cells->begin() + columns_ + 1, 0);
    }
}

inline int TercomDistance::cell(const std::vector<int>& cells, int row, int column) const {
    const BandRow& band = band_[row];
    const bool inside = column >= band.begin && column < band.end;
    return inside ? cells[band.offset + (column - band.begin)] : kUnreachable;
}

void TercomDistance::fill_band(const WordIds& hypothesis, int first_row,
                               std::vector<int>& cells) const {
    const uint32_t* reference = reference_->data();
    for (int i = first_row; i <= rows_; ++i) {
        const BandRow row = band_[i], previous = band_[i - 1];
        const int* above = cells.data() + previous.offset;
        int* out = cells.data() + row.offset;
        const uint32_t word = hypothesis[i - 1];
        int left = kUnreachable, diagonal = cell(cells, i - 1, row.begin - 1);
        for (int j = row.begin; j < row.end; ++j) {
            const int up = j < previous.end ? above[j - previous.begin] : kUnreachable;
            left = std::min(left + 1,
                            std::min(up + 1, diagonal + (j == 0 || word != reference[j - 1])));
            *out++ = left;
            diagonal = up;
        }
    }
}

void TercomDistance::trace(const WordIds& hypothesis, EditPath& path) {
    const auto equal = [&](int i, int j) { return hypothesis[i - 1] == (*reference_)[j - 1]; };
    cells_are_traced_ = false;
    if (band_free_below_ > 0) {
        for (int i = 0; i < rows_; ++i)
            bit_rows_[i + 1] = next_bit_row(bit_rows_[i], hypothesis[i]);
        path.cost = cost_at_end(bit_rows_[rows_]);
        const auto edit_at = [&](int i, int j) {
            if (!(bit_rows_[i].equals_diagonal >> (j - 1) & 1)) return Edit::substitute;
            return bit_rows_[i].above_previous_row >> (j - 1) & 1 ? Edit::drop_hypothesis_word
                                                                  : Edit::drop_reference_word;
        };
        if (path.cost < band_free_below_) return walk_back(rows_, columns_, equal, edit_at, path);
    }
    lay_out_band();
    fill_band(hypothesis, 1, cells_);
    cells_are_traced_ = true;
    path.cost = cells_.back();
    const auto step = [&](int i, int j, int from_i, int from_j) {
        return cell(cells_, i, j) - cell(cells_, from_i, from_j);
    };
    // At the band's edge, two equal words may be out of each other's reach.
    const auto matches = [&](int i, int j) { return equal(i, j) && step(i, j, i - 1, j - 1) == 0; };
    const auto edit_at = [&](int i, int j) {
        if (!equal(i, j) && step(i, j, i - 1, j - 1) == 1) return Edit::substitute;
        return step(i, j, i - 1, j) == 1 ? Edit::drop_hypothesis_word : Edit::drop_reference_word;
    };
    walk_back(rows_, columns_, matches, edit_at, path);
}

int TercomDistance::cost_of_variant(const WordIds& hypothesis, int shared) {
    if (band_free_below_ > 0) {
        BitRow row = bit_rows_[shared];
        for (int i = shared; i < rows_; ++i) row = next_bit_row(row, hypothesis[i]);
        const int cost = cost_at_end(row);
        if (cost < band_free_below_) return cost;
    }
    lay_out_band();
    if (!cells_are_traced_) shared = 0;
    const BandRow& start = band_[shared];
    std::copy_n(&cells_[start.offset], start.end - start.begin, &variant_cells_[start.offset]);
    fill_band(hypothesis, shared + 1, variant_cells_);
    return variant_cells_.back();
}

}  // namespace fastsim
