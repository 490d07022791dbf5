// Levenshtein distance between all pairs of two word lists. Many words advance at once, one in
// each lane of a vector (Hyyrö, Fredriksson and Navarro 2005). Words of any length are accepted.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/levenshtein.hpp"
#include "kernels/match_masks.hpp"
#include "kernels/word_list.hpp"

namespace fastsim {

// Holds the scratch memory: keep one for each thread.
class LevenshteinMatrix {
  public:
    // out[i * b.size() + j] = the distance between a[i] and b[j].
    void distances(const WordList& a, const WordList& b, int32_t* out);

    // Likewise, the adjusted similarity (l - d) / l.
    void similarities(const WordList& a, const WordList& b, float* out);

    // As Levenshtein::poll.
    std::function<void()>& poll() { return one_pair_.poll; }

    // A mask for each word of a batch. The bytes are seen as lanes of 16 or of 64 bits.
    struct alignas(32) LaneBytes {
        uint8_t bytes[32];
    };
    using Masks = MatchMasks<LaneBytes, 8 * sizeof(LaneBytes)>;

  private:
    template <typename Value>
    void fill(const WordList& a, const WordList& b, Value* out);

    Masks masks_;
    Levenshtein one_pair_;
    std::vector<size_t> longer_columns_;
};

}  // namespace fastsim
