// Psycholinguistic norms: familiarity, concreteness and imagery, on MRC's scale of 100..700.
#pragma once

#include <array>
#include <cstdint>

#include "base/arrays.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

class Norms {
  public:
    static constexpr const char* kName = "norms";
    static constexpr size_t kCount = 3;
    using Ratings = std::array<uint16_t, kCount>;

    explicit Norms(const Arrays& arrays)
        : words_(arrays.get<uint8_t>("words")),
          ratings_(arrays.get<uint16_t>("ratings", (words_.size() + 1) * kCount)) {}

    void prefetch(uint64_t hash) const { words_.prefetch(hash); }

    Ratings ratings(uint64_t hash) const {
        const int32_t row = words_.find(hash);
        const uint16_t* at =
            &ratings_[(row == Vocabulary::kUnknown ? words_.size() : row) * kCount];
        return {at[0], at[1], at[2]};
    }

  private:
    Vocabulary words_;
    Span<uint16_t> ratings_;
};

}  // namespace fastsim
