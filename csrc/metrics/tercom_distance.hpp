// The word edit distance inside TER: searched, as Tercom does, in a band round the diagonal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace fastsim {

// Words are small ids. A hypothesis word that the reference lacks has id 0.
using WordIds = std::vector<uint32_t>;

// A cheapest way to edit the hypothesis into the reference.
struct EditPath {
    int cost = 0;
    std::vector<int> facing;  // for each reference word, the last hypothesis word not after it
    std::vector<uint8_t> hypothesis_wrong, reference_wrong;
};

// Up to 64 reference words, the matrix is kept as bit vectors (Myers 1999, Hyyrö 2003) and the
// band is ignored whenever the cost proves that it makes no difference.
class TercomDistance {
  public:
    // `reference` must outlive its use here, and hold ids from 1 to its size.
    void set_reference(const WordIds& reference, int hypothesis_size);

    // Also remembers the rows of the matrix for cost_of_variant().
    void trace(const WordIds& hypothesis, EditPath& path);

    // The cost of a hypothesis that starts with `shared` words of the last one traced.
    int cost_of_variant(const WordIds& hypothesis, int shared);

  private:
    // Bit j is about the cell in column j + 1.
    struct BitRow {
        uint64_t above_left, below_left;  // one more, or one less, than the cell to its left
        uint64_t equals_diagonal, above_previous_row;
    };
    // The columns [begin, end) of one row, at `offset` in cells_.
    struct BandRow {
        int begin, end;
        size_t offset;
    };

    BitRow next_bit_row(const BitRow& previous, uint32_t word) const;
    int cost_at_end(const BitRow& last) const;

    void lay_out_band();
    void fill_band(const WordIds& hypothesis, int first_row, std::vector<int>& cells) const;
    int cell(const std::vector<int>& cells, int row, int column) const;

    const WordIds* reference_ = nullptr;
    int rows_ = 0, columns_ = 0;  // the two lengths
    int band_free_below_ = 0;     // no path that costs less than this can leave the band

    uint64_t places_[65] = {};
    std::vector<BitRow> bit_rows_;

    std::vector<BandRow> band_;
    std::vector<int> cells_, variant_cells_;
    bool cells_are_traced_ = false;
};

}  // namespace fastsim
