// Vectors at four bits a value. A scan for one query waits on memory, so these halve its time.
// Their cosines are off by about 0.01, and have the same bits on every SIMD path.
#pragma once

#include "simd/cosine_scan.hpp"
#include "simd/text_vector.hpp"

namespace fastsim::search {

// Rows lie in blocks of so many, and the last block is padded: [block][dim / 8][row][4].
constexpr size_t kCoarseBlock = 16;

// Writes dim / 2 bytes and a scale for each row. Precondition: the padding is zeros.
void make_coarse(simd::VectorRows rows, uint8_t* codes, float* scales);

// The `count` rows of highest cosine that reach `least`, best first and ties by row. Only those
// whose coarse cosine comes near are looked at, so a row may be missed, though very seldom. Returns
// how many it wrote. Precondition: `count` is 1 or more.
size_t coarse_nearest(simd::TextVector query, simd::VectorRows rows, const uint8_t* codes,
                      const float* scales, float least, size_t count, float* cosines,
                      int64_t* found);

}  // namespace fastsim::search
