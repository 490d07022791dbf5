// Compiles the file named by FASTSIM_KERNELS once for each instruction set, in the namespaces
// baseline, avx2 and avx512. That file marks its functions FASTSIM_TARGET and may use lanes.inc.
// FASTSIM_DISPATCH(function) then picks the one to call. Include simd/lanes.hpp first.
// With FASTSIM_UP_TO_AVX2, for rows of 32 bytes, AVX-512 runs the code of AVX2.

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

#if defined(FASTSIM_UP_TO_AVX2)
namespace avx512 = avx2;
#else
namespace avx512 {
#define FASTSIM_TARGET FASTSIM_TARGET_AVX512
#define FASTSIM_LANES 16
#include "simd/lanes.inc"
#include FASTSIM_KERNELS
#undef FASTSIM_TARGET
#undef FASTSIM_LANES
}
#endif
#endif

#undef FASTSIM_KERNELS
#undef FASTSIM_UP_TO_AVX2
