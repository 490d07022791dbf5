// Compiles the file named by FASTSIM_KERNELS once for each instruction set, in the namespaces
// baseline, avx2 and avx512. That file marks its functions FASTSIM_TARGET and may use lanes.inc.
// FASTSIM_DISPATCH(function) then picks the one to call. Include simd/lanes.hpp first.

namespace baseline {
#define FASTSIM_TARGET
#define FASTSIM_LANES 4
#include "simd/lanes.inc"
#include FASTSIM_KERNELS
#undef FASTSIM_TARGET
#undef FASTSIM_LANES
}

#if defined(FASTSIM_X86)
namespace avx2 {
#define FASTSIM_TARGET FASTSIM_TARGET_AVX2
#define FASTSIM_LANES 8
#include "simd/lanes.inc"
#include FASTSIM_KERNELS
#undef FASTSIM_TARGET
#undef FASTSIM_LANES
}

namespace avx512 {
#define FASTSIM_TARGET FASTSIM_TARGET_AVX512
#define FASTSIM_LANES 16
#include "simd/lanes.inc"
#include FASTSIM_KERNELS
#undef FASTSIM_TARGET
#undef FASTSIM_LANES
}
#endif

#undef FASTSIM_KERNELS
