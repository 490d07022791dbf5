// What turns feature rows into raw scores.
#pragma once

#include <memory>
#include <string>

#include "base/arrays.hpp"
#include "base/registry.hpp"

namespace fastsim {

class Regressor {
  public:
    // The engine never passes more rows than this at once.
    static constexpr size_t kBlockRows = 64;

    virtual ~Regressor() = default;

    // `rows` is row-major. A row's result must not depend on the other rows or on `count`.
    virtual void predict(const float* rows, size_t count, size_t width, float* out) const = 0;
};

using RegressorFactory = std::unique_ptr<Regressor> (*)(const Arrays&, size_t width);

inline std::unique_ptr<Regressor> make_regressor(const std::string& kind, const Arrays& arrays,
                                                 size_t width) {
    return Registry<RegressorFactory>::find(kind, "regressor")(arrays, width);
}

// Registers `Type(const Arrays&, size_t width)` under the kind that model files name.
#define FASTSIM_REGRESSOR(Type, kind)                                   \
    [[maybe_unused]] static const bool registered_##Type =              \
        ::fastsim::Registry<::fastsim::RegressorFactory>::add(          \
            kind,                                                       \
            [](const ::fastsim::Arrays& arrays,                         \
               size_t width) -> std::unique_ptr<::fastsim::Regressor> { \
                return std::make_unique<Type>(arrays, width);           \
            })

}  // namespace fastsim
