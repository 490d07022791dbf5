#include "metrics/tercom_distance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/compiler.hpp"

namespace fastsim {
namespace {

constexpr int kBeamWidth = 25;
constexpr int kUnreachable = 1 << 28;
constexpr int kMaxBitSlope = 32;      // the band of a steeper line may not fit 64 bits
constexpr int kMaxBitColumns = 8192;  // the masks grow with the square of this: 8 MB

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
    lay_out_band();
    in_bits_ = columns_ <= kMaxBitColumns && columns_ / kMaxBitSlope < rows_;
    if (in_bits_) {
        blocks_ = columns_ / 64 + 2;
        places_.assign((columns_ + 1) * blocks_, 0);
        for (int j = 0; j < columns_; ++j) {
            places_[reference[j] * blocks_ + j / 64] |= uint64_t{1} << j % 64;
        }
        if (bit_rows_.size() < band_.size()) bit_rows_.resize(band_.size());
        bit_rows_[0] = {~uint64_t{0}, 0, 0, 0, 0};
        return;
    }
    const BandRow& last = band_.back();
    for (auto* cells : {&cells_, &variant_cells_}) {
        cells->resize(last.offset + (last.end - last.begin));
        std::iota(cells->begin(), cells->begin() + columns_ + 1, 0);
    }
}

void TercomDistance::lay_out_band() {
    const double slope = static_cast<double>(columns_) / rows_;
    const int width =
        kBeamWidth + (slope / 2 > kBeamWidth ? static_cast<int>(std::ceil(slope / 2)) : 0);
    band_.resize(rows_ + 1);
    BandRow row = band_[0] = {0, columns_ + 1, 0, 0, 0};
    for (int i = 1; i <= rows_; ++i) {
        const int centre = static_cast<int>(i * slope);
        const int begin = std::max(0, centre - width), anchor = begin - (begin > row.begin);
        const int above = std::clamp(row.end - anchor - 1, 0, 63);
        band_[i] = row = {begin, std::min(columns_ + 1, centre + width), anchor,
                          (uint64_t{1} << above) - 1, row.offset + (row.end - row.begin)};
    }
}

// Past its band, the previous row is taken to rise by one a column and to match no word. No path
// through those cells is then cheaper than one inside the band.
inline TercomDistance::BitRow TercomDistance::next_bit_row(BitRow previous, int row,
                                                           uint32_t word) const {
    const BandRow& band = band_[row];
    uint64_t up = previous.above_left, down = previous.below_left;
    int anchor_cost = previous.anchor_cost + 1;
    for (int column = band_[row - 1].anchor; column < band.anchor; ++column) {
        anchor_cost += static_cast<int>(up & 1) - static_cast<int>(down & 1);
        up = up >> 1 | uint64_t{1} << 63;
        down >>= 1;
    }
    up |= ~band.has_above;
    down &= band.has_above;

    const unsigned first = band.anchor, shift = first % 64;
    const uint64_t* places = &places_[word * blocks_ + first / 64];
    const uint64_t equal =
        (places[0] >> shift | places[1] << 1 << (63 - shift)) & band.has_diagonal();
    const uint64_t diagonal = (((equal & up) + up) ^ up) | equal | down;
    const uint64_t rise = down | ~(diagonal | up), fall = diagonal & up;
    const uint64_t rise_before = rise << 1 | 1;
    return {fall << 1 | ~(diagonal | rise_before), rise_before & diagonal, diagonal, rise,
            anchor_cost};
}

int TercomDistance::cost_at_end(const BitRow& last) const {
    const int unused = 64 - (columns_ - band_.back().anchor);
    return last.anchor_cost + popcount(last.above_left << unused) -
           popcount(last.below_left << unused);
}

void TercomDistance::trace_bits(const WordIds& hypothesis, EditPath& path) {
    BitRow row = bit_rows_[0];
    for (int i = 1; i <= rows_; ++i) bit_rows_[i] = row = next_bit_row(row, i, hypothesis[i - 1]);
    path.cost = cost_at_end(row);
    const auto bit = [&](int i, int j) { return uint64_t{1} << (j - band_[i].anchor) >> 1; };
    const auto matches = [&](int i, int j) {
        return hypothesis[i - 1] == (*reference_)[j - 1] && (band_[i].has_diagonal() & bit(i, j));
    };
    const auto edit_at = [&](int i, int j) {
        const BandRow& band = band_[i];
        const BitRow& bits = bit_rows_[i];
        if (band.has_diagonal() & ~bits.equals_diagonal & bit(i, j)) return Edit::substitute;
        const bool from_above =
            j == band.anchor || (band.has_above & bits.above_previous_row & bit(i, j));
        return from_above ? Edit::drop_hypothesis_word : Edit::drop_reference_word;
    };
    walk_back(rows_, columns_, matches, edit_at, path);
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

void TercomDistance::trace_cells(const WordIds& hypothesis, EditPath& path) {
    const auto equal = [&](int i, int j) { return hypothesis[i - 1] == (*reference_)[j - 1]; };
    fill_band(hypothesis, 1, cells_);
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

void TercomDistance::trace(const WordIds& hypothesis, EditPath& path) {
    in_bits_ ? trace_bits(hypothesis, path) : trace_cells(hypothesis, path);
}

int TercomDistance::cost_of_variant(const WordIds& hypothesis, int shared) {
    if (in_bits_) {
        BitRow row = bit_rows_[shared];
        for (int i = shared; i < rows_; ++i) row = next_bit_row(row, i + 1, hypothesis[i]);
        return cost_at_end(row);
    }
    const BandRow& start = band_[shared];
    std::copy_n(&cells_[start.offset], start.end - start.begin, &variant_cells_[start.offset]);
    fill_band(hypothesis, shared + 1, variant_cells_);
    return variant_cells_.back();
}

}  // namespace fastsim
