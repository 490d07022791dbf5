// Which words are names. Capitals tell only where the words around them have none.
#include "same/terms.hpp"

namespace fastsim::same {
namespace {

constexpr size_t kLongestBareName = 5;    // in words, of a line that may be nothing but a name
constexpr size_t kLongestStreetName = 3;  // in words, between its number and its type

bool is_street_type(const Term* first, const Term* term) {
    if (!term->has(Entry::kStreetType)) return false;
    for (size_t back = 1; back <= kLongestStreetName + 1 && term - back + 1 != first; ++back) {
        const Term& earlier = *(term - back);
        if (earlier.kind == Term::Kind::value) return back > 1 && !earlier.is(Term::kMinor);
        if (!earlier.is_content()) return false;
        if (back == 1 && earlier.is(Term::kName)) return true;
    }
    return false;
}

// For the terms [first, last) of one sentence or line.
void mark_line(Term* first, Term* last) {
    size_t words = 0, in_lower_case = 0, grammar_in_capitals = 0;
    for (const Term* term = first; term != last; ++term) {
        if (!term->is_word()) continue;
        ++words;
        if (term->is_content()) {
            in_lower_case += !term->is(Term::kCapital);
        } else if (term != first && term->end - term->begin > 1) {
            grammar_in_capitals += term->is(Term::kCapital);
        }
    }
    const bool capitals_tell = in_lower_case > 0;
    const bool may_be_bare_name = words <= kLongestBareName && grammar_in_capitals == 0;
    for (Term* term = first; term != last; ++term) {
        if (!term->is_word()) continue;
        const Term* next = term + 1 != last && !term[1].is(Term::kClause) ? term + 1 : nullptr;
        bool is_name = term->has(Entry::kName), may_be_name = is_street_type(first, term);
        const bool follows_given_name = term != first && !term->is(Term::kClause) &&
                                        term[-1].is(Term::kName) && term[-1].has(Entry::kGivenName);
        const bool is_given_name =
            term->has(Entry::kGivenName) && !(next && next->has(Entry::kStartsObject));
        if (term->is(Term::kAllCapitals) && capitals_tell) {
            is_name |= term->has(Entry::kAcronym) || term->is_unknown();
            may_be_name = true;
        } else if (term->is(Term::kCapital) && term != first && capitals_tell) {
            is_name |= term->is_content() || is_given_name;
        } else if (term->is(Term::kCapital)) {
            const bool leads_name = !next || (next->is(Term::kCapital) && next->is_content());
            is_name |= (is_given_name && leads_name) || (follows_given_name && term->is_content());
            // The first word has a capital anyway, and in a request it is the verb.
            may_be_name |= is_given_name || (!capitals_tell && may_be_bare_name &&
                                             (term != first || (next && leads_name)));
        }
        if (is_name) term->flags |= Term::kName;
        if (may_be_name) term->flags |= Term::kMayBeName;
    }
}

}  // namespace

void mark_names(std::vector<Term>& terms) {
    for (size_t first = 0, last = 1; first < terms.size(); ++last) {
        if (last < terms.size() && !terms[last].is(Term::kInitial)) continue;
        mark_line(terms.data() + first, terms.data() + last);
        first = last;
    }
}

}  // namespace fastsim::same
