// Brings counts and sums to the range 0..1 of a network's inputs.
#pragma once

namespace fastsim::leaks {

// Sums grow without bound, and the network has seen only those of ordinary items.
inline float squeezed(float sum) { return sum / (sum + 4); }
inline float share(float part, float whole) { return whole > 0 ? part / whole : 0; }

}  // namespace fastsim::leaks
