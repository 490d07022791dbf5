// How two values that are not the same differ.
#include <cmath>
#include <cstring>

#include "values/lexicon.hpp"
#include "values/readers.hpp"

namespace fastsim::values {
namespace {

using Doubt = Measure::Doubt;

constexpr int32_t kUnsaid = Moment::kUnsaid;

bool is_measure(Kind kind) { return kind >= Kind::number && kind <= Kind::money; }
bool is_moment(Kind kind) { return kind == Kind::date || kind == Kind::time; }

bool nearly(double a, double b, double share = 1e-9) {
    return std::fabs(a - b) <= share * std::max(std::fabs(a), std::fabs(b));
}

bool is_power_of_ten(double ratio) {
    if (ratio < 1) ratio = 1 / ratio;
    while (ratio > 5) ratio /= 10;
    return nearly(ratio, 1);
}

// Precondition: one dimension.
bool rounds_to(const Value& a, const Value& b) {
    const Measure &x = a.measure, &y = b.measure;
    const double coarse = std::max(x.margin, y.margin), fine = std::min(x.margin, y.margin);
    if (x.dimension == kBare) {
        // 3.1 and 3.12 may be versions, or sections.
        if (coarse <= 0.5 && fine > 0.001) return false;
    } else if (x.dimension != kTemperature && !is_power_of_ten(x.factor / y.factor)) {
        // A converted figure is often cut to two digits: 100 miles, 160 km.
        if (nearly(a.amount, b.amount, 0.01)) return true;
    }
    // Rounding alone would make 45 minutes an hour.
    return std::fabs(a.amount - b.amount) < coarse && nearly(a.amount, b.amount, 0.04);
}

bool is_rate_over_time_of(uint32_t rate, uint32_t dimension) {
    const uint32_t per = rate >> (dimension < 256 ? 8 : 16);
    const uint32_t what = rate & (dimension < 256 ? 0xFF : 0xFFFF);
    return what == dimension && (per >= kPerDay || (per == kTime && is_currency(what)));
}

// Precondition: a's dimension is the lower.
Relation relate_dimensions(const Value& a, const Value& b) {
    const Measure &x = a.measure, &y = b.measure;
    const bool same_figure = nearly(x.written, y.written);
    if (x.dimension == kBare) {
        if (same_figure) return Relation::less_exact;
        if (y.dimension == kPercent && nearly(a.amount * 100, b.amount)) return Relation::close;
        if (y.doubt == Doubt::million && nearly(a.amount, y.written * 1e6)) return Relation::close;
        return Relation::other_amount;
    }
    if (x.dimension == kTemperature && y.dimension == kDegrees) {
        return same_figure ? Relation::less_exact : Relation::other_amount;
    }
    if (x.dimension == kMass && y.dimension == kGbp && nearly(x.factor, 0.45359237) &&
        (x.doubt == Doubt::pounds || y.doubt == Doubt::pounds)) {
        return same_figure ? Relation::close : Relation::other_amount;
    }
    if (is_rate_over_time_of(y.dimension, x.dimension)) {
        const bool same = nearly(a.amount, b.amount) || (same_figure && is_currency(x.dimension));
        return same ? Relation::less_exact : Relation::other_amount;
    }
    return Relation::other_unit;
}

Relation relate_measures(const Value& a, const Value& b) {
    const Measure &x = a.measure, &y = b.measure;
    if (b.kind == Kind::ordinal || a.kind == Kind::ordinal) {
        if (x.dimension != y.dimension) return Relation::unrelated;
        return a.amount == b.amount ? Relation::less_exact : Relation::other_amount;
    }
    if (x.dimension != y.dimension) {
        return x.dimension < y.dimension ? relate_dimensions(a, b) : relate_dimensions(b, a);
    }
    if (nearly(x.written, y.written) && x.factor != y.factor) return Relation::other_unit;
    return rounds_to(a, b) ? Relation::close : Relation::other_amount;
}

bool agree(int32_t a, int32_t b) { return a == b || a == kUnsaid || b == kUnsaid; }

bool in_decade(const Moment& decade, int32_t year) {
    return decade.decade && year >= decade.year && year < decade.year + 10;
}

Relation relate_moments(const Moment& a, const Moment& b) {
    constexpr int32_t kHalfDay = 12 * 3'600'000;
    const bool both_days = a.month != kUnsaid && b.month != kUnsaid;
    const bool both_years = a.year != kUnsaid && b.year != kUnsaid;
    const bool both_times = a.millisecond != kUnsaid && b.millisecond != kUnsaid;
    if (!both_days && !both_years && !both_times) return Relation::unrelated;
    const bool years = agree(a.year, b.year) || in_decade(a, b.year) || in_decade(b, a.year);
    const bool days =
        !both_days || (a.ambiguous == b.ambiguous && a.month == b.month && agree(a.day, b.day));
    const bool times =
        agree(a.millisecond, b.millisecond) ||
        (a.either_half != b.either_half && std::abs(a.millisecond - b.millisecond) == kHalfDay);
    return years && days && times && agree(a.zone, b.zone) ? Relation::less_exact
                                                           : Relation::other_date;
}

// A bare number may be the year of a date, or the hour of a time.
Relation relate_to_moment(const Value& number, const Moment& moment) {
    const double n = number.amount;
    if (number.measure.dimension != kBare || n != std::floor(n)) return Relation::unrelated;
    if (n >= 1000 && n < 2200 && moment.year != kUnsaid) {
        const bool same = n == moment.year || in_decade(moment, static_cast<int32_t>(n));
        return same ? Relation::less_exact : Relation::other_date;
    }
    if (moment.day != kUnsaid) {
        if (n == moment.year * 1e4 + moment.month * 100 + moment.day) return Relation::close;
        if (number.kind != Kind::ordinal) return Relation::unrelated;
        return n == moment.day ? Relation::less_exact : Relation::other_date;
    }
    if (number.kind == Kind::ordinal || moment.millisecond == kUnsaid || n < 1 || n > 12) {
        return Relation::unrelated;
    }
    const bool same = std::fmod(n, 12) * 3'600'000 == moment.millisecond % (12 * 3'600'000);
    return same ? Relation::less_exact : Relation::other_date;
}

// Whether `shorter`, a version or a number, is the first parts of `version`.
bool begins(const Value& shorter, const Version& version) {
    const uint32_t parts = shorter.kind == Kind::version   ? shorter.version.parts
                           : shorter.measure.margin >= 0.5 ? 1
                                                           : 2;
    return parts < version.parts && parts <= 2 && shorter.identity == version.parents[parts - 1];
}

Relation relate_codes(const Spelling& a, const Spelling& b) {
    if (a.core == 0 || a.core != b.core) return Relation::other_code;
    const uint8_t differing = a.flags ^ b.flags;
    if ((a.flags | b.flags) & Spelling::kPhone) {
        return differing == Spelling::kCountryCode ? Relation::less_exact : Relation::other_code;
    }
    const size_t sizes[] = {strnlen(a.suffix, sizeof a.suffix), strnlen(b.suffix, sizeof b.suffix)};
    if (std::memcmp(a.suffix, b.suffix, std::min(sizes[0], sizes[1])) != 0) {
        return Relation::other_code;
    }
    if (a.prefix != b.prefix) {
        const bool dropped = (a.prefix == 0 || b.prefix == 0) && a.flags & Spelling::kLongCore;
        return dropped ? Relation::less_exact : Relation::other_code;
    }
    if (sizes[0] != sizes[1]) return Relation::less_exact;
    // A shop may leave out the hyphens of a long code.
    return differing & Spelling::kGrouped && a.flags & Spelling::kLongCore ? Relation::close
                                                                           : Relation::other_code;
}

}  // namespace

Relation relate(const Value& a, const Value& b) {
    if (a.identity == b.identity) return Relation::same;
    if (a.kind > b.kind) return relate(b, a);
    if (is_measure(b.kind)) return is_measure(a.kind) ? relate_measures(a, b) : Relation::unrelated;
    if (is_moment(b.kind)) {
        return is_moment(a.kind) ? relate_moments(a.moment, b.moment)
                                 : relate_to_moment(a, b.moment);
    }
    if (b.kind == Kind::version && (a.kind == Kind::number || a.kind == Kind::version)) {
        const bool part = begins(a, b.version) || (a.kind == b.kind && begins(b, a.version));
        return part ? Relation::less_exact : Relation::other_code;
    }
    if (b.kind == Kind::code) {
        if (a.kind == Kind::code) return relate_codes(a.spelling, b.spelling);
        if (a.kind == Kind::version) return Relation::other_code;
        // "7" and "007", "12" and "12B"
        const bool figure_first = b.spelling.core != 0 && b.spelling.prefix == 0;
        if (a.kind == Kind::number && figure_first) return Relation::other_code;
    }
    return a.kind == Kind::symbol ? Relation::other_code : Relation::unrelated;
}

}  // namespace fastsim::values
