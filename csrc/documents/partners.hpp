// Finds, for each passage of one text, the stretch of another that is likeliest to say the same.
// Cost: linear, since each passage tries a bounded number of others.
#pragma once

#include <vector>

#include "documents/outline.hpp"

namespace fastsim::documents {

struct Partner {
    Stretch stretch;   // a passage of the other text, or a part of up to three
    uint32_t passage;  // the nearest passage there
    float cosine;
    bool is_equal;  // in text
};

void find_partners(const Outline& own, const Outline& other, std::vector<Partner>& partners);

}  // namespace fastsim::documents
