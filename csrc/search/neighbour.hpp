// A row and its cosine as one number, which is smaller for a higher cosine and then a lower row.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace fastsim::search {

using Neighbour = uint64_t;

// From the bits of a float to a number that falls as the float rises, and back.
inline uint32_t falling(uint32_t bits) { return bits >> 31 ? bits : bits ^ 0x7FFFFFFF; }

inline Neighbour neighbour(float cosine, int64_t row) {
    uint32_t bits;
    std::memcpy(&bits, &cosine, sizeof bits);
    return uint64_t{falling(bits)} << 32 | static_cast<uint32_t>(row);
}

inline float cosine_of(Neighbour neighbour) {
    const uint32_t bits = falling(static_cast<uint32_t>(neighbour >> 32));
    float cosine;
    std::memcpy(&cosine, &bits, sizeof bits);
    return cosine;
}

inline int64_t row_of(Neighbour neighbour) { return static_cast<uint32_t>(neighbour); }

// Puts the nearest `count` first, in order. Precondition: `count` is at most `size`.
inline void sort_nearest(Neighbour* list, size_t size, size_t count) {
    std::nth_element(list, list + count, list + size);
    std::sort(list, list + count);
}

}  // namespace fastsim::search
