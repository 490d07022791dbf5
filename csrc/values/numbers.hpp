// Reads English numbers by value: "2,000", "2000" and "two thousand" are one number.
// Saved models depend on these results: they never change.
#pragma once

#include <optional>
#include <string_view>

#include "base/span.hpp"
#include "text/text.hpp"

namespace fastsim::values {

struct NumberWord {
    std::string_view word;
    double value;
};

Span<NumberWord> number_words();

// The value of digits with optional thousands commas and decimals. Nothing for any other text,
// or for more digits than a double tells apart.
std::optional<double> parse_digits(std::string_view text);

struct Number {
    double value;
    size_t end;  // one past its last token
};

// The longest number that starts at token `first`.
std::optional<Number> read_number(const Text& text, size_t first);

}  // namespace fastsim::values
