// Greedy one-to-one alignment of the rows and columns of a similarity matrix.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace fastsim {

struct Link {
    int32_t row;
    int32_t column;
};

// Links the most similar free row and column, again and again, while the similarity is at least
// the threshold. A tie goes to the lowest row, then the lowest column; NaN is never linked.
// Transposing the matrix gives the same links. Time is rows * columns, whatever the values.
//
// Holds the scratch memory and the last result: keep one for each thread.
class GreedyAligner {
  public:
    static constexpr int32_t kUnaligned = -1;

    // `similarity` is row-major, of float or double. Returns the links in order of row.
    template <typename Score>
    const std::vector<Link>& align(const Score* similarity, size_t rows, size_t columns,
                                   Score threshold);

    const std::vector<Link>& links() const { return links_; }
    int32_t column_of(size_t row) const { return rows_.partner[row]; }
    int32_t row_of(size_t column) const { return columns_.partner[column]; }

  private:
    struct Side {
        std::vector<int32_t> partner;
        std::vector<int32_t> free;  // in rising order

        void free_all();
        void retire(int32_t index, int32_t its_partner);
    };

    template <typename Score>
    void follow_chains(const Score* similarity, size_t columns, Score threshold);

    Side rows_, columns_;
    std::vector<int32_t> chain_;
    std::vector<Link> links_;
};

}  // namespace fastsim
