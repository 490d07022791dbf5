// What coverage finds for each claim and each word, for explanations.
#pragma once

#include <vector>

#include "base/parallel.hpp"
#include "engine/plan.hpp"

namespace fastsim {

// Python reads these two through NumPy record types with the same fields. Places are in code points
// of the user's texts, and are empty where there is no such word.
struct CoveredWord {
    enum Match : uint32_t { kSame, kForm, kMeaning };

    uint32_t claim;
    SourceSpan place, partner;
    float weight, likeness;
    Match match;
};

struct CoveredClaim {
    uint32_t pair;
    float weight, said, covered;
    char clash_kind[12];  // the likeliest reason why less is covered than said, if any
    SourceSpan clash_in_part, clash_in_whole;
};

// A pair with a blank text has no claims. Precondition: the plan holds the "coverage" group.
void trace_coverage(Plan& plan, Texts parts, Texts wholes, std::vector<CoveredClaim>& claims,
                    std::vector<CoveredWord>& words);

}  // namespace fastsim
