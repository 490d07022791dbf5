#include "simd/level.hpp"

#include <cstdlib>
#include <cstring>
#include <initializer_list>

namespace fastsim::simd {
namespace {

bool supported(Level level) {
#if defined(FASTSIM_X86)
    __builtin_cpu_init();
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi2");
    if (level == Level::avx2) return avx2;
    if (level == Level::avx512) {
        return avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vnni");
    }
#elif defined(FASTSIM_NEON)
    if (level == Level::neon) return true;
#endif
    return level == Level::portable;
}

// The best supported level, or the one named; false if that one is unknown or unsupported.
bool find(const char* wanted, Level& found) {
    for (Level level : {Level::avx512, Level::avx2, Level::neon, Level::portable}) {
        if (supported(level) && (!wanted || std::strcmp(wanted, name(level)) == 0)) {
            found = level;
            return true;
        }
    }
    return false;
}

Level initial() {
    Level level = Level::portable;
    if (!find(std::getenv("FASTSIM_SIMD"), level)) find(nullptr, level);
    return level;
}

}  // namespace

Level detail::active = initial();

const char* name(Level level) {
    static constexpr const char* names[] = {"portable", "neon", "avx2", "avx512"};
    return names[static_cast<int>(level)];
}

bool select(const char* wanted) { return find(wanted, detail::active); }

}  // namespace fastsim::simd
