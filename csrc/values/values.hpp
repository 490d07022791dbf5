// Reads a number, quantity, amount of money, date, time, version, code or symbol as one value, and
// compares two values by what they mean.
//
// A model saved by a release must keep its scores for good. So once released, what is read, its
// identity, its `like` words, the relations and the tables never change: a better reader needs a
// new option, which a model's file turns on.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/span.hpp"
#include "text/text.hpp"

namespace fastsim::values {

enum class Kind : uint8_t {
    none,
    number,
    ordinal,
    quantity,  // also a percentage
    money,
    date,
    time,
    version,
    code,
    symbol
};

struct Measure {
    // A name with a second meaning: "pounds" may be mass or money, and "5m" five million.
    enum class Doubt : uint8_t { none, pounds, million };

    double written;      // the figure before its unit
    double factor;       // the size of that unit
    double margin;       // half of the last place written, in the base unit
    uint32_t dimension;  // what is measured, then a byte for each "per"; 0 for a bare number
    Doubt doubt;
};

struct Moment {
    static constexpr int32_t kUnsaid = INT32_MIN;

    int32_t year, month, day;
    int32_t millisecond;  // of the day
    int32_t zone;         // minutes ahead of UTC
    bool ambiguous;       // `month` and `day` are as written, and may be the other way round
    bool either_half;     // neither "am" nor "pm" is said
    bool decade;
};

struct Version {
    uint64_t parents[2];  // the identities of its first part, and of its first two
    uint32_t parts;
};

// A code is letters, a core from its first digit to its last, and letters again.
struct Spelling {
    enum Flag : uint8_t { kLongCore = 1, kGrouped = 2, kPhone = 4, kCountryCode = 8 };

    uint64_t prefix;  // a hash; 0 if there is none
    uint64_t core;    // a hash without separators; a phone number's last nine digits
    char suffix[8];
    uint8_t flags;
};

struct Value {
    // Equal exactly when the meaning is the same. The kinds may still differ: "v3.1" is "3.1".
    uint64_t identity = 0;
    // Up to two common English words in static storage; the same for equal identities.
    std::string_view like[2];
    // In the base unit; 0 unless it is a number, an ordinal, a quantity or money.
    double amount = 0;
    uint32_t begin = 0, end = 0;  // in bytes
    uint32_t next_token = 0;
    Kind kind = Kind::none;

    // The rest is for relate().
    union {
        Measure measure = {};  // number, ordinal, quantity, money
        Moment moment;         // date, time
        Version version;
        Spelling spelling;  // code, symbol
    };
};

struct Options {
    // Reads "1.234,5" and "3,5" too. "1.234" and "1,234" are then both 1234, but for "1,234 kg".
    bool decimal_comma = false;
};

// The longest value that starts at `token`, which is its first token: a sign is part of it.
// The ends of a range are two values, and share the unit: "5-10 mg" is 5 mg, then 10 mg. A date
// with its time is one. It never allocates, and looks at a bounded number of tokens. No value
// starts at a token unless it
//   - holds a digit, or
//   - is one of trigger_words(), or
//   - is a word that touches the next token, and that is one of - _ / . # + @ :
bool read_value(const Text& text, size_t token, Value& out, Options options = {});

// In lower case. They include "a", "-" and ".", and rare ones that a word list may lack.
Span<std::string_view> trigger_words();

// Whether the token meets one of the three conditions of read_value().
bool may_start_value(const Text& text, size_t token);

// Every value of a text, from the left.
std::vector<Value> read_values(const Text& text, Options options = {});

enum class Relation : uint8_t {
    same,
    close,       // the same after rounding, across units: 5 miles and 8 km
    less_exact,  // one says part of what the other says: June 2025 and 1 June 2025
    other_amount,
    other_unit,  // or currency
    other_date,  // or time
    other_code,  // or version, or symbol
    unrelated    // kinds that can't be compared
};

// Symmetric.
Relation relate(const Value& a, const Value& b);

}  // namespace fastsim::values
