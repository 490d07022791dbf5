#include "values/numbers.hpp"

#include <cmath>
#include <iterator>

namespace fastsim::values {
namespace {

constexpr NumberWord kWords[] = {
    {"zero", 0},       {"one", 1},       {"two", 2},        {"three", 3},       {"four", 4},
    {"five", 5},       {"six", 6},       {"seven", 7},      {"eight", 8},       {"nine", 9},
    {"ten", 10},       {"eleven", 11},   {"twelve", 12},    {"thirteen", 13},   {"fourteen", 14},
    {"fifteen", 15},   {"sixteen", 16},  {"seventeen", 17}, {"eighteen", 18},   {"nineteen", 19},
    {"twenty", 20},    {"thirty", 30},   {"forty", 40},     {"fifty", 50},      {"sixty", 60},
    {"seventy", 70},   {"eighty", 80},   {"ninety", 90},    {"dozen", 12},      {"hundred", 100},
    {"thousand", 1e3}, {"million", 1e6}, {"billion", 1e9},  {"trillion", 1e12},
};

std::optional<double> word_value(std::string_view word) {
    for (const NumberWord& known : kWords) {
        if (known.word == word) return known.value;
    }
    return std::nullopt;
}

// Builds "two hundred five thousand" from the left, and refuses a word that can't come next.
class Sum {
  public:
    explicit Sum(std::optional<double> digits) : group_(digits.value_or(0)), empty_(!digits) {
        if (digits) room_ = 0;
    }

    bool add(std::string_view word) {
        const std::optional<double> value = word_value(word);
        if (!value) return false;
        const double factor = empty_ ? 1 : group_;
        if (*value >= 1000) {
            if (factor == 0 || *value >= last_scale_) return false;
            total_ += std::round(factor * *value);
            group_ = 0, room_ = 100, last_scale_ = *value;
        } else if (*value == 100 || word == "dozen") {
            if (factor == 0 || factor >= 100) return false;
            group_ = factor * *value, room_ = *value == 100 ? 100 : 0;
        } else {
            if (*value >= room_ || (*value == 0 && !empty_)) return false;
            group_ += *value, room_ = *value >= 20 ? 10 : 0;
        }
        empty_ = false;
        return true;
    }

    bool takes_and() const { return room_ == 100 && !empty_; }
    bool empty() const { return empty_; }
    double value() const { return total_ + group_; }

  private:
    double total_ = 0, group_, room_ = 100, last_scale_ = 1e15;
    bool empty_;
};

}  // namespace

Span<NumberWord> number_words() { return {kWords, std::size(kWords)}; }

std::optional<double> parse_digits(std::string_view text) {
    double digits = 0, divisor = 1;
    size_t count = 0, in_group = 0;
    bool grouped = false, decimals = false;
    for (const char c : text) {
        if (c >= '0' && c <= '9') {
            digits = digits * 10 + (c - '0');
            ++count, ++in_group;
            if (decimals) divisor *= 10;
            continue;
        }
        if (decimals || (c != ',' && c != '.') || (grouped && in_group != 3)) return std::nullopt;
        if (c == ',' && in_group > 3) return std::nullopt;
        grouped = c == ',', decimals = c == '.', in_group = 0;
    }
    if (count == 0 || count > 15 || (grouped && in_group != 3)) return std::nullopt;
    return digits / divisor;
}

std::optional<Number> read_number(const Text& text, size_t first) {
    const Span<Token> tokens = text.tokens();
    const auto word = [&](size_t i) { return i < tokens.size() ? text.lower(tokens[i]) : ""; };
    Sum sum(parse_digits(word(first)));
    size_t end = first + !sum.empty();
    for (;;) {
        const bool linked =
            !sum.empty() && (word(end) == "-" || (word(end) == "and" && sum.takes_and()));
        if (!sum.add(word(end + linked))) break;
        end += 1 + linked;
    }
    if (sum.empty()) return std::nullopt;
    return Number{sum.value(), end};
}

}  // namespace fastsim::values
