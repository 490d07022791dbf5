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

// A row of the band fits one machine word, so it is kept as bit vectors (Myers 1999, Hyyrö 2003)
// that slide to the right. Only a reference far longer than the hypothesis needs plain cells.
class TercomDistance {
  public:
    // `reference` must outlive its use here, and hold ids from 1 to its size.
    void set_reference(const WordIds& reference, int hypothesis_size);

    // Also remembers the rows of the matrix for cost_of_variant().
    void trace(const WordIds& hypothesis, EditPath& path);

    // The cost of a hypothesis that starts with `shared` words of the last one traced.
    int cost_of_variant(const WordIds& hypothesis, int shared);

  private:
    // The columns [begin, end) of one row. Cells outside them can't be reached.
    struct BandRow {
        int begin, end;
        int anchor;          // the column before bit 0; it costs one more than the cell above it
        uint64_t has_above;  // the bits whose cell above is inside the band
        size_t offset;       // in cells_

        uint64_t has_diagonal() const { return has_above << 1 | 1; }
    };
    // Bit k is about the cell in column anchor + 1 + k.
    struct BitRow {
        uint64_t above_left, below_left;  // one more, or one less, than the cell to its left
        uint64_t equals_diagonal, above_previous_row;
        int anchor_cost;
    };

    void lay_out_band();

    BitRow next_bit_row(BitRow previous, int row, uint32_t word) const;
    int cost_at_end(const BitRow& last) const;
    void trace_bits(const WordIds& hypothesis, EditPath& path);

    void fill_band(const WordIds& hypothesis, int first_row, std::vector<int>& cells) const;
    int cell(const std::vector<int>& cells, int row, int column) const;
    void trace_cells(const WordIds& hypothesis, EditPath& path);

    const WordIds* reference_ = nullptr;
    int rows_ = 0, columns_ = 0;  // the two lengths
    std::vector<BandRow> band_;
    bool in_bits_ = false;

    size_t blocks_ = 0;
    std::vector<uint64_t> places_;  // for each word, blocks_ masks of where the reference has it
    std::vector<BitRow> bit_rows_;

    std::vector<int> cells_, variant_cells_;
};

}  // namespace fastsim
