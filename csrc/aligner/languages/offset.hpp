// How the vector and the weight of a word of another language differ from its English record's.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fastsim::aligner {

struct Offset {
    static constexpr size_t kDimensions = 192;
    static constexpr uint8_t kWholeWeight = 64, kNoLanguage = 255;

    // A bit for each dimension; null where the vector is the record's own.
    const uint8_t *signs = nullptr, *finer_signs = nullptr;
    uint8_t step = 0, weight = kWholeWeight;
    uint8_t language = kNoLanguage;  // of the text that the word stands in
};

// Spreads the bits of a byte over eight bytes.
struct BitsAsBytes {
    uint64_t of[256] = {};

    constexpr BitsAsBytes() {
        for (uint64_t byte = 0; byte < 256; ++byte) {
            for (size_t bit = 0; bit < 8; ++bit) of[byte] |= (byte >> bit & 1) << 8 * bit;
        }
    }
};
inline constexpr BitsAsBytes kBitsAsBytes;

}  // namespace fastsim::aligner
