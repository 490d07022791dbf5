// The short names of the days of the week.
#pragma once

#include "values/readers.hpp"

namespace fastsim::values {

constexpr std::string_view kShortWeekdays[] = {"mon",   "tue", "tues", "wed", "thu",
                                               "thurs", "fri", "sat",  "sun"};

// The day that the token stands for, or nothing. Precondition: it is one of kShortWeekdays.
inline std::string_view weekday_at(const Text& text, size_t token) {
    const Cursor at(text, token);
    Cursor next = at.next();
    const bool is_cued =
        among(at.earlier(), {"on", "every"}) && (!next.is_letters() || next.is("at"));
    next.skip('.');
    const auto is_short_day = [](std::string_view word) {
        return std::count(std::begin(kShortWeekdays), std::end(kShortWeekdays), word) > 0;
    };
    // "Mon-Fri", "Sat and Sun".
    const bool in_range = (next.is_any({"-", "to", "and"}) && is_short_day(next.next().lower())) ||
                          (among(at.earlier(), {"-", "to", "and"}) && is_short_day(at.earlier(2)));
    next.skip(',');
    Value date;
    const bool date_follows = !next.done() && read_moment(next, date);
    // These are words and names too.
    if (at.is_any({"mon", "wed", "sat", "sun"}) && !(is_cued || in_range || date_follows))
        return {};
    for (const std::string_view day :
         {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}) {
        if (day.substr(0, at.size()) == at.lower()) return day;
    }
    return {};
}

}  // namespace fastsim::values
