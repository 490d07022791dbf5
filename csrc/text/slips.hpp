// How a typo differs from its word.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace fastsim {

// One edit, from the likeliest slip of the fingers to the least likely.
enum class Slip : uint8_t { swapped, doubled, dropped_or_added, replaced, none };

// The one edit that turns `a` into `b`; none if they are equal, or further apart.
inline Slip slip_between(std::string_view a, std::string_view b) {
    if (a.size() < b.size()) std::swap(a, b);
    if (a.size() > b.size() + 1) return Slip::none;
    const size_t at = std::mismatch(b.begin(), b.end(), a.begin()).first - b.begin();
    if (a.size() > b.size()) {
        if (a.substr(at + 1) != b.substr(at)) return Slip::none;
        return at > 0 && a[at] == a[at - 1] ? Slip::doubled : Slip::dropped_or_added;
    }
    if (at == a.size()) return Slip::none;
    if (a.substr(at + 1) == b.substr(at + 1)) return Slip::replaced;
    const bool swapped = a[at] == b[at + 1] && a[at + 1] == b[at];
    return swapped && a.substr(at + 2) == b.substr(at + 2) ? Slip::swapped : Slip::none;
}

}  // namespace fastsim
