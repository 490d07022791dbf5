// How well each word of one record is found in another: as it is, misspelt, shortened, joined to
// its neighbours, or in another field.
#pragma once

#include <cstdint>

#include "base/parallel.hpp"

namespace fastsim::linking {

struct WordRows {
    Texts vocabulary;            // in lower case; none is empty
    const int64_t* starts;       // of each row, in the next two
    const int32_t* words;        // places in the vocabulary
    const int32_t* fields;       // the field that each word stands in
    const float* short_credits;  // for each field, what an initial or an abbreviation earns
};

// For each pair n, writes a credit from 0 to 1 for every word of row i[n] and then of row j[n],
// from out[places[n]] on.
void credit_words(const WordRows& rows, const int64_t* i, const int64_t* j, const int64_t* places,
                  size_t count, const RunOptions& options, float* out);

}  // namespace fastsim::linking
