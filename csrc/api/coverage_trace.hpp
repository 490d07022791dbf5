// What coverage finds for each claim and each word, for explanations and for its recipe.
#pragma once

#include <vector>

#include "base/parallel.hpp"
#include "coverage/checker.hpp"

namespace fastsim {

// Python reads these two through NumPy record types with the same fields. Places are in code points
// of the user's texts, and are empty where there is no such word.
struct CoveredWord {
    uint32_t claim;
    SourceSpan place, partner;
    float weight, said;
    float measures[coverage::kWordMeasures];
};

struct CoveredClaim {
    uint32_t pair, is_verbatim;
    float contradicted;
    char clash_kind[12];
    SourceSpan clash_in_part, clash_in_whole;
    float measures[coverage::kClaimMeasures];
};

// A pair with a blank text has no claims. Precondition: the plan holds the "coverage" group.
void trace_coverage(Plan& plan, Texts parts, Texts wholes, std::vector<CoveredClaim>& claims,
                    std::vector<CoveredWord>& words);

}  // namespace fastsim
