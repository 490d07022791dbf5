// The words and marks that values are made of, found by their hash.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/span.hpp"

namespace fastsim::values {

struct UnitSize {
    double factor, offset;  // to the base unit
    uint8_t dimension, per;
};

enum NameFlag : uint8_t {
    kShort = 1,         // a symbol or an abbreviation
    kTakesArticle = 2,  // "an hour" is one hour
    kGoesBefore = 4,    // "$40", "USD 40"
    kExactCase = 8
};

struct UnitName {
    std::string_view lower, cased;  // pieces, with spaces between
    uint16_t unit;                  // in kUnitSizes
    uint8_t flags;
};

#include "values/unit_tables.inc"

inline bool is_currency(uint32_t dimension) { return (dimension & 255) >= kUsd; }

struct Word {
    enum class Role : uint8_t { none, cardinal, scale, ordinal, roman, month, zone };
    enum Flag : uint8_t {
        kTrigger = 1,
        kContinues = 2,  // a longer name of a unit starts so
        kDomain = 4,     // "com"
        kExtension = 8,  // "pdf"
        kSymbol = 16,    // an operator or an emoticon starts so
        kCurrency = 32   // a currency that goes before its amount starts so
    };

    uint64_t key = 0;
    double value = 0;  // for its role
    uint16_t first_name = 0;
    uint8_t name_count = 0;
    Role role = Role::none;
    uint8_t flags = 0;

    // The units of this name. They differ in case, and the first is the default.
    Span<UnitName> names() const { return {kUnitNames + first_name, name_count}; }
};

// The key of a word is its hash; that of a phrase is hash_mix(the key so far, the next hash).
// An unknown key gives a Word with nothing set.
const Word& look_up(uint64_t key);

std::string_view month_name(int month);
// "first" to "nineteenth", and the tens; else nothing.
std::string_view ordinal_name(double rank);

}  // namespace fastsim::values
