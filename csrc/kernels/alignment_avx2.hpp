// GreedyAligner's path for sentence-sized matrices.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fastsim {

// Sets column_of[row] for each row that gets a link, and -1 for the others that it visits.
// Returns false, having done nothing, without AVX2 or with more than 64 rows or columns.
bool try_align_avx2(const float* similarity, size_t rows, size_t columns, float threshold,
                    int32_t* column_of);

}  // namespace fastsim
