#pragma once

#include <cstdio>
#include <cstdlib>

#include "simd/level.hpp"

namespace fastsim {

inline void expect(bool holds, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "wrong %s on the %s path\n", what, simd::name(simd::level()));
    std::abort();
}

// Calls body(name) on each SIMD path that the CPU has.
template <class Body>
void on_each_path(Body body) {
    for (const char* level : {"portable", "neon", "avx2", "avx512"}) {
        if (simd::select(level)) body(level);
    }
}

}  // namespace fastsim
