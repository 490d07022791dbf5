// Reads a number, quantity, amount of money, date, time, version, code or symbol as one value, and
// compares two values by what they mean.
//
// A model saved with this reader must keep its scores for good. So what is read, its identity,
// its `like` words, the relations and the tables never change: a better reader needs a new option,
// which a model's file turns on.
#pragma once

#include <cstdint>
#include <string_view>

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

struct Value {
    // Equal exactly when the meaning is the same. The kinds may still differ: "v3.1" is "3.1".
    uint64_t identity = 0;
    // Up to two common English words in static storage; the same for equal identities.
    std::string_view like[2];
    // In the base unit. A range has its lower end, a time its seconds since midnight.
    double amount = 0;
    uint32_t begin = 0, end = 0;  // in bytes
    uint32_t next_token = 0;
    Kind kind = Kind::none;

    // The rest is for relate().
    struct Measure {
        double written;      // the figure before its unit
        double upper;        // the other end of a range, or else `amount`
        float margin;        // half of the last place written, in the base unit
        uint32_t dimension;  // what is measured, or which currency; 0 for a bare number
        uint32_t unit;       // tells the units of one dimension apart
    };
    struct Calendar {
        int16_t year, month, day;  // 0 where it is not said
        bool ambiguous;            // `month` and `day` are as written, and may be swapped
    };
    struct Clock {
        int32_t zone;      // 0 where it is not said
        bool either_half;  // neither "am" nor "pm" is said
    };
    struct Spelling {
        uint64_t stem;  // the identity without a code's last letters, or a version's last part
    };
    union {
        Measure measure = {};
        Calendar calendar;
        Clock clock;
        Spelling spelling;
    };
};

struct Options {
    // Reads "1.234,5" and "3,5" too. "1.234" and "1,234" are then both 1234.
    bool decimal_comma = false;
};

// The longest value that starts at `token`, which is its first token: a sign is part of it.
// It never allocates, and looks at a bounded number of tokens. No value starts at a token unless it
//   - holds a digit, or
//   - is one of trigger_words(), or
//   - is a word that touches the next token, and that is one of - _ / . # + @ :
bool read_value(const Text& text, size_t token, Value& out, Options options = {});

// In lower case. They include "a", "-" and ".", and rare ones that a word list may lack.
Span<std::string_view> trigger_words();

// Whether the token meets one of the three conditions of read_value().
bool may_start_value(const Text& text, size_t token);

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
