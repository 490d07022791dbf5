// Calls a user's own word measure. The other side is fastsim/_engine/numba_measure.py.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace fastsim {

// Holds the scratch memory: keep one for each thread.
class UserMeasure {
  public:
    // A word as Python lays out a str: in the narrowest of 1, 2 or 4 bytes a character that fits.
    struct Word {
        int64_t offset, length, width, is_ascii;
    };
    // Fills the rows x columns matrix and returns how many cells it filled before any failure.
    using Function = int64_t (*)(const uint8_t* bytes, const Word* words, int64_t rows,
                                 int64_t columns, float* out);

    void clear();
    // The rows first, then the columns. `utf8` must outlive the call of matrix().
    void add(std::string_view utf8, std::u32string_view code_points);

    // The measure of all pairs, clipped to -5..5. Throws std::invalid_argument if it raises or
    // returns NaN.
    const float* matrix(Function function, size_t rows);

  private:
    std::vector<uint8_t> bytes_;
    std::vector<Word> words_;
    std::vector<std::string_view> spellings_;
    std::vector<float> values_;
};

}  // namespace fastsim
