// Equal words that a capital, an accent, a comma or a hyphen makes into other words.
#include <algorithm>

#include "base/ascii.hpp"
#include "same/guards.hpp"

namespace fastsim::same {
namespace {

constexpr size_t kLongestAddressee = 3;  // in words

// "The password is Sunshine".
bool is_secret(const Terms& text, const Term& term) {
    static const WordSet labels("password passphrase passcode username token");
    const size_t at = &term - text.all.data();
    return (at > 0 && labels.holds(text.all[at - 1])) ||
           (at > 1 && labels.holds(text.all[at - 2]) && !text.all[at - 1].is_content());
}

// Whether the capital of `x` may make it another word than `y`: "Polish", "US".
bool has_telling_capital(const Terms& text, const Term& x, const Term& y) {
    if (!x.is(Term::kCapital) || y.is(Term::kCapital)) return false;
    const bool is_shouted = &x != text.all.data() && x.flags & (&x)[-1].flags & Term::kAllCapitals;
    if (is_shouted) return false;
    if (x.is(Term::kAllCapitals) && x.has(Entry::kAcronym) && y.has(Entry::kCommon)) return true;
    if (x.is(Term::kInitial) && !x.is(Term::kAllCapitals)) return false;
    return x.has(Entry::kCapitonym) || is_secret(text, x) ||
           (x.flags & y.flags & Term::kQuoted && x.end - x.begin > 1);
}

// "Let's eat, grandma", "Call me, Anna" and "the pupils, who failed".
bool follows_telling_comma(const Terms& text, const Term& term) {
    static const WordSet pronouns("me him her us them"), relatives("who whose");
    const size_t at = &term - text.all.data();
    if (at == 0 || !term.is(Term::kAfterComma)) return false;
    const Term& before = text.all[at - 1];
    if (relatives.holds(term)) return before.is_content();
    if (!term.is_content() || term.has(Entry::kVerb)) return false;
    if (!(before.has(Entry::kVerb) && before.is_content()) && !pronouns.holds(before)) return false;
    for (size_t i = at + 1; i < text.all.size() && !text.all[i].is(Term::kSentence); ++i) {
        if (i - at == kLongestAddressee || !text.all[i].is_content()) return false;
    }
    return true;
}

// Accents count in a short word, and a rarer word may be longer: "là" is not "la", nor "años"
// "anos".
bool has_telling_accent(const Terms& a, const Term& x, const Terms& b, const Term& y) {
    constexpr size_t kLongest = 3;  // in letters
    const std::string_view p = a.cased(x), q = b.cased(y);
    if (!x.is_word() || is_ascii(p) == is_ascii(q)) return false;
    const size_t size = std::min(p.size(), q.size());
    if ((x.flags | y.flags) & Term::kCapital) return size <= kLongest && x.has(Entry::kCommon);
    return size <= kLongest + (x.is_unknown() ? 2 : !x.has(Entry::kCommon));
}

// Whether the dotted letters `x` are another word than the plain `y`: "I.T." and "It", "a.c" and
// "ac".
bool has_telling_stops(const Terms& a, const Term& x, const Terms& b, const Term& y) {
    static const WordSet in_lower_case("eg ie aka asap ps pm ok");
    const auto is_dotted = [](std::string_view word) { return word.size() > 2 && word[1] == '.'; };
    if (!x.is_word() || !is_dotted(a.cased(x)) || is_dotted(b.cased(y)) || in_lower_case.holds(y))
        return false;
    if (!x.is(Term::kCapital) && a.cased(x).back() != '.' && !y.has(Entry::kAcronym)) return true;
    if (y.is(Term::kAllCapitals)) return false;
    if (y.entry.traits & (Entry::kFunction | Entry::kGivenName | Entry::kVerb)) return true;
    return !y.has(Entry::kAcronym) && (y.has(Entry::kOrdinary) || !x.is(Term::kCapital));
}

// "6 / 3" is not "6 or 3", though "tea/coffee" is "tea or coffee".
bool is_operator_for_word(const Passage& side, size_t i, const Term& partner) {
    static const WordSet operators("+ /"), words("and or with");
    return i > 0 && side[i].kind == Term::Kind::mark && operators.holds(side[i]) &&
           words.holds(partner) && (!side[i - 1].is_word() || side[i - 1].is(Term::kLiteral));
}

bool is_identifier_in_other_case(const Terms& a, const Term& x, const Terms& b, const Term& y) {
    const bool is_cased =
        (x.flags | y.flags) & Term::kCased || x.flags & y.flags & Term::kCasedLine;
    if (!is_cased || a.cased(x) == b.cased(y)) return false;
    return cased_letters(a.cased(x)) != cased_letters(b.cased(y));
}

}  // namespace

bool may_differ_in_form(const Terms& a, const Term& x, const Terms& b, const Term& y) {
    if (x.flags == y.flags && a.cased(x) == b.cased(y)) return false;
    return is_identifier_in_other_case(a, x, b, y) || has_telling_accent(a, x, b, y) ||
           has_telling_capital(a, x, y) || has_telling_capital(b, y, x) ||
           has_telling_stops(a, x, b, y) || has_telling_stops(b, y, a, x) ||
           x.is(Term::kAfterComma) != y.is(Term::kAfterComma);
}

// A capital tells nothing against a text that is all in lower case, or in one that shouts.
Difference find_changed_case(const Passage& a, const Passage& b) {
    Difference telling;
    bool has_other_change = false;
    for (size_t i = 0; i < a.size(); ++i) {
        if (a.partners[i].match != Match::equal) continue;
        const Term &x = a[i], &y = b[a.partners[i].place];
        const Difference here{Reason::letter_case, place_of(x), place_of(y)};
        if (is_identifier_in_other_case(*a.text, x, *b.text, y)) return here;
        if (x.is(Term::kCapital) == y.is(Term::kCapital)) continue;
        if (has_telling_capital(*a.text, x, y) || has_telling_capital(*b.text, y, x)) {
            const bool is_left = x.is(Term::kCapital);
            const Passage &with = is_left ? a : b, &without = is_left ? b : a;
            const auto is_plain = [](const Term& term) {
                return term.is_content() && !term.is(Term::kCapital);
            };
            if ((is_left ? x : y).is(Term::kName) && without[0].is(Term::kCapital) &&
                std::any_of(with.terms.begin(), with.terms.end(), is_plain)) {
                return here;
            }
            telling = here;
        } else {
            has_other_change = true;
        }
    }
    return has_other_change ? Difference{} : telling;
}

Difference find_changed_punctuation(const Passage& a, const Passage& b) {
    for (size_t i = 0; i < a.size(); ++i) {
        const size_t j = a.partners[i].place;
        if (a.partners[i].match == Match::lookalike)
            return {Reason::punctuation, place_of(a[i]), place_of(b[j])};
        if (a.partners[i].match == Match::respelt &&
            (is_operator_for_word(a, i, b[j]) || is_operator_for_word(b, j, a[i]))) {
            return {Reason::mark, place_of(a[i]), place_of(b[j])};
        }
        if (a.partners[i].match == Match::equal && has_telling_accent(*a.text, a[i], *b.text, b[j]))
            return {Reason::unreadable, place_of(a[i]), place_of(b[j])};
        if (a.partners[i].match == Match::equal &&
            (has_telling_stops(*a.text, a[i], *b.text, b[j]) ||
             has_telling_stops(*b.text, b[j], *a.text, a[i]))) {
            return {Reason::punctuation, place_of(a[i]), place_of(b[j])};
        }
        const auto is_equal = [&](size_t step) {
            return i + step < a.size() && j + step < b.size() && a[i + step].key == b[j + step].key;
        };
        if (a.is_free(i) || !is_equal(0) || !is_equal(1)) continue;
        const Term &x = a[i + 1], &y = b[j + 1];
        if (x.is(Term::kAfterComma) == y.is(Term::kAfterComma)) continue;
        const auto [with, without] =
            x.is(Term::kAfterComma) ? std::pair{&x, &y} : std::pair{&y, &x};
        if (without->flags & (Term::kClause | Term::kInitial)) continue;  // another pause
        // "Stop, now go" and "Stop now, go".
        const bool has_moved = is_equal(2) && without[1].is(Term::kAfterComma) &&
                               !(with[1].flags & (Term::kClause | Term::kInitial));
        if (has_moved || follows_telling_comma(with == &x ? *a.text : *b.text, *with))
            return {Reason::punctuation, {a[i].begin, x.end}, {b[j].begin, y.end}};
    }
    return {};
}

}  // namespace fastsim::same
