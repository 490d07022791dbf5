// The error for a text that can't be scored. Python sees TextError.
#pragma once

#include <exception>

#include "text/text.hpp"

namespace fastsim {

enum class Side { left, right, only };

struct TextRefused : std::exception {
    TextRefused(TextStatus status, size_t position, Side side, TextLimits limits = {})
        : status(status),
          position(position),
          side(side),
          limit(status == TextStatus::too_many_tokens ? limits.tokens : limits.characters) {}

    TextStatus status;
    size_t position;
    Side side;
    size_t limit;  // the one that the text is over, if that is its fault
};

// Whether the text has tokens to work on. Throws for a refused text, unless lenient.
// `limits` are those that the text was read with.
inline bool accept(TextStatus status, size_t position, Side side, bool lenient = false,
                   TextLimits limits = {}) {
    if (status > TextStatus::blank && !lenient) throw TextRefused(status, position, side, limits);
    return status == TextStatus::ok;
}

}  // namespace fastsim
