// The kernels of matcher/comparison.hpp. Each file uses those before it.
// clang-format off
#include "matcher/bytes.inc"
#include "matcher/layers.inc"
#include "matcher/cosines.inc"
#include "matcher/tallies.inc"
#include "matcher/matching.inc"
#include "matcher/contexts.inc"
#include "matcher/cases.inc"
#include "matcher/judging.inc"
#include "matcher/gaps.inc"
// clang-format on
