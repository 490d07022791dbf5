// Which instruction set the kernels use, chosen once at run time.
#pragma once

#include "base/compiler.hpp"

#if defined(__x86_64__) && defined(__GNUC__)
#define FASTSIM_X86 1
#define FASTSIM_TARGET_AVX2 __attribute__((target("avx2,fma,bmi,bmi2,popcnt,lzcnt")))
#define FASTSIM_TARGET_AVX512                                                       \
    __attribute__((                                                                 \
        target("avx2,fma,bmi,bmi2,popcnt,lzcnt,avx512f,avx512bw,avx512dq,avx512vl," \
               "avx512vnni")))
#elif defined(__aarch64__)
#define FASTSIM_NEON 1
#endif

namespace fastsim::simd {

enum class Level { portable, neon, avx2, avx512 };

namespace detail {
extern Level active;
}

// The best level that the CPU has, unless FASTSIM_SIMD names a lower one.
inline Level level() { return detail::active; }

// True at avx512 too, so a kernel without a wider form needs no other case.
inline bool has_avx2() { return level() >= Level::avx2; }

const char* name(Level level);

// Switches to the named level, for tests; false if this CPU can't run it.
// No other thread may be scoring meanwhile.
bool select(const char* name);

}  // namespace fastsim::simd
