// Small words and endings that change what is claimed: a bound, "almost", a tense, a turn of a
// chat.
#include <algorithm>

#include "same/guards.hpp"

namespace fastsim::same {
namespace {

enum class Bound : uint8_t { none, upper, lower, rough };

// What the words before a value make of it.
Bound bound_of(const Passage& side, size_t value) {
    static const WordSet uppers("under below within before until till < <= ≤ max maximum"),
        lowers("over above after since beyond > >= ≥ min minimum"),
        roughs("about around approximately approx roughly circa ~"),
        smaller("less fewer lower smaller shorter younger cheaper earlier"),
        greater("more greater higher larger bigger longer older later");
    if (value == 0 || side[value].flags & (Term::kClause | Term::kSentence)) return Bound::none;
    const Term& last = side[value - 1];
    if (uppers.holds(last)) return Bound::upper;
    if (lowers.holds(last)) return Bound::lower;
    if (roughs.holds(last)) return Bound::rough;
    const values::Kind kind = side.value(value).kind;
    if (last.key == hash_word("by") && (kind == values::Kind::date || kind == values::Kind::time))
        return Bound::upper;
    if (value == 1) return Bound::none;
    if (last.key == hash_word("than")) {
        const bool is_smaller = smaller.holds(side[value - 2]);
        if (!is_smaller && !greater.holds(side[value - 2])) return Bound::none;
        const bool is_denied = value > 2 && side[value - 3].has(Entry::kNegation);
        return is_smaller != is_denied ? Bound::upper : Bound::lower;
    }
    const std::string words = side.spelling(value - 2, value);
    if (words == "upto" || words == "atmost" || words == "<=") return Bound::upper;
    return words == "atleast" || words == ">=" ? Bound::lower : Bound::none;
}

size_t count_negations(const Passage& side) {
    return std::count_if(side.terms.begin(), side.terms.end(),
                         [](const Term& term) { return term.has(Entry::kNegation); });
}

// Each of these looks for a term of `a`, and gives the size of `a` if there is none.

size_t find_lost_bound(const Passage& a, const Passage& b) {
    for (size_t i = 0; i < a.size(); ++i) {
        if (a[i].kind != Term::Kind::value || a.partners[i].match != Match::equal) continue;
        const size_t j = a.partners[i].place;
        const Bound own = bound_of(a, i);
        if (own == Bound::none || b[j].kind != Term::Kind::value) continue;
        const Bound other = bound_of(b, j);
        // Elsewhere in `b`, the same word or another may say it.
        if (other == Bound::none ? count_own_words(b) == 0 && !a.is_matched(i - 1)
                                 : other != own && count_negations(a) == count_negations(b)) {
            return i - 1;
        }
    }
    return a.size();
}

size_t find_lost_limit(const Passage& a, const Passage& b) {
    static const WordSet limits(
        "almost nearly barely hardly scarcely partly partially mostly rarely seldom sometimes "
        "again ago formerly former except allegedly");
    for (size_t i = 0; i < a.size(); ++i) {
        if (!a.is_free(i)) continue;
        const bool was_habit = a[i].key == hash_word("used") && i > 0 && i + 2 < a.size() &&
                               a[i + 1].key == hash_word("to") && a.is_matched(i - 1) &&
                               a.is_matched(i + 2);
        if ((was_habit || limits.holds(a[i])) && count_own_words(b) == 0 &&
            count_negations(a) == count_negations(b)) {
            return i;
        }
    }
    return a.size();
}

// Words that a comma, a dash or a bracket sets off from all that `b` says: ", refurbished".
size_t find_lost_aside(const Passage& a, const Passage& b) {
    for (size_t j = 0; j < b.size(); ++j) {
        if (b.partners[j].match > Match::respelt) return a.size();
    }
    const auto is_set_off = [&](size_t i) {
        return a[i].is(Term::kClause) ||
               (a[i].begin > 0 && a.text->text->normal()[a[i].begin - 1] == '(');
    };
    for (size_t i = 1; i < a.size(); ++i) {
        if (a.is_free(i) && a[i].is_content() && is_set_off(i)) return i;
    }
    return a.size();
}

// "He lived" where `b` has "He lives" or "He will live".
size_t find_lost_past(const Passage& a, const Passage& b) {
    static const WordSet past("was were had"), present("am is are has have 'm 're 've"),
        future("will 'll"), subjects("i you he she it we they there this that");
    for (size_t i = 1; i < a.size(); ++i) {
        const bool is_helper = past.holds(a[i]);
        if (!is_helper && !(a[i].has(Entry::kPast) && a[i].is_content())) continue;
        if (a.partners[i].match == Match::equal || !a.is_matched(i - 1) ||
            !(a[i - 1].is_content() || subjects.holds(a[i - 1]))) {
            continue;
        }
        size_t j = a.partners[i - 1].place + 1;
        const bool is_future = j + 1 < b.size() && future.holds(b[j]);
        if ((j += is_future) >= b.size()) continue;
        const bool is_same_verb = b[j].entry.lemma == a[i].entry.lemma;
        const bool is_now =
            is_helper ? is_future || (present.holds(b[j]) && i + 1 < a.size() && j + 1 < b.size() &&
                                      a[i + 1].key == b[j + 1].key)
                      : is_same_verb && !b[j].has(Entry::kPast) && b.spelling(j).back() != 'g';
        if (is_now && count_own_words(b) == 0) return i;
    }
    return a.size();
}

// "the variable item" where `b` has "the variable items".
size_t find_renamed(const Passage& a, const Passage& b) {
    static const WordSet labels(
        "variable function method class column field table parameter "
        "argument attribute folder directory branch module package named");
    for (size_t i = 1; i < a.size(); ++i) {
        const size_t j = a.partners[i].place;
        if (a.partners[i].match == Match::alike && j > 0 && labels.holds(a[i - 1]) &&
            a[i - 1].key == b[j - 1].key && !a[i].has(Entry::kVerb) &&
            a.spelling(i) + 's' == b.spelling(j)) {
            return i;
        }
    }
    return a.size();
}

// The "User" of "User: hello".
bool is_speaker(const Terms& text, const Term& term) {
    static const WordSet roles("user assistant system human bot ai gpt agent customer");
    if (!term.is_word()) return false;
    if (&term != text.all.data() && (&term)[-1].key == hash_word("role")) return roles.holds(term);
    const auto is_label = [&](const Term& other) {
        return other.key == term.key && text.text->normal().compare(other.end, 1, ":") == 0;
    };
    return is_label(term) &&
           (roles.holds(term) || (term.is(Term::kName) &&
                                  std::count_if(text.all.begin(), text.all.end(), is_label) > 1));
}

size_t find_lost_turn(const Passage& a, const Passage& b) {
    const auto count_turns = [](const Terms& text, Span<Term> terms) {
        return std::count_if(terms.begin(), terms.end(),
                             [&](const Term& term) { return is_speaker(text, term); });
    };
    size_t i = 0;
    while (i < a.size() && !(a.is_free(i) && is_speaker(*a.text, a[i]))) ++i;
    // A label before the first words adds no turn.
    const bool is_added = i < a.size() && &a[i] != a.text->all.data() &&
                          count_turns(*a.text, a.terms) > count_turns(*b.text, b.terms);
    return is_added ? i : a.size();
}

}  // namespace

Difference find_changed_claim(const Passage& a, const Passage& b) {
    for (const auto& [reason, find] :
         {std::pair{Reason::turn, &find_lost_turn}, std::pair{Reason::tense, &find_lost_past},
          std::pair{Reason::code, &find_renamed}, std::pair{Reason::limit, &find_lost_bound},
          std::pair{Reason::limit, &find_lost_limit}, std::pair{Reason::limit, &find_lost_aside}}) {
        if (const size_t i = find(a, b); i < a.size()) return {reason, place_of(a[i]), {}};
        if (const size_t j = find(b, a); j < b.size()) return {reason, {}, place_of(b[j])};
    }
    return {};
}

}  // namespace fastsim::same
