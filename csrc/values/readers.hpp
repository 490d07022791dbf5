// One reader for each family of values. read_value() tries those that may fit, and keeps the
// longest.
#pragma once

#include "values/cursor.hpp"
#include "values/values.hpp"

namespace fastsim::values {

// A reader that succeeds has filled `out`, which it was given empty, but for `begin` and `end`.
bool read_measure(Cursor at, Options options, Value& out);  // number, ordinal, quantity, money
// "1,5 kg", "€1.234,50" and "10 000" in English, where they can't be read another way.
bool read_continental(Cursor at, Value& out);
bool read_accountants_minus(Cursor at, Options options, Value& out);  // "was ($1,200)"
bool read_roman(Cursor at, Value& out);                               // the "II" of "Part II"
// The short way for "3 dogs": a whole number before a word that no value has.
bool read_bare_number(const Text& text, size_t token, Value& out);
bool read_size(Cursor at, Options options, Value& out);  // "1920 x 1080"
bool read_moment(Cursor at, Value& out);                 // date, time
bool read_version(Cursor at, Value& out);
bool read_digit_groups(Cursor at, Value& out);  // phone and account numbers
bool read_code(Cursor at, Value& out);          // letters with digits
bool read_address(Cursor at, Value& out);       // e-mail, web, file
bool read_letter(Cursor at, Value& out);        // "C#", "A+", the "D" of "vitamin D"
bool read_dash(Cursor at, Value& out);  // "-rf", "--force", the sign of "x = -count" or "2.50-"
bool read_path_start(Cursor at, Value& out);  // "./", "../", "~/"
bool read_group(Cursor at, Value& out);       // the first bracket of "(8 - 2) / 3"
bool read_symbol(Cursor at, Value& out);      // operators, emoticons

// Whether the "-" at this byte stands apart from what comes before it, as a hyphen doesn't.
bool is_dash(const Text& text, size_t byte);

// Ends a value before `at`. False if that is inside a token.
inline bool finish(const Cursor& at, Kind kind, uint64_t identity, Value& out) {
    out.kind = kind, out.identity = identity, out.next_token = at.token();
    return at.starts_token();
}

// Keeps the identities of different families apart.
enum Seed : uint64_t {
    kOrdinalSeed = 1,
    kMeasureSeed,
    kMomentSeed,
    kVersionSeed,
    kCodeSeed,
    kAddressSeed,
    kSymbolSeed,
    kSizeSeed
};

// In Measure::dimension: "per day" is not converted to "per week", as a dose can't be.
constexpr uint32_t kPerDay = 250, kPerWeek = 251, kPerMonth = 252, kPerYear = 253;

}  // namespace fastsim::values
