// The error for a text that can't be scored. Python sees TextError.
#pragma once

#include <exception>

#include "text/text.hpp"

namespace fastsim {

enum class Side { left, right, only };

struct TextRefused : std::exception {
    TextRefused(TextStatus status, size_t position, Side side)
        : status(status), position(position), side(side) {}

    TextStatus status;
    size_t position;
    Side side;
};

// Whether the text has tokens to work on. Throws for a refused text, unless lenient.
inline bool accept(TextStatus status, size_t position, Side side, bool lenient = false) {
    if (status > TextStatus::blank && !lenient) throw TextRefused(status, position, side);
    return status == TextStatus::ok;
}

}  // namespace fastsim
