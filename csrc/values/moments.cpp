// Dates, times of day, and the two together.
#include "values/lexicon.hpp"
#include "values/numerals.hpp"
#include "values/readers.hpp"

namespace fastsim::values {
namespace {

using Role = Word::Role;

constexpr int32_t kUnsaid = Moment::kUnsaid;
constexpr int32_t kMinute = 60'000, kHour = 60 * kMinute, kDay = 24 * kHour;
constexpr Moment kNothing = {kUnsaid, kUnsaid, kUnsaid, kUnsaid, kUnsaid, false, false, false};

int days_in(int month, int year) {
    if (month != 2) return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
    return year == kUnsaid || (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)) ? 29 : 28;
}

bool is_year(int year) { return year >= 1000 && year < 2200; }
bool is_day(int year, int month, int day) {
    return month >= 1 && month <= 12 && day >= 1 && day <= days_in(month, year);
}
int with_century(int year) { return year + (year < 69 ? 2000 : 1900); }

// Up to three runs of digits with one kind of mark between them.
struct Fields {
    int value[3] = {}, size[3] = {}, count = 0;
    char mark = 0;
};

bool read_fields(Cursor& at, Fields& fields) {
    const std::string_view figure = at.lower();
    if (figure.find('.') != figure.npos) {
        fields.mark = '.';
        for (const char c : figure) {
            if (c == ',' || (c == '.' ? ++fields.count == 3 : ++fields.size[fields.count] > 4)) {
                return false;
            }
            if (c != '.') fields.value[fields.count] = fields.value[fields.count] * 10 + (c - '0');
        }
        at.advance();
        return ++fields.count == 3;
    }
    fields.mark = at.after();
    if (fields.mark != '-' && fields.mark != '/') return false;
    for (Cursor c = at; c.is_figure();) {
        if (fields.count == 3 || c.integer(1, 4) < 0) return false;
        fields.value[fields.count] = c.integer(1, 4);
        fields.size[fields.count++] = static_cast<int>(c.size());
        at = c.advance();
        if (!c.skip_joining(fields.mark)) break;
    }
    return fields.count > 1;
}

bool set_day_and_month(int first, int second, Moment& date) {
    const bool day_first = is_day(date.year, second, first);
    const bool month_first = is_day(date.year, first, second);
    date.month = month_first ? first : second, date.day = month_first ? second : first;
    date.ambiguous = day_first && month_first && first != second;
    return day_first || month_first;
}

// "2025-06", "06/2025", "04/09".
bool set_two_fields(const Cursor& start, const Fields& fields, Moment& date) {
    const int first = fields.value[0], second = fields.value[1];
    if (fields.size[0] == 4) {
        date.year = first, date.month = second;
        // "2010-11" is a season.
        return fields.size[1] == 2 && is_year(first) && is_day(first, second, 1) &&
               second != (first + 1) % 100;
    }
    if (fields.mark != '/' || fields.size[0] > 2) return false;
    if (fields.size[1] == 4) {
        date.year = second, date.month = first;
        return second >= 1900 && is_year(second) && is_day(second, first, 1);
    }
    // Without a sign of a date, "3/4" is a fraction and "24/7" a code.
    const bool padded = fields.size[0] == 2 && fields.size[1] == 2;
    const bool cued = among(start.earlier(), {"on", "until", "due", "since", "dated"}) &&
                      !Cursor(start.text(), start.token() + 3).is("of");
    return (padded || cued) && fields.size[1] <= 2 && set_day_and_month(first, second, date);
}

bool read_numeric_date(Cursor& at, Moment& date) {
    const Cursor start = at;
    Fields fields;
    if (!read_fields(at, fields)) return false;
    if (fields.count == 2) return set_two_fields(start, fields, date);
    const auto [first, second, third] = fields.value;
    if (fields.size[1] > 2) return false;
    if (fields.size[0] == 4) {
        date.year = first, date.month = second, date.day = third;
        return fields.size[2] <= 2 && is_year(first) && is_day(first, second, third);
    }
    // "3.10.12" is a version.
    const bool short_year =
        fields.size[2] == 2 &&
        (fields.mark == '/' || (fields.size[0] == 2 && fields.size[1] == 2 &&
                                (fields.mark == '-' || first < 10 || second < 10)));
    date.year = short_year ? with_century(third) : third;
    return fields.size[0] <= 2 && is_year(date.year) && set_day_and_month(first, second, date);
}

// "1", "1st" or "first"; 0 if there is none.
int read_day(Cursor& at, bool& ordinal) {
    Cursor c = at;
    int day = c.integer(1, 2);
    if (day > 0) {
        ordinal = skip_ordinal_suffix(c.advance());
    } else if (const auto words = read_small_words(c); words && words->ordinal) {
        day = static_cast<int>(words->value), ordinal = true;
    }
    if (day < 1 || day > 31) return 0;
    at = c;
    return day;
}

int read_month(Cursor& at) {
    const Word& word = look_up(at.hash());
    if (word.role != Role::month) return 0;
    const bool shortened = at.size() < month_name(static_cast<int>(word.value)).size();
    at.advance();
    if (shortened && at.touches('.') && at.next().is_figure()) at.advance();
    return static_cast<int>(word.value);
}

bool skip_date_mark(Cursor& at) { return at.skip_joining('-') || at.skip_joining('/'); }

void add_year(Cursor& at, Moment& date) {
    Cursor c = at;
    const bool joined = skip_date_mark(c);
    if (!joined && !c.skip(',')) c.skip("of");
    int year = c.integer(4, 4);
    if (joined && at.before() > '9' && date.day != kUnsaid && c.integer(2, 2) >= 0) {
        year = with_century(c.integer(2, 2));
    }
    if (is_year(year)) date.year = year, at = c.next();
}

// "1 June 2025", "the 1st of June", "June 1st, 2025", "01-Jun-25", "June 2025".
bool read_worded_date(Cursor& at, Moment& date) {
    bool ordinal = false;
    int day = read_day(at, ordinal);
    if (day && !skip_date_mark(at) && !at.skip("of") && at.touches('.') && at.after() != ' ') {
        at.advance();
    }
    const Cursor name = at;
    date.month = read_month(at);
    if (!date.month) return false;
    if (!day) {
        Cursor c = at;
        if (!skip_date_mark(c)) c.skip("the");
        const bool figure = c.is_figure();
        day = read_day(c, ordinal);
        // Neither "in June 5% left" nor "June first saw it" has a day.
        if (c.touches('%') || c.touches(':') || (!figure && !at.is("the") && c.is_letters())) {
            day = 0;
        }
        if (day) at = c;
    }
    if (day) date.day = day;
    add_year(at, date);
    if (date.year == kUnsaid) {
        const bool verb = name.is_any({"may", "march"}) && !name.is_capitalized();
        if (!day || (verb && at.is_letters() && !at.is_any({"at", "and", "to", "in"})))
            return false;
    }
    return !day || is_day(date.year, date.month, day);
}

// "1990s", "1990's".
bool read_decade(Cursor& at, Moment& date) {
    const int year = at.integer(4, 4);
    if (!is_year(year) || year % 10 != 0) return false;
    at.advance().skip_joining('\'');
    date.year = year, date.decade = true;
    return at.touches() && (at.skip('s') || at.skip("'s"));
}

template <class Reader>
bool attempt(Reader reader, Cursor& at, Moment& moment) {
    Cursor c = at;
    Moment read = moment;
    if (!reader(c, read)) return false;
    at = c, moment = read;
    return true;
}

bool read_date(Cursor& at, Moment& date) {
    return (at.is_figure() && attempt(read_numeric_date, at, date)) ||
           attempt(read_worded_date, at, date);
}

enum class Half { unsaid, morning, afternoon, night };

Half read_half(Cursor& at) {
    Cursor c = at;
    Half half = c.lower().substr(0, 1) == "p" ? Half::afternoon : Half::morning;
    if (c.is("am") || c.is("pm")) {
        c.advance();
    } else if (c.skip('a') || c.skip('p')) {
        if (!c.skip_joining('.') || !c.skip('m')) return Half::unsaid;
        c.skip('.');
    } else if (c.is("at") && c.next().is("night")) {
        half = Half::night;
        c.advance().advance();
    } else if (c.skip("in") && c.skip("the") && c.is_any({"morning", "afternoon", "evening"})) {
        half = c.is("morning") ? Half::morning : Half::afternoon;
        c.advance();
    } else {
        return Half::unsaid;
    }
    at = c;
    return half;
}

// "+02:00", "-0500", "+2".
bool read_offset(Cursor& at, bool named, int32_t& minutes) {
    if (!at.is('+') && !at.is('-')) return false;
    Cursor c = at.next();
    int offset = c.integer(4, 4);
    if (offset < 0) {
        offset = c.integer(named ? 1 : 2, 2) * 100;
        Cursor rest = c.next();
        if (rest.skip_joining(':') && rest.integer(2, 2) >= 0) {
            // "10:00:00-11:00:00" is a range.
            if (rest.after() == ':') return false;
            offset += rest.integer(2, 2), c = rest;
        }
    }
    if (!c.touches() || offset < 0 || offset > 1400) return false;
    minutes = (offset / 100 * 60 + offset % 100) * (at.is('-') ? -1 : 1);
    at = c.next();
    return true;
}

void add_zone(Cursor& at, bool has_seconds, Moment& time) {
    const Word& word = look_up(at.hash());
    if (at.touches('z')) {
        time.zone = 0, at.advance();
    } else if (word.role == Role::zone && (at.is_capitalized() || !at.is("ist"))) {
        time.zone = static_cast<int32_t>(word.value), at.advance();
        if (time.zone == 0 && at.touches()) read_offset(at, true, time.zone);
    } else if (has_seconds || at.touches('+')) {
        read_offset(at, false, time.zone);
    }
}

// A time as it is written, before "am" or "pm".
struct Dial {
    int hour = -1, millisecond = 0;
    bool certain = false;  // it is a time even with nothing after it
    bool has_seconds = false, padded = false;
};

// "30" or "30.125"; -1 for any other piece.
int parse_seconds(std::string_view figure) {
    if (figure.size() < 2 || figure[0] > '5' || !is_digit(figure[0]) || !is_digit(figure[1]) ||
        (figure.size() > 2 && is_digit(figure[2]))) {
        return -1;
    }
    int milliseconds = (figure[0] - '0') * 10000 + (figure[1] - '0') * 1000;
    for (size_t i = 3, place = 100; i < figure.size(); ++i, place /= 10) {
        // A finer time is left to be read as a code, which keeps all of its digits.
        if (!is_digit(figure[i]) || (place == 0 && figure[i] != '0')) return -1;
        milliseconds += static_cast<int>(place) * (figure[i] - '0');
    }
    return milliseconds;
}

// "3", "3.30", "15:30", "15:30:05.250".
bool read_dial_figures(Cursor& at, Dial& dial) {
    const std::string_view figure = at.lower();
    dial.padded = figure[0] == '0';
    const size_t stop = figure.find('.');
    if (stop != figure.npos) {
        const int minutes = parse_seconds(figure.substr(stop + 1));
        if (stop > 2 || figure.size() != stop + 3 || minutes < 0) return false;
        dial.hour = (stop == 2 ? (figure[0] - '0') * 10 : 0) + figure[stop - 1] - '0';
        dial.millisecond = minutes * 60;
        at.advance();
        return true;
    }
    dial.hour = at.integer(1, 2);
    if (!at.advance().touches(':') || !is_digit(at.after())) return true;
    const int minutes = at.advance().integer(2, 2);
    if (minutes < 0 || minutes > 59) return false;
    dial.millisecond = minutes * kMinute, dial.certain = true;
    if (!at.advance().touches(':') || !is_digit(at.after())) return true;
    const int seconds = parse_seconds(at.advance().lower());
    dial.millisecond += seconds, dial.has_seconds = true;
    return seconds >= 0 && !(at.advance().touches(':') && is_digit(at.after()));
}

int read_small_number(Cursor& at) {
    if (const int figure = at.integer(1, 2); figure >= 0) return at.advance(), figure;
    Cursor c = at;
    const auto words = read_small_words(c);
    if (!words || words->ordinal) return -1;
    at = c;
    return static_cast<int>(words->value);
}

// "three", "three thirty", "half past three", "a quarter to four".
bool read_dial_words(Cursor& at, Dial& dial) {
    if (at.is('a') && at.next().is("quarter")) at.advance();
    const int part = at.skip("half") ? 30 : at.skip("quarter") ? 15 : 0;
    const int first = part ? part : read_small_number(at);
    if (first < 0 || first > 59) return false;
    const bool to = part == 15 && at.skip("to");
    if (to || at.skip("past")) {
        dial.hour = read_small_number(at);
        if (dial.hour < 1 || dial.hour > 12) return false;
        dial.millisecond = (to ? -first : first) * kMinute, dial.certain = true;
        return true;
    }
    dial.hour = first;
    const int minutes = at.is_letters() ? read_small_number(at) : -1;
    if (minutes >= 0) dial.millisecond = minutes * kMinute;
    return !part && (minutes < 0 || (minutes >= 10 && minutes < 60));
}

// The 3 of "3-5 pm" is in the afternoon, but not the 9 of "9-5 pm".
Half half_of_upper_end(Cursor at, const Dial& lower) {
    Dial upper;
    if (!at.skip('-') && !at.skip("to")) return Half::unsaid;
    if (!at.is_figure() || !read_dial_figures(at, upper) || upper.hour < 1) return Half::unsaid;
    const Half half = at.is("at") ? Half::unsaid : read_half(at);
    if (half == Half::unsaid || lower.hour % 12 <= upper.hour % 12) return half;
    return half == Half::morning ? Half::afternoon : Half::morning;
}

bool read_time(Cursor& at, Moment& time) {
    Dial dial;
    if (!at.is_any({"noon", "midday", "midnight"}) &&
        !(at.is_figure() ? read_dial_figures(at, dial) : read_dial_words(at, dial))) {
        return false;
    }
    Half half = Half::unsaid;
    if (at.is_any({"noon", "midday", "midnight"}) &&
        (dial.hour == 12 || (dial.hour < 0 && !has_digit(at.earlier())))) {
        dial.hour = 12, half = at.is("midnight") ? Half::morning : Half::afternoon;
        at.advance();
    }
    if (dial.hour < 0 || dial.hour * kHour / 2 + dial.millisecond / 2 > kDay / 2) return false;
    if (at.skip("o'clock") || at.skip("oclock")) dial.certain = true;
    const bool twelve_hour = dial.hour >= 1 && dial.hour <= 12;
    // "5 in the morning" is a time only after "at": there may be five of anything.
    if (half == Half::unsaid &&
        (dial.certain || !at.is_any({"in", "at"}) || at.earlier(2) == "at")) {
        half = read_half(at);
    }
    if (half == Half::night) half = dial.hour % 12 < 6 ? Half::morning : Half::afternoon;
    if (half == Half::unsaid && twelve_hour) half = half_of_upper_end(at, dial);
    if (!dial.certain && (half == Half::unsaid || !twelve_hour)) return false;
    if (half != Half::unsaid && twelve_hour) {
        dial.hour = dial.hour % 12 + (half == Half::afternoon ? 12 : 0);
    }
    time.millisecond = (dial.hour * kHour + dial.millisecond + kDay) % kDay;
    time.either_half = half == Half::unsaid && twelve_hour && !dial.padded && !dial.has_seconds;
    add_zone(at, dial.has_seconds, time);
    return true;
}

bool read_time_after_date(Cursor& at, Moment& moment) {
    if (at.touches('t') || at.touches(':')) {
        at.advance();
    } else {
        at.skip(',');
        at.skip("at");
    }
    return read_time(at, moment) && at.starts_token();
}

bool read_date_after_time(Cursor& at, Moment& moment) {
    at.skip(',');
    if (at.skip("on")) at.skip("the");
    return read_date(at, moment) && moment.day != kUnsaid && at.starts_token();
}

// The same instant in UTC, where enough is said to know it.
Moment in_utc(Moment moment) {
    if (moment.zone == kUnsaid || moment.ambiguous) return moment;
    const int32_t shifted = moment.millisecond - moment.zone * kMinute;
    moment.millisecond = (shifted + kDay) % kDay, moment.zone = 0;
    if (moment.day == kUnsaid || shifted == moment.millisecond) return moment;
    const int step = shifted < 0 ? -1 : 1;
    moment.day += step;
    if (is_day(moment.year, moment.month, moment.day)) return moment;
    moment.month += step;
    if (moment.month < 1 || moment.month > 12) {
        moment.month -= 12 * step;
        if (moment.year != kUnsaid) moment.year += step;
    }
    moment.day = step > 0 ? 1 : days_in(moment.month, moment.year);
    return moment;
}

}  // namespace

bool read_moment(Cursor at, Value& out) {
    Moment moment = kNothing;
    // Only Europe writes stops, so an ambiguous 04.09.2025 need not be 04/09/2025.
    const bool stops = at.lower().find('.') != std::string_view::npos;
    if (read_date(at, moment)) {
        if (moment.day != kUnsaid) attempt(read_time_after_date, at, moment);
    } else if (attempt(read_time, at, moment)) {
        attempt(read_date_after_time, at, moment);
    } else if (!attempt(read_decade, at, moment)) {
        return false;
    }
    out.moment = moment;
    const Moment utc = in_utc(moment);
    uint64_t identity = kMomentSeed;
    for (const int32_t field : {utc.year, utc.month, utc.day, utc.millisecond, utc.zone,
                                utc.ambiguous ? 2 + stops : int32_t{utc.decade}}) {
        identity = hash_mix(identity, static_cast<uint32_t>(field));
    }
    const bool dated = utc.year != kUnsaid || utc.month != kUnsaid;
    out.like[0] = !dated          ? "o'clock"
                  : utc.decade    ? "decade"
                  : utc.ambiguous ? "date"
                                  : month_name(utc.month);
    if (utc.millisecond != kUnsaid) out.like[1] = utc.millisecond < kDay / 2 ? "morning" : "pm";
    return finish(at, dated ? Kind::date : Kind::time, identity, out);
}

}  // namespace fastsim::values
