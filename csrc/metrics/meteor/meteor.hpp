// METEOR 1.5 for English (Denkowski and Lavie 2014). Twin: tests/reference/meteor.py.
#pragma once

#include "metrics/meteor/aligner.hpp"

namespace fastsim::meteor {

// In 0..1, from the matches of the chosen modules, which must be among those that were looked
// for. The first module chosen has weight 1. A text without words scores 0.
double score_denkowski2014(const Sentence& hypothesis, const Sentence& reference,
                           const MatchesByModule& matches, Modules modules, Aligner& aligner);

}  // namespace fastsim::meteor
