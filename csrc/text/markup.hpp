// Tells Markdown and HTML from the same marks in prose or code.
#pragma once

#include "text/text.hpp"

namespace fastsim {

struct Markup {
    enum Role { kNone, kOpening, kClosing, kLoneTag };

    Role role = kNone;
    size_t next_token = 0;
};

// In lower case.
constexpr const char* kMarkupStarts[] = {"*", "_", "~", "`", "#", ">", "<", "]", "•"};

// The markup that starts at `token`. Emphasis counts only in pairs, so the star of "*args" stays a
// symbol. A tag that nothing closes, as in "what is a <div>", is what the text is about.
Markup read_markup(const Text& text, size_t token);

}  // namespace fastsim
