#include "values/numerals.hpp"

#include <cmath>

#include "values/lexicon.hpp"

namespace fastsim::values {
namespace {

using Role = Word::Role;

constexpr size_t kMostDigits = 15;  // that a double tells apart
constexpr int kLargestExponent = 99;

// By multiplication, since std::pow may differ between platforms.
double times_ten_to(double value, int exponent) {
    static constexpr double kPowers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                         1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    for (; exponent > 15; exponent -= 15) value *= 1e15;
    for (; exponent < -15; exponent += 15) value /= 1e15;
    return exponent < 0 ? value / kPowers[-exponent] : value * kPowers[exponent];
}

// Thousands come in threes, but for India's twos before the last: 1,00,000.
std::optional<Numeral> parse_figure(std::string_view figure, char point) {
    double digits = 0;
    size_t count = 0, in_group = 0;
    bool grouped = false, decimals = false;
    for (const char c : figure) {
        if (is_digit(c)) {
            digits = digits * 10 + (c - '0');
            count += digits > 0, ++in_group;
            continue;
        }
        if (decimals) return std::nullopt;
        if (c == point) {
            if (grouped && in_group != 3) return std::nullopt;
            decimals = true;
        } else {
            if (in_group > 3 || digits == 0) return std::nullopt;
            if (grouped && in_group < (c == ',' ? 2 : 3)) return std::nullopt;
            grouped = true;
        }
        in_group = 0;
    }
    if (count > kMostDigits || in_group > 30) return std::nullopt;
    if (grouped && !decimals && in_group != 3) return std::nullopt;
    const int places = decimals ? static_cast<int>(in_group) : 0;
    return Numeral{times_ten_to(digits, -places), times_ten_to(0.5, -places)};
}

// Translations often keep the English "25,000", but scales and labels show three decimals: "1,500
// kg".
bool is_weighed(const Cursor& at) {
    const std::string_view figure = at.lower();
    return figure.size() == 5 && figure[1] == ',' && figure.substr(2) != "000" &&
           at.next().is_any({"kg", "kilogram", "kilograms", "g", "mg", "l", "liter", "liters"});
}

std::optional<Numeral> parse_figure(std::string_view figure, Options options, bool is_weighed) {
    if (!options.decimal_comma) return parse_figure(figure, '.');
    if (const auto whole = parse_figure(figure, '\0'); whole && !is_weighed) return whole;
    const size_t point = figure.find_last_of(".,");
    return point == figure.npos ? std::nullopt : parse_figure(figure, figure[point]);
}

// "1'000", and with a decimal comma "10 000".
void add_spaced_groups(Cursor& at, Numeral& number, Options options) {
    while (number.margin == 0.5 && number.value > 0 && number.value < 1e12) {
        Cursor group = at;
        if (!group.skip_joining('\'') && (!options.decimal_comma || group.touches())) return;
        if (!group.is_figure() || std::min(group.lower().find_first_of(".,"), group.size()) != 3) {
            return;
        }
        const auto rest = parse_figure(group.lower(), group.size() > 3 ? group.lower()[3] : '.');
        if (!rest) return;
        number = {number.value * 1000 + rest->value, rest->margin};
        at = group.next();
    }
}

std::optional<int> read_exponent(Cursor& at) {
    Cursor c = at;
    const bool minus = c.skip_joining('-');
    if (!minus) c.skip_joining('+');
    const int exponent = c.integer(1, 2);
    if (exponent < 0 || exponent > kLargestExponent || !c.touches() || !c.next().starts_token()) {
        return std::nullopt;
    }
    at = c.next();
    return minus ? -exponent : exponent;
}

// "e-3", "x 10^3", or the "^3" of "10^3".
void add_exponent(Cursor& at, Numeral& number) {
    Cursor c = at;
    const bool bare_ten = number.value == 10 && c.skip_joining('^');
    if (!bare_ten && !(c.is('e') && !c.starts_token() && number.value < 10 && c.skip('e')) &&
        !(c.is_any({"x", "×", "*"}) && c.advance().skip("10") && c.skip_joining('^'))) {
        return;
    }
    const auto exponent = read_exponent(c);
    if (!exponent) return;
    number.value = times_ten_to(bare_ten ? 1 : number.value, *exponent);
    number.margin = times_ten_to(number.margin, *exponent);
    at = c;
}

// Only the usual denominators: "9/11" and "24/7" are no fractions.
double read_slashed_fraction(Cursor& at) {
    if (at.after() != '/') return 0;
    Cursor c = at.next();
    const int above = at.integer(1, 2);
    if (above <= 0 || at.lower()[0] == '0' || !c.skip_joining('/') || c.after() == '/') return 0;
    if (!c.is_any({"2", "3", "4", "5", "6", "8", "10", "16", "32", "64", "100", "1000"})) return 0;
    const int below = c.integer(1, 4);
    if (above >= below) return 0;
    at = c.next();
    return static_cast<double>(above) / below;
}

Numeral exact_fraction(double value, bool in_words) { return {value, 0, 1, in_words, false, true}; }

std::optional<Numeral> read_figures(Cursor& at, Options options) {
    if (at.is('.')) {
        const Cursor decimals = at.next();
        const int digits = decimals.touches() ? decimals.integer(1, 9) : -1;
        if (digits < 0 || !is_one_of(at.before(), " ($=<>-")) return std::nullopt;
        const int places = static_cast<int>(decimals.size());
        at = decimals.next();
        return Numeral{times_ten_to(digits, -places), times_ten_to(0.5, -places)};
    }
    if (const double part = read_slashed_fraction(at)) return exact_fraction(part, false);
    auto number = parse_figure(at.lower(), options, options.decimal_comma && is_weighed(at));
    if (!number) return std::nullopt;
    const bool whole = number->margin == 0.5, short_group = at.size() <= 3;
    at.advance();
    if (whole && skip_ordinal_suffix(at)) {
        number->ordinal = true;
        return number;
    }
    if (whole && short_group) {
        Cursor c = at;
        c.skip_joining('-');
        if (const double part = read_slashed_fraction(c)) {
            at = c;
            return exact_fraction(number->value + part, false);
        }
        add_spaced_groups(at, *number, options);
    }
    if (at.size() <= 2) add_exponent(at, *number);
    return number;
}

// The 4 of "quarter" or "fourths"; 0 for any other word.
double denominator(const Cursor& at, bool plural) {
    std::string_view word = at.lower();
    if (plural) {
        if (word.size() < 6 || word.back() != 's') return 0;
        word.remove_suffix(1);
    }
    if (word == "half") return 2;
    if (word == "quarter") return 4;
    const Word& known = look_up(hash_padded(word));
    return known.role == Role::ordinal && known.value > 2 ? known.value : 0;
}

// "a half", "two-thirds".
double read_worded_fraction(Cursor& at) {
    const Word& first = look_up(at.hash());
    const double above = at.is('a') ? 1 : first.role == Role::cardinal ? first.value : 0;
    if (above == 0) return 0;
    Cursor c = at.next();
    const bool hyphen = c.skip_joining('-');
    double below = denominator(c, above > 1);
    if (hyphen && below == 0) below = denominator(c, false);
    // "one third-party tool" has no fraction.
    if (above >= below || (!hyphen && below != 2 && c.after() == '-')) return 0;
    at = c.next();
    return above / below;
}

// A fraction that stands by itself. "A third man" and "the first half" have none.
std::optional<Numeral> read_lone_fraction(Cursor& at) {
    Cursor c = at;
    double part = read_worded_fraction(c);
    const bool plain = part != 0 && !at.is('a');
    if (part == 0 && c.is_any({"half", "quarter"})) {
        if (look_up(hash_word(c.earlier())).role == Role::ordinal ||
            among(c.earlier(), {"the", "last", "other", "this", "each", "1st", "2nd"})) {
            return std::nullopt;
        }
        part = denominator(c, false);
        part = 1 / part, c.advance();
    }
    if (part == 0) return std::nullopt;
    const Word& after = look_up((c.touches('-') ? c.next() : c).hash());
    const bool measures = after.role == Role::scale || (after.name_count && c.size() != 2);
    if (!plain && !measures && !c.done() && !c.is("of") &&
        !(at.is("half") && c.is_any({"a", "an", "the"}))) {
        return std::nullopt;
    }
    // "half a million"
    Cursor scale = c;
    scale.skip("of");
    at = scale.skip('a') && look_up(scale.hash()).role == Role::scale ? scale : c;
    return exact_fraction(part, true);
}

// "three point one four"
void add_spoken_decimals(Cursor& at, Numeral& number) {
    if (!at.is("point")) return;
    Cursor c = at.next();
    for (int places = 1; places < 10; ++places, at = c.advance()) {
        const Word& digit = look_up(c.hash());
        if (digit.role != Role::cardinal || digit.value > 9) return;
        number.value += times_ten_to(digit.value, -places);
        number.margin = times_ten_to(0.5, -places);
    }
}

void scale_by(Numeral& number, double scale) {
    number.value *= scale, number.scale = scale;
    if (scale >= 1000) number.margin *= scale;
}

// "10k", "1.5M", "$3m"; 0 for any other piece.
double letter_scale(const Cursor& at, bool money) {
    if (at.size() > 2 || (at.starts_token() && !money) || !at.next().starts_token()) return 0;
    if (at.is('k')) return 1e3;
    if (at.cased() == "M" || (money && at.is_any({"m", "mm"}))) return 1e6;
    if (at.is('b')) return 1e9;
    return money && at.is_any({"t", "tn"}) ? 1e12 : 0;
}

// Continues "two" with "hundred and five thousand and ten", from the left.
void add_scales(Cursor& at, Numeral& number) {
    double total = 0, last_scale = 1e15;
    for (;;) {
        Cursor c = at;
        c.skip_joining('-');
        const Word& word = look_up(c.hash());
        const bool ordinal = word.role == Role::ordinal && word.value >= 100;
        if (word.role != Role::scale && !ordinal) break;
        if (number.value == 0 || word.value >= last_scale) break;
        if (word.value < 1000 && number.value >= 100) break;
        scale_by(number, word.value);
        number.ordinal = ordinal, at = c.advance();
        if (ordinal || word.value == 12) break;
        if (word.value >= 1000) total += number.value, number.value = 0, last_scale = word.value;
        c.skip("and");
        const auto rest = number.in_words ? read_small_words(c) : std::nullopt;
        if (!rest) continue;
        // "between one hundred and two hundred" has two numbers.
        const Word& then = look_up(c.hash());
        if (then.role == Role::scale && (then.value == word.value || then.value >= last_scale)) {
            break;
        }
        if (rest->ordinal && rest->value == 2 && !at.is("and")) break;
        number = {number.value + rest->value, 0.5, 1, true, rest->ordinal};
        at = c;
        if (rest->ordinal) break;
    }
    number.value += total;
}

std::optional<Numeral> read_words(Cursor& at) {
    if (const auto part = read_lone_fraction(at)) return part;
    const Cursor scale = at.is('a') ? at.next() : at;
    if (look_up(scale.hash()).role == Role::scale && scale.size() > 3) {
        at = scale;
        return Numeral{1, 0.5, 1, true};
    }
    auto number = read_small_words(at);
    if (number && !number->ordinal) add_spoken_decimals(at, *number);
    return number;
}

}  // namespace

bool skip_ordinal_suffix(Cursor& at) {
    if (at.starts_token() || !at.is_any({"st", "nd", "rd", "th"})) return false;
    at.advance();
    return true;
}

std::optional<Numeral> read_small_words(Cursor& at) {
    const Word& first = look_up(at.hash());
    if (first.role != Role::cardinal && first.role != Role::ordinal) return std::nullopt;
    Numeral number{first.value, 0.5, 1, true, first.role == Role::ordinal};
    // "a thirty-second clip" is a duration.
    const bool duration = among(at.earlier(), {"a", "an"});
    at.advance();
    if (number.ordinal || number.value < 20) return number;
    Cursor c = at;
    c.skip_joining('-');
    const Word& ones = look_up(c.hash());
    if (ones.role != Role::cardinal && ones.role != Role::ordinal) return number;
    if (ones.value < 1 || ones.value > 9 || (duration && c.is("second"))) return number;
    number.value += ones.value, number.ordinal = ones.role == Role::ordinal;
    at = c.next();
    return number;
}

double read_added_fraction(Cursor& at) {
    Cursor c = at;
    c.skip_joining('-');
    if (!c.skip("and")) return 0;
    c.skip_joining('-');
    if (c.is('a') && !c.next().is_any({"half", "quarter", "-"})) return 0;
    const double part = c.is_figure() ? read_slashed_fraction(c) : read_worded_fraction(c);
    if (part != 0) at = c;
    return part;
}

std::optional<Numeral> read_numeral(Cursor& at, Options options, bool money) {
    auto number = at.is_figure() || at.is('.') ? read_figures(at, options) : read_words(at);
    if (!number || number->ordinal) return number;
    const bool whole = number->margin == 0.5 && at.earlier(2) != "between";
    if (const double part = whole ? read_added_fraction(at) : 0) {
        number = exact_fraction(number->value + part, number->in_words);
    }
    if (const double scale = number->in_words ? 0 : letter_scale(at, money)) {
        scale_by(*number, scale);
        at.advance();
    } else {
        add_scales(at, *number);
    }
    return number;
}

Rounded::Rounded(double amount, int digits) {
    if (amount == 0) return;
    const double size = std::fabs(amount);
    // A guess from the binary exponent, which is right or one too low.
    exponent = static_cast<int>(std::floor(std::ilogb(size) * 0.30102999566398)) + 1 - digits;
    if (times_ten_to(size, -exponent) >= times_ten_to(1, digits)) ++exponent;
    mantissa = static_cast<int64_t>(times_ten_to(size, -exponent) + 0.5);
    for (; mantissa % 10000 == 0; mantissa /= 10000) exponent += 4;
    for (; mantissa % 10 == 0; mantissa /= 10) ++exponent;
    if (amount < 0) mantissa = -mantissa;
}

double Rounded::value() const { return times_ten_to(static_cast<double>(mantissa), exponent); }

}  // namespace fastsim::values
