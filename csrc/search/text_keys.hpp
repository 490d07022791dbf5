// Cheap facts about the bytes of texts, by which a search orders its work.
#pragma once

#include <cstdint>

#include "base/parallel.hpp"

namespace fastsim::search {

// The position of the first text with the same bytes as each. A missing text equals an empty one.
void first_equal(Texts texts, int64_t* firsts);

void text_hashes(Texts texts, uint64_t* hashes);

// A hash of the numbers that each text writes in digits, in any order; 0 if it has none.
void number_keys(Texts texts, uint64_t* keys);

}  // namespace fastsim::search
