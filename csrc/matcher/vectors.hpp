// Sums of records' vectors and rows, in integers.
#pragma once

#include "matcher/lexicon.hpp"

namespace fastsim::matcher {

struct VectorSum {
    float mass;    // the sum of the records' weights
    float length;  // of the sum of their unit vectors by those weights
};

// Writes that sum with a length of kVectorLength, within the bounds of simd/short_cosines.hpp.
// Precondition: there is a record.
VectorSum sum_vectors(Span<const Record*> records, int8_t* out);

// The record of a string that has none: its parts' vectors summed, and the mean of their rows.
void blend_records(Span<const Record*> parts, Record& out);

}  // namespace fastsim::matcher
