// The hash of a word. Saved models depend on these values: they never change.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace fastsim {

// Folds two 64-bit values into one, by the full product as wyhash does.
inline uint64_t hash_mix(uint64_t a, uint64_t b) {
    const __uint128_t product =
        static_cast<__uint128_t>(a ^ 0xA0761D6478BD642FULL) * (b ^ 0xE7037ED1A0B428DBULL);
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

namespace detail {

inline uint64_t load64(const void* at) {
    uint64_t value;
    std::memcpy(&value, at, 8);
    return value;
}

// Hashes the first `size` (0..16) of 16 readable bytes, without a branch on the size.
inline uint64_t hash_block(const char* at, size_t size, uint64_t seed) {
    static constexpr uint64_t kMask[4] = {~0ULL, ~0ULL, 0, 0};
    const char* mask = reinterpret_cast<const char*>(kMask) + 16 - size;
    const uint64_t low = load64(at) & load64(mask), high = load64(at + 8) & load64(mask + 8);
    return hash_mix(hash_mix(low ^ seed, high), size);
}

}  // namespace detail

// Precondition: 16 bytes past the end are readable, as they are in a Text.
inline uint64_t hash_padded(std::string_view word) {
    uint64_t seed = 0;
    for (; word.size() > 16; word.remove_prefix(16))
        seed = detail::hash_block(word.data(), 16, seed);
    return detail::hash_block(word.data(), word.size(), seed);
}

// The same value for any string.
inline uint64_t hash_word(std::string_view word) {
    uint64_t seed = 0;
    for (; word.size() > 16; word.remove_prefix(16))
        seed = detail::hash_block(word.data(), 16, seed);
    char tail[16] = {};
    std::copy(word.begin(), word.end(), tail);
    return detail::hash_block(tail, word.size(), seed);
}

}  // namespace fastsim
