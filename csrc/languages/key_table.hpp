// Numbers the hashes of a fixed set of words. Twin: recipes/multilingual/key_table.py.
#pragma once

#include "base/arrays.hpp"
#include "base/compiler.hpp"
#include "text/hash.hpp"

namespace fastsim::languages {

// Unlike a Vocabulary it lies ready in the file, and holds no spellings: half a million words load
// in no time. A look-up reads one cache line: the number of its first key, then 31 bits of each
// key. An unknown word passes for a known one about once in 10^8 look-ups.
class KeyTable {
  public:
    static constexpr uint32_t kUnknown = UINT32_MAX;

    KeyTable(const Arrays& arrays, size_t count)
        : lines_(arrays.matrix<uint32_t>("keys", Arrays::kAny, kLine)), count_(count) {
        check(lines_.rows > 0 && lines_.rows <= UINT32_MAX, "its table of keys has a bad size");
    }

    uint32_t find(uint64_t hash) const {
        const uint32_t* line = line_of(hash);
        const uint32_t key = static_cast<uint32_t>(hash) | 1;
        uint32_t place = 0;
        for (uint32_t k = 0; k < kLine; ++k) place |= line[k] == key ? k : 0;
        const uint32_t number = line[0] + place - 1;
        return place && number < count_ ? number : kUnknown;
    }
    void prefetch(uint64_t hash) const { prefetch_line(line_of(hash)); }

  private:
    static constexpr uint32_t kLine = 16;

    const uint32_t* line_of(uint64_t hash) const {
        return lines_.row((hash >> 32) * lines_.rows >> 32);
    }

    MatrixView<uint32_t> lines_;
    size_t count_;
};

// The key of a second entry for one spelling: its meaning in one language, or its use as a letter.
inline uint64_t variant_key(uint64_t hash, uint8_t variant) { return hash_mix(hash, variant); }

}  // namespace fastsim::languages
