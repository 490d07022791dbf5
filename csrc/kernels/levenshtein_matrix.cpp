// Written in the compiler's vector types, so one body becomes SSE2, AVX2 or NEON.
#include "kernels/levenshtein_matrix.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <type_traits>

#include "base/compiler.hpp"
#include "simd/level.hpp"

namespace fastsim {
namespace {

using Masks = LevenshteinMatrix::Masks;
constexpr size_t kVectorBytes = sizeof(LevenshteinMatrix::LaneBytes);

template <typename Value>
FASTSIM_INLINE Value to_value(int32_t distance, int32_t length_a, int32_t length_b) {
    if constexpr (std::is_integral_v<Value>) {
        return distance;
    } else {
        // adjusted_similarity, in 32 bits so that a row of them is vectorised.
        const int32_t longer = std::max(std::max(length_a, length_b), 1);
        return static_cast<float>(longer - distance) / static_cast<float>(longer);
    }
}

// The words of some columns, one a lane. A word too long for its lane is left out.
template <typename Lane>
class Batch {
  public:
    static constexpr size_t kBits = 8 * sizeof(Lane);
    static constexpr size_t kLanes = kVectorBytes / sizeof(Lane);

    Batch(Masks& masks, const WordList& words, const size_t* columns, size_t count)
        : masks_(masks), count_(count) {
        for (size_t lane = 0; lane < count; ++lane) {
            const std::u32string_view word = words[columns[lane]];
            if (word.size() > kBits) continue;
            words_[lane] = word;
            lengths_[lane] = static_cast<int32_t>(word.size());
            for (size_t i = 0; i < word.size(); ++i) {
                set_bit(masks.insert(word[i]).bytes + lane * sizeof(Lane), i);
            }
            if (!word.empty())
                used_bits_[lane] = static_cast<Lane>(~Lane{0}) >> (kBits - word.size());
        }
    }

    ~Batch() {
        for (size_t lane = 0; lane < count_; ++lane) {
            masks_.clear(words_[lane].data(), words_[lane].size());
        }
    }

    template <typename Value>
    FASTSIM_INLINE void compare(std::u32string_view word, Value* values) const {
        Vector up = ~Vector{}, down{};
        for (const char32_t character : word) {
            Vector equal;
            std::memcpy(&equal, masks_[character].bytes, sizeof equal);
            // The step of Levenshtein::sweep_strip.
            const Vector sum = (equal & up) + up;
            const Vector no_rise_above = ((sum | up | equal) & ~down) << 1;
            const Vector is_free = equal | down;
            up = (up & (~sum | equal)) << 1 | (no_rise_above & ~is_free);
            down = is_free & ~no_rise_above;
        }
        // The last column starts at the word's length, then goes up and down. Counting the bits
        // that are not down lets both counts share one sum.
        Vector used;
        std::memcpy(&used, used_bits_, sizeof used);
        up &= used;
        down = ~down & used;
        Lane sums[kLanes];
        count_bits_of_both(up, down, sums);
        const auto length = static_cast<int32_t>(word.size());
        for (size_t lane = 0; lane < kLanes; ++lane) {
            const int32_t distance = length - lengths_[lane] + static_cast<int32_t>(sums[lane]);
            values[lane] = to_value<Value>(distance, length, lengths_[lane]);
        }
    }

  private:
    typedef Lane Vector FASTSIM_VECTOR(kVectorBytes);

    static void set_bit(uint8_t* lane_bytes, size_t bit) {
        Lane mask;
        std::memcpy(&mask, lane_bytes, sizeof mask);
        mask |= Lane{1} << bit;
        std::memcpy(lane_bytes, &mask, sizeof mask);
    }

    FASTSIM_INLINE static void count_bits_of_both(Vector& x, Vector& y, Lane* sums) {
        constexpr auto kTwos = static_cast<Lane>(0x5555555555555555);
        constexpr auto kFours = static_cast<Lane>(0x3333333333333333);
        constexpr auto kEights = static_cast<Lane>(0x0F0F0F0F0F0F0F0F);
        x -= x >> 1 & kTwos;
        y -= y >> 1 & kTwos;
        Vector sum = (x & kFours) + (x >> 2 & kFours) + (y & kFours) + (y >> 2 & kFours);
        sum = (sum & kEights) + (sum >> 4 & kEights);
        for (size_t shift = 8; shift < kBits; shift *= 2) sum += sum >> shift;
        sum &= 0xFF;
        std::memcpy(sums, &sum, sizeof sum);
    }

    Masks& masks_;
    size_t count_;
    std::u32string_view words_[kLanes];
    int32_t lengths_[kLanes] = {};
    Lane used_bits_[kLanes] = {};
};

// Fills up to a batch of columns, given in rising order.
template <typename Lane, typename Value>
FASTSIM_INLINE void fill_batch(Masks& masks, const WordList& a, const WordList& b,
                               const size_t* columns, size_t count, size_t first_row,
                               size_t end_row, Value* out) {
    constexpr size_t kLanes = Batch<Lane>::kLanes;
    const Batch<Lane> batch(masks, b, columns, count);
    const bool is_whole_run = columns[count - 1] - columns[0] + 1 == kLanes && count == kLanes;
    for (size_t row = first_row; row < end_row; ++row) {
        Value values[kLanes];
        batch.compare(a[row], values);
        Value* line = out + row * b.size();
        if (is_whole_run) {
            std::memcpy(line + columns[0], values, sizeof values);
        } else {
            for (size_t lane = 0; lane < count; ++lane) line[columns[lane]] = values[lane];
        }
    }
}

// Fills every column whose word has at most 64 characters: first all of them in narrow lanes,
// then those that didn't fit again in wide ones.
template <typename Value>
FASTSIM_INLINE void fill_lanes(Masks& masks, const WordList& a, const WordList& b,
                               const std::vector<size_t>& longer, Value* out) {
    constexpr size_t kNarrow = Batch<uint16_t>::kLanes, kWide = Batch<uint64_t>::kLanes;
    // Going down a whole large matrix for each batch would touch a new page at every row.
    constexpr size_t kBandRows = 256;
    for (size_t row = 0; row < a.size(); row += kBandRows) {
        const size_t end_row = std::min(row + kBandRows, a.size());
        for (size_t first = 0; first < b.size(); first += kNarrow) {
            size_t columns[kNarrow];
            std::iota(columns, columns + kNarrow, first);
            const size_t count = std::min(kNarrow, b.size() - first);
            fill_batch<uint16_t>(masks, a, b, columns, count, row, end_row, out);
        }
        for (size_t first = 0; first < longer.size(); first += kWide) {
            const size_t count = std::min(kWide, longer.size() - first);
            fill_batch<uint64_t>(masks, a, b, &longer[first], count, row, end_row, out);
        }
    }
}

#if defined(FASTSIM_X86)
template <typename Value>
FASTSIM_TARGET_AVX2 void fill_lanes_avx2(Masks& masks, const WordList& a, const WordList& b,
                                         const std::vector<size_t>& longer, Value* out) {
    fill_lanes(masks, a, b, longer, out);
}
#endif

template <typename Value>
void fill_lanes_best(Masks& masks, const WordList& a, const WordList& b,
                     const std::vector<size_t>& longer, Value* out) {
#if defined(FASTSIM_X86)
    if (simd::has_avx2()) return fill_lanes_avx2(masks, a, b, longer, out);
#endif
    fill_lanes(masks, a, b, longer, out);
}

}  // namespace

template <typename Value>
void LevenshteinMatrix::fill(const WordList& a, const WordList& b, Value* out) {
    longer_columns_.clear();
    for (size_t col = 0; col < b.size(); ++col) {
        if (b[col].size() > Batch<uint16_t>::kBits) longer_columns_.push_back(col);
    }
    fill_lanes_best(masks_, a, b, longer_columns_, out);

    for (const size_t col : longer_columns_) {
        if (b[col].size() <= Batch<uint64_t>::kBits) continue;
        for (size_t row = 0; row < a.size(); ++row) {
            const auto distance = static_cast<int32_t>(one_pair_.distance(a[row], b[col]));
            out[row * b.size() + col] = to_value<Value>(
                distance, static_cast<int32_t>(a[row].size()), static_cast<int32_t>(b[col].size()));
        }
    }
}

void LevenshteinMatrix::distances(const WordList& a, const WordList& b, int32_t* out) {
    fill(a, b, out);
}

void LevenshteinMatrix::similarities(const WordList& a, const WordList& b, float* out) {
    fill(a, b, out);
}

}  // namespace fastsim
