// Psycholinguistic norms: familiarity, concreteness and imagery, on MRC's scale of 100..700.
#pragma once

#include <cstdint>

#include "storage/arrays.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

class Norms {
  public:
    static constexpr const char* kName = "norms";
    static constexpr size_t kCount = 3;

    explicit Norms(const Arrays& arrays)
        : words_(arrays.get<uint8_t>("words")),
          ratings_(arrays.get<uint16_t>("ratings", (words_.size() + 1) * kCount)) {}

    void prefetch(uint64_t hash) const { words_.prefetch(hash); }

    // The word's kCount ratings.
    const uint16_t* ratings(uint64_t hash) const {
        const auto row = words_.find(hash);
        return &ratings_[(row == Vocabulary::kUnknown ? words_.size() : row) * kCount];
    }

  private:
    Vocabulary words_;
    Span<uint16_t> ratings_;
};

}  // namespace fastsim
