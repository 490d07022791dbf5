// Reads a number in any of its spellings, without its sign or unit.
#pragma once

#include <optional>

#include "values/cursor.hpp"
#include "values/values.hpp"

namespace fastsim::values {

struct Numeral {
    double value = 0;
    double margin = 0.5;  // half of the last place written
    double scale = 1;     // of the "million" or "k" that ends it, which `value` includes
    bool in_words = false;
    bool ordinal = false;
    bool fraction = false;
};

// Each of these moves the cursor only if it reads something.

// "1,250.5", "1.5e-3", "1 1/2", "3 million", "10k", "two and a half", "a dozen", "21st", "third".
// In an amount of money, "m" is a million too.
std::optional<Numeral> read_numeral(Cursor& at, Options options, bool money = false);

// "twenty-one" or "twenty-first", up to 99.
std::optional<Numeral> read_small_words(Cursor& at);

// "and a half", "and three quarters"; 0 if there is none.
double read_added_fraction(Cursor& at);

// The "st" of "1st".
bool skip_ordinal_suffix(Cursor& at);

// An amount cut to `digits` significant digits, which removes the noise of converting it.
struct Rounded {
    Rounded(double amount, int digits);

    uint64_t hash() const { return hash_mix(hash_mix(mantissa, 1), exponent); }
    double value() const;

    int64_t mantissa = 0;  // has no zero at its end
    int exponent = 0;
};

inline uint64_t number_identity(double amount) { return Rounded(amount, 15).hash(); }

}  // namespace fastsim::values
