// The short names of the days of the week.
#pragma once

#include "values/cursor.hpp"
#include "values/lexicon.hpp"

namespace fastsim::values {

constexpr std::string_view kShortWeekdays[] = {"mon",   "tue", "tues", "wed", "thu",
                                               "thurs", "fri", "sat",  "sun"};

// The day that the token stands for, or nothing. Precondition: it is one of kShortWeekdays.
inline std::string_view weekday_at(const Text& text, size_t token) {
    const Cursor at(text, token);
    Cursor next = at.next();
    next.skip('.');
    const auto is_short_day = [](std::string_view word) {
        return std::count(std::begin(kShortWeekdays), std::end(kShortWeekdays), word) > 0;
    };
    // "Mon-Fri", "Sat and Sun".
    const bool in_range = is_short_day(next.next().lower()) || is_short_day(at.earlier(2));
    next.skip(',');
    const bool date_follows = next.is_figure() || look_up(next.hash()).role == Word::Role::month;
    const bool is_cued = !at.next().is_capitalized() &&
                         among(at.earlier(), {"on", "every", "next", "last", "this", "by", "until",
                                              "till", "from", "to", "through"});
    // The others are words and names too.
    const bool is_plain = !at.is_any({"mon", "wed", "sat", "sun"});
    const bool is_title_case = at.is_capitalized() && is_lower(at.cased().back());
    if (!is_plain && !(is_title_case && (in_range || date_follows || is_cued))) return {};
    for (const std::string_view day :
         {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}) {
        if (day.substr(0, at.size()) == at.lower()) return day;
    }
    return {};
}

}  // namespace fastsim::values
