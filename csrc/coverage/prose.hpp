// A text's units with what the matcher leaves out: where its sentences and clauses start.
#pragma once

#include <optional>

#include "coverage/settings.hpp"
#include "documents/passages.hpp"
#include "matcher/reading.hpp"

namespace fastsim::coverage {

using documents::Stretch;

// By a unit's identity.
std::vector<Role> roles_in(const matcher::Lexicon& lexicon, const Settings& settings);

// A view.
struct Prose {
    const matcher::Unit& operator[](size_t unit) const { return reading.units[unit]; }
    uint32_t size() const { return static_cast<uint32_t>(reading.size()); }
    Role role(size_t unit) const {
        const bool is_listed = unit < size() && (*this)[unit].identity < roles.size();
        return is_listed ? roles[(*this)[unit].identity] : Role::none;
    }

    // These hold for the end of the text too.
    bool starts_sentence(size_t unit) const;
    bool starts_statement(size_t unit) const;  // also at a joiner or a semicolon
    bool starts_clause(size_t unit) const;     // also at a comma and the like
    // The first sentence of the stretch, or as much of one as it holds.
    Stretch first_sentence(Stretch stretch) const;
    // To the ends of its sentence, by at most `most` units at each end.
    Stretch widened(Stretch stretch, uint32_t most) const;

    bool negates(size_t unit) const;
    std::optional<uint32_t> find_negation(Stretch stretch) const;
    // The stretch, with a negation that reaches into it or that ends its clause.
    Stretch with_negation(Stretch stretch) const;

    // The marks between the unit and the one before it.
    std::string_view gap_before(size_t unit) const;

    const Text& text;
    const matcher::Reading& reading;
    Span<Role> roles;
};

}  // namespace fastsim::coverage
