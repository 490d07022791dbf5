// Numbers with their signs, units and currencies.
#include <cmath>

#include "values/lexicon.hpp"
#include "values/numerals.hpp"
#include "values/readers.hpp"

namespace fastsim::values {
namespace {

using Doubt = Measure::Doubt;

constexpr double kMinute = 60, kHour = 3600, kDay = 86400, kYear = 365.25 * kDay;
constexpr double kFoot = 0.3048, kInch = 0.0254;

struct Unit {
    double factor = 1, offset = 0;
    uint32_t dimension = kBare;
    uint8_t flags = 0;  // of its name
    Doubt doubt = Doubt::none;
};

struct Amount {
    Numeral number;
    Unit unit;
    double rest = 0;  // in smaller units, as the minutes of "1 hour 30 minutes"

    double in_base_unit() const { return number.value * unit.factor + rest + unit.offset; }
};

// The longest name of a unit. A hyphen or an abbreviation's stop may stand between its words.
std::optional<Unit> read_name(Cursor& at) {
    std::optional<Unit> found;
    Cursor c = at;
    const std::string_view first = at.cased();
    for (uint64_t key = c.hash(); !c.done(); key = hash_mix(key, c.hash())) {
        const Word& word = look_up(key);
        if (!word.name_count && !(word.flags & Word::kContinues)) break;
        c.advance();
        if (word.name_count) {
            const UnitName* name = word.names().begin();
            for (const UnitName& other : word.names()) {
                if (other.cased == first) name = &other;
            }
            // A letter by itself is a unit only in its own case: "5 A", but not "5 a day".
            const bool lone = name->lower.size() == 1 && !at.touches() && !at.is_any({"v", "w"});
            if (name->cased == first || !(lone || name->flags & kExactCase)) {
                const UnitSize& size = kUnitSizes[name->unit];
                found = {size.factor, size.offset, size.dimension | uint32_t{size.per} << 8,
                         name->flags};
                at = c;
            }
        }
        if (!(word.flags & Word::kContinues)) break;
        if (c.is('$') && !c.touches()) break;  // "a $5 bill" is not in A$
        if (!c.skip_joining('-') && first == "fl") c.skip('.');
    }
    return found;
}

// Whether this quote mark ends a quotation, as in "Apollo 13".
bool closes_quotation(const Cursor& at) {
    const size_t reach = std::min<size_t>(at.begin(), 200);
    const std::string_view before = at.text().lower().substr(at.begin() - reach, reach);
    for (size_t i = before.size(); i-- > 0;) {
        if (before[i] != at.lower()[0]) continue;
        if (i == 0 || is_one_of(before[i - 1], " ([{:=,")) return true;
        if (at.is('"')) break;
    }
    return false;
}

// Names that are more often something else, where they stand: "5 in 10", "3 t-shirts", "5G".
bool is_prose(const Cursor& name, const Cursor& after, const Numeral& number) {
    if (name.is('"') || name.is('\'')) {
        return number.in_words || !name.touches() || closes_quotation(name) || after.touches('s');
    }
    if (name.is("in")) {
        if (name.touches()) return after.touches('-');
        return number.in_words || after.is_figure() || after.is('-') ||
               (after.is_letters() &&
                !after.is_any({"x", "long", "wide", "tall", "high", "deep", "thick"})) ||
               (!after.is_letters() && !after.done() && !is_one_of(after.lower()[0], ".,;)/"));
    }
    if (name.size() > 1 || !name.is_letters()) return false;
    if (number.in_words) return true;
    if (name.starts_token()) {
        return is_one_of(name.after(), "+#&") ||
               (is_one_of(name.after(), "-.") && after.next().touches() &&
                after.next().is_letters());
    }
    const bool small = number.margin == 0.5 && number.value <= 6;
    return small && (name.cased() == "G" || (name.is('d') && number.value > 1 && number.value < 5));
}

int read_power(Cursor& at) {
    Cursor c = at;
    const bool raised = c.skip_joining('^') || !c.starts_token();
    const int power = (raised && c.is('2')) || c.is_any({"²", "squared"}) ? 2
                      : (raised && c.is('3')) || c.is_any({"³", "cubed"}) ? 3
                                                                          : 1;
    if (power > 1) at = c.next();
    return power;
}

// A name, or a length squared or cubed.
std::optional<Unit> read_powered(Cursor& at) {
    Cursor c = at;
    int power = c.is_any({"square", "sq"}) ? 2 : c.is_any({"cubic", "cu"}) ? 3 : 1;
    if (power > 1 && !c.advance().skip('.')) c.skip_joining('-');
    auto unit = read_name(c);
    if (!unit || (power > 1 && unit->dimension != kLength)) return std::nullopt;
    if (power == 1 && unit->dimension == kLength) power = read_power(c);
    if (power > 1) {
        unit->factor *= power == 2 ? unit->factor : unit->factor * unit->factor;
        unit->dimension = power == 2 ? kAcres : kLiters;
    }
    at = c;
    return unit;
}

uint32_t calendar_period(double seconds) {
    return seconds == kDay         ? kPerDay
           : seconds == 7 * kDay   ? kPerWeek
           : seconds == kYear / 12 ? kPerMonth
           : seconds == kYear      ? kPerYear
                                   : 0;
}

// "/kg", "per 100 km", "an hour", "daily".
std::optional<Unit> read_divisor(Cursor& at) {
    Cursor c = at.next();
    const uint32_t period = at.is("daily")                      ? kPerDay
                            : at.is("weekly")                   ? kPerWeek
                            : at.is("monthly")                  ? kPerMonth
                            : at.is_any({"yearly", "annually"}) ? kPerYear
                                                                : 0;
    if (period) return at = c, Unit{1, 0, period};
    const bool article = at.is('a') || at.is("an");
    if (!article && !at.is('/') && !at.is("per")) return std::nullopt;
    const int count = article ? -1 : c.integer(1, 4);
    if (count > 0) c.advance();
    auto unit = read_powered(c);
    if (!unit || unit->dimension >= kUsd || (article && unit->flags & kShort)) return std::nullopt;
    if (unit->dimension == kTime && count <= 0) {
        if (const uint32_t calendar = calendar_period(unit->factor)) unit = Unit{1, 0, calendar};
        if (read_power(c) == 2) unit = Unit{unit->factor * unit->factor, 0, kTime << 8 | kTime};
    }
    if (count > 0) unit->factor *= count;
    at = c;
    return unit;
}

void add_divisors(Cursor& at, Unit& unit) {
    while (unit.dimension < 1 << 16 && unit.offset == 0) {
        Cursor c = at;
        const auto divisor = read_divisor(c);
        // "5 kg / 11 lb" says one thing twice, and "250 mg/5 ml" is not "50 mg/ml" on a label.
        if (!divisor || (at.next().is_figure() && !at.next().is("100"))) return;
        unit.dimension |= divisor->dimension << (unit.dimension < 1 << 8 ? 8 : 16);
        unit.factor /= divisor->factor;
        at = c;
    }
}

bool speaks_of_money(const Cursor& at) {
    for (size_t back = 2; back <= 7; ++back) {
        if (among(at.earlier(back),
                  {"cost", "costs", "price",  "priced", "pay",     "pays",   "paid",  "worth",
                   "fee",  "fine",  "fined",  "spend",  "spent",   "earn",   "earns", "earned",
                   "owe",  "owes",  "salary", "charge", "charged", "refund", "rent"})) {
            return true;
        }
    }
    return false;
}

// The unit after a number: "5 km", "5km", "5-mile", "half a mile".
std::optional<Unit> read_unit(Cursor& at, const Numeral& number) {
    Cursor name = at;
    if (number.fraction) {
        name.skip("of");
        if (!name.skip('a') && !name.skip("an")) name = at;
    }
    const bool hyphen = name.skip_joining('-');
    Cursor c = name;
    auto unit = read_powered(c);
    if (!unit || is_prose(name, c, number) || (hyphen && name.size() == 1)) return std::nullopt;
    // In "2 $5 bills" the sign belongs to what follows.
    if (unit->flags & kGoesBefore && c.is_figure() && c.touches()) return std::nullopt;
    if (name.is_any({"pound", "pounds"}) && unit->dimension == kMass) {
        if (number.scale >= 1e6 || speaks_of_money(name)) unit = Unit{1, 0, kGbp};
        unit->doubt = Doubt::pounds;
    }
    if (name.is('m') && !name.starts_token()) unit->doubt = Doubt::million;
    // The stop of "5 lbs. of flour".
    if (unit->flags & kShort && c.touches('.') && c.after() == ' ' && !c.next().done() &&
        is_lower(c.next().cased()[0])) {
        c.advance();
    }
    at = c;
    return unit;
}

// "1 hour 30 minutes", "1h30m", "5'10", "6 lb 4 oz", "5 dollars and 20 cents".
void add_smaller_units(Cursor& at, Amount& amount, Options options) {
    const uint32_t dimension = amount.unit.dimension;
    // In "2 cups and 1/2 teaspoon" the fraction has a unit of its own.
    if (const double part = at.next().is_figure() ? 0 : read_added_fraction(at)) {
        amount.number.value += part, amount.number.margin = 0;
        return;
    }
    const bool feet = dimension == kLength && amount.unit.factor == kFoot;
    const bool pounds = dimension == kMass && amount.unit.factor > 0.4 &&
                        amount.unit.factor != std::floor(amount.unit.factor);
    if (dimension != kTime && !feet && !pounds && !is_currency(dimension)) return;
    for (double larger = amount.unit.factor; amount.number.margin > 0;) {
        Cursor c = at;
        if (!c.skip("and") && dimension == kTime) c.skip(',');
        const bool attached = c.touches();
        const auto number = read_numeral(c, options);
        if (!number || number->ordinal) return;
        std::optional<Unit> unit;
        if (larger == kHour && c.skip('m')) {
            unit = Unit{kMinute, 0, kTime};
        } else if (!(unit = read_name(c)) && attached) {
            if (feet) unit = Unit{kInch, 0, kLength};
            if (larger == kHour) unit = Unit{kMinute, 0, kTime};
        }
        if (!unit || unit->dimension != dimension || unit->factor >= larger) return;
        if (number->value * unit->factor >= larger) return;
        amount.rest += number->value * unit->factor;
        amount.number.margin = number->margin * unit->factor / amount.unit.factor;
        larger = unit->factor, at = c;
    }
}

// "$40", "USD 40", "$3bn", "$40 CAD", "$-5", "$(5)".
std::optional<Amount> read_price(Cursor& at, Options options) {
    Cursor c = at;
    auto unit = read_name(c);
    if (!unit || !(unit->flags & kGoesBefore)) return std::nullopt;
    if (at.is("rs") && !c.skip('.') && c.touches() && at.cased() != "Rs") return std::nullopt;
    const bool bracketed = !at.is_letters() && c.skip_joining('(');
    const bool minus = bracketed || (!at.is_letters() && c.skip_joining('-'));
    if (!c.is_figure() && !c.is('.')) return std::nullopt;
    auto number = read_numeral(c, options, true);
    if (!number || number->ordinal || (bracketed && !c.skip(')'))) return std::nullopt;
    if (const Word& scale = look_up(bracketed ? c.hash() : 0); scale.role == Word::Role::scale)
        number->value *= scale.value, number->margin *= scale.value, c.advance();
    if (minus) number->value = -number->value;
    Cursor name = c;
    const auto again = read_name(name);
    if (again && is_currency(again->dimension) && again->factor == 1 && c.is_letters() &&
        !name.is_figure()) {
        if (unit->dimension == kUsd) unit = again;
        if (unit->dimension == again->dimension) c = name;
    }
    at = c;
    return Amount{*number, *unit};
}

// "an hour"; but "twice a week" is a rate, and "a second" seldom a time.
std::optional<Amount> read_after_article(Cursor& at) {
    Cursor c = at.next();
    if (c.touches() || !c.is_letters()) return std::nullopt;
    const auto unit = read_name(c);
    if (!unit || unit->flags & (kShort | kGoesBefore) || c.touches('-')) return std::nullopt;
    if (among(at.earlier(), {"once", "twice", "times"})) return std::nullopt;
    Cursor half = c;
    if (!(unit->flags & kTakesArticle) && read_added_fraction(half) == 0) return std::nullopt;
    at = c;
    return Amount{{1, 0.5, 1, true}, *unit};
}

std::optional<Amount> read_amount(Cursor& at, Options options) {
    std::optional<Amount> amount;
    if (!at.is_figure() && look_up(at.hash()).flags & Word::kCurrency) {
        amount = read_price(at, options);
    }
    if (!amount) {
        if (const auto number = read_numeral(at, options)) {
            amount = {*number, {}};
            if (number->ordinal) return amount;
            const auto unit = read_unit(at, *number);
            if (!unit) return amount;
            amount->unit = *unit;
        } else if (at.is('a') || at.is("an")) {
            amount = read_after_article(at);
        }
        if (!amount) return amount;
        add_smaller_units(at, *amount, options);
    }
    add_divisors(at, amount->unit);
    return amount;
}

// The 5 of "5-10 mg" or "between 5 and 10 million" takes what follows the 10.
void borrow_from_upper_end(const Cursor& start, Cursor at, Options options, Amount& amount) {
    if (!at.is_any({"-", "to", "or"}) && !(at.is("and") && start.earlier() == "between")) return;
    const auto upper = read_amount(at.advance(), options);
    if (!upper || upper->number.ordinal || !at.starts_token()) return;
    const Numeral& top = upper->number;
    if (amount.number.scale == 1 && amount.number.value < top.value / top.scale) {
        amount.number.value *= top.scale, amount.number.margin *= top.scale;
    }
    if (amount.unit.dimension == kBare && amount.number.value < top.value) {
        amount.unit = upper->unit;
    }
}

// The 10 of "$5-10".
void borrow_currency(const Cursor& start, Amount& amount) {
    if (start.before() != '-' || start.token() < 3 || !has_digit(start.earlier(2))) return;
    Cursor sign(start.text(), start.token() - 3);
    const auto unit = read_name(sign);
    if (unit && unit->flags & kGoesBefore) amount.unit = *unit;
}

// "no one", "the one who", "per second".
bool is_no_number(const Cursor& start, const Cursor& end) {
    if (end.token() != start.token() + 1) return false;
    if (start.is("one")) {
        return end.is_any({"another", "'s"}) ||
               among(start.earlier(), {"no", "the", "this", "that", "which", "any", "every", "some",
                                       "each", "another"});
    }
    if (!start.is("second")) return false;
    if (among(start.earlier(), {"per", "split", "/"})) return true;
    return among(start.earlier(), {"a", "every", "each"}) &&
           (!end.is_letters() || end.is_any({"ago", "later", "to", "and", "or", "of"}));
}

// The usual unit for an amount of this size, whatever unit it was written in.
std::string_view usual_unit(uint32_t dimension, double size) {
    switch (dimension) {
        case kTime:
            return size < kMinute      ? "seconds"
                   : size < kHour      ? "minutes"
                   : size < kDay       ? "hours"
                   : size < 7 * kDay   ? "days"
                   : size < kYear / 12 ? "weeks"
                   : size < kYear      ? "months"
                                       : "years";
        case kLength:
            return size < 1 ? "inches" : size < 1000 ? "meters" : "miles";
        case kMass:
            return size < 1e-3 ? "mg" : size < 1 ? "grams" : size < 900 ? "kilograms" : "tons";
        case kPerDay:
            return "day";
        case kPerWeek:
            return "week";
        case kPerMonth:
            return "month";
        case kPerYear:
            return "year";
        default:
            return kDimensionWords[dimension];
    }
}

bool finish_amount(const Cursor& at, const Amount& amount, Value& out) {
    const Unit& unit = amount.unit;
    out.measure = {amount.number.value, unit.factor, amount.number.margin * unit.factor,
                   unit.dimension, unit.doubt};
    out.amount = amount.in_base_unit();
    if (amount.number.ordinal) {
        out.like[0] = ordinal_name(out.amount);
        return finish(at, Kind::ordinal, hash_mix(number_identity(out.amount), kOrdinalSeed), out);
    }
    if (unit.dimension == kBare) return finish(at, Kind::number, number_identity(out.amount), out);
    const bool money = is_currency(unit.dimension);
    const bool count = std::fabs(out.amount) < 1e14 && out.amount == std::floor(out.amount);
    const Rounded rounded(out.amount, money || count ? 14 : 12);
    out.amount = rounded.value();
    const uint32_t what = unit.dimension & 255, per = unit.dimension >> 8 & 255;
    if (per == kTime && (what == kLength || what == kMemory)) {
        out.like[0] = "speed", out.like[1] = what == kLength ? "mph" : "data";
    } else {
        out.like[0] = usual_unit(what, std::fabs(out.amount));
        out.like[1] = per == kTime ? "hour" : what == kTemperature ? "degrees" : usual_unit(per, 1);
    }
    const uint64_t identity = hash_mix(hash_mix(rounded.hash(), unit.dimension), kMeasureSeed);
    return finish(at, money ? Kind::money : Kind::quantity, identity, out);
}

// A sign stands apart from what comes before it: "5-10" has none.
bool is_sign(const Cursor& at) {
    if (at.is_any({"minus", "negative"})) return !has_digit(at.earlier());
    const Cursor next = at.next();
    const bool amount_follows = !next.is_letters() || look_up(next.hash()).flags & Word::kCurrency;
    return (at.is('-') || at.is('+')) && at.after() != ' ' && amount_follows &&
           is_one_of(at.before(), at.is('-') ? " ([{=<>:,~\";|*^'" : " ([{=<>:,~\"");
}

}  // namespace

bool read_measure(Cursor at, Options options, Value& out) {
    const Cursor start = at;
    const bool sign = !at.is_figure() && is_sign(at);
    if (sign) at.advance();
    const bool padded = at.is_figure() && at.lower()[0] == '0' && is_digit(at.lower().back()) &&
                        at.size() > 1 && is_digit(at.lower()[1]);
    auto amount = read_amount(at, options);
    if (!amount || (sign && amount->number.ordinal)) return false;
    if (sign && !start.is('+')) {
        amount->number.value = -amount->number.value, amount->rest = -amount->rest;
    }
    if (amount->unit.dimension == kBare) {
        if (padded && !amount->number.ordinal) return false;
        if (amount->number.in_words && is_no_number(start, at)) return false;
        borrow_currency(start, *amount);
    }
    if (!amount->number.ordinal &&
        (amount->unit.dimension == kBare || amount->unit.flags & kGoesBefore)) {
        borrow_from_upper_end(start, at, options, *amount);
    }
    return finish_amount(at, *amount, out);
}

bool read_accountants_minus(Cursor at, Options options, Value& out) {
    // After a noun the brackets are an aside: "the fee ($20)".
    if (!among(at.earlier(), {"", "is", "are", "was", "were", "of", "to", "from", ":", "=", "|"}))
        return false;
    const bool is_grouped = at.advance().lower().find(',') != std::string_view::npos;
    auto amount = read_amount(at, options);
    if (!amount || amount->number.in_words || amount->number.ordinal || !at.skip(')')) return false;
    const uint32_t dimension = amount->unit.dimension;
    if (!is_currency(dimension) && at.earlier(2) != "%" && !(dimension == kBare && is_grouped))
        return false;
    amount->number.value = -amount->number.value, amount->rest = -amount->rest;
    return finish_amount(at, *amount, out);
}

bool read_continental(Cursor at, Value& out) {
    Cursor figure = at.is_figure() ? at : at.next();
    if (!figure.is_figure()) return false;
    const auto is_group = [](const Cursor& c) {
        return c.is_figure() && !c.touches() && std::min(c.lower().find(','), c.size()) == 3;
    };
    const bool is_spaced = figure.size() <= 3 && is_group(figure.next());
    for (int groups = 0; is_spaced && groups < 4 && is_group(figure.next()); ++groups)
        figure.advance();
    const size_t comma = figure.lower().rfind(',');
    const bool has_decimals = comma != std::string_view::npos && figure.size() - comma <= 3;
    if (!(is_spaced || has_decimals) || !read_measure(at, {true}, out)) return false;
    // "Pages 1,5" is a list, and "2 500 mg tablets" are two, as are "2 100 dollar bills".
    if (has_decimals) return out.kind == Kind::money || out.kind == Kind::quantity;
    return figure.is("000") || (out.kind == Kind::money && at.is_figure() &&
                                !figure.next().is_any({"dollar", "euro", "pound", "cent"}));
}

bool read_roman(Cursor at, Value& out) {
    const Word& word = look_up(at.hash());
    // These are words and names too.
    if (at.is_any({"iv", "vi", "xi", "xx"}) &&
        !among(at.earlier(), {"act", "article", "book", "chapter", "class", "grade", "level",
                              "part", "phase", "section", "stage", "table", "type", "volume"})) {
        return false;
    }
    return finish_amount(at.next(), {{word.value}, {}}, out);
}

bool read_bare_number(const Text& text, size_t token, Value& out) {
    const Span<Token> tokens = text.tokens();
    const Cursor at(text, token);
    if (at.before() != ' ' || at.after() != ' ' || token + 1 == tokens.size()) return false;
    const Token& next = tokens[token + 1];
    if (next.size < 4 || next.is_number() || look_up(next.hash).key != 0) return false;
    double value = at.lower()[0] == '0' ? -1 : at.integer(1, 6);
    if (value < 0) {
        const Word& word = look_up(tokens[token].hash);
        if (word.role != Word::Role::cardinal || word.value == 1) return false;
        value = word.value;
    }
    if (has_digit(text.lower(next))) return false;
    out = {};
    return finish_amount(at.next(), {{value}, {}}, out);
}

bool read_size(Cursor at, Options options, Value& out) {
    constexpr size_t kMostSides = 4;
    Amount sides[kMostSides];
    size_t count = 0;
    for (Cursor c = at; count < kMostSides && c.is_figure();) {
        const auto side = read_amount(c, options);
        if (!side || side->number.ordinal) break;
        sides[count++] = *side, at = c;
        if (!c.skip('x') && !c.skip("×") && !c.skip('*')) break;
    }
    // "0x10" is hexadecimal.
    if (count < 2 || sides[0].number.value == 0) return false;
    uint64_t identity = kSizeSeed;
    for (size_t i = 0; i < count; ++i) {
        Amount& side = sides[i];
        if (side.unit.dimension == kBare) side.unit = sides[count - 1].unit;
        identity =
            hash_mix(identity, Rounded(side.in_base_unit(), 11).hash() + side.unit.dimension);
    }
    out.like[0] = "size", out.spelling = {};
    return finish(at, Kind::code, identity, out);
}

}  // namespace fastsim::values
