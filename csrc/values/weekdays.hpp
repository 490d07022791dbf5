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
        !next.is_capitalized() &&
        (among(at.earlier(), {"on", "every", "next", "last", "this", "until", "till"}) ||
         (!at.is("sun") && among(at.earlier(), {"by", "from", "to"})));
    next.skip('.');
    const auto is_short_day = [](std::string_view word) {
        return std::count(std::begin(kShortWeekdays), std::end(kShortWeekdays), word) > 0;
    };
    const auto is_link = [](std::string_view word) {
        return among(word, {"-", "/", ",", "&", "to", "and", "or", "through"});
    };
    const bool in_range = (is_link(next.lower()) && is_short_day(next.next().lower())) ||
                          (is_link(at.earlier()) && is_short_day(at.earlier(2)));
    next.skip(',');
    Value date;
    const bool is_day = in_range || (at.is_capitalized() && at.earlier() != "the" &&
                                     (is_cued || (!next.done() && read_moment(next, date))));
    // These are words and names too.
    if (at.is_any({"mon", "wed", "sat", "sun"}) && !is_day) return {};
    for (const std::string_view day :
         {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}) {
        if (day.substr(0, at.size()) == at.lower()) return day;
    }
    return {};
}

}  // namespace fastsim::values
