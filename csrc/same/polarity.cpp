// Negations and opposites. Where other words changed too, one of them may carry the negation, as in
// "isn't working" and "is broken". That is for the network to judge.
#include <algorithm>

#include "same/guards.hpp"

namespace fastsim::same {
namespace {

struct Polarity {
    std::vector<size_t> negations;
    size_t opposites = 0, first_opposite = 0, own_words = 0;
};

bool is_negation(const Passage& side, size_t i, const Passage& other) {
    if (!side[i].has(Entry::kNegation) || side[i].is(Term::kName)) return false;
    const bool ends = i + 1 == side.size() || side[i + 1].flags & (Term::kClause | Term::kSentence);
    if (i > 0 && side.spelling(i - 1, i + 1) == "ornot" &&
        (ends || (i > 1 && side.spelling(i - 2) == "whether"))) {
        return false;
    }
    if (!side.is_matched(i)) return true;
    // It may be part of a phrase that the other writes as one word, such as "nonrefundable".
    const size_t j = side.partners[i].place;
    return other[j].has(Entry::kNegation) ||
           (j + 1 < other.size() && other[j + 1].has(Entry::kNegation));
}

Polarity polarity_of(const Passage& side, const Passage& other) {
    Polarity found;
    found.own_words = count_own_words(side);
    for (size_t i = 0; i < side.size(); ++i) {
        if (is_negation(side, i, other)) found.negations.push_back(i);
        if (side.partners[i].match == Match::opposite && found.opposites++ == 0)
            found.first_opposite = i;
    }
    return found;
}

// The next term of its clause that is more than grammar, or else the size of the passage.
size_t denied_by(const Passage& side, size_t negation) {
    for (size_t i = negation + 1; i < side.size(); ++i) {
        if (side[i].flags & (Term::kClause | Term::kSentence)) break;
        if (!side[i].is_word() || side[i].is_content()) return i;
    }
    return side.size();
}

bool starts_clause(const Term& term) {
    // A negation reaches over an "or".
    return term.flags & (Term::kClause | Term::kSentence) ||
           (term.has(Entry::kConjunction) && term.key != hash_word("or"));
}

bool is_in_negative_clause(const Passage& side, const Polarity& polarity, size_t i) {
    size_t first = i, last = i + 1;
    while (first > 0 && !starts_clause(side[first])) --first;
    while (last < side.size() && !starts_clause(side[last])) ++last;
    return std::any_of(polarity.negations.begin(), polarity.negations.end(),
                       [&](size_t negation) { return negation >= first && negation < last; });
}

// A negation of `a` whose word stands in `b` too, where nothing denies it.
const Term* find_lost_negation(const Passage& a, const Polarity& own, const Passage& b,
                               const Polarity& other) {
    if (other.own_words > 0 || own.opposites > 0) return nullptr;
    const bool has_more = own.negations.size() > other.negations.size();
    for (const size_t negation : own.negations) {
        const size_t word = denied_by(a, negation);
        if (word < a.size() && !a.is_matched(word)) continue;  // "don't forget to"
        if (has_more && !a.is_matched(negation) && (own.own_words == 0 || other.negations.empty()))
            return &a[negation];
        if (word < a.size() && own.own_words == 0 &&
            !is_in_negative_clause(b, other, a.partners[word].place)) {
            return &a[negation];
        }
    }
    return nullptr;
}

bool keeps_order(const Passage& side) {
    uint32_t last = 0;
    for (size_t i = 0; i < side.size(); ++i) {
        if (side.is_free(i) || (side[i].is_word() && !side[i].is_content())) continue;
        if (side.partners[i].place < last) return false;
        last = side.partners[i].place;
    }
    return true;
}

}  // namespace

Difference find_flipped_polarity(const Passage& a, const Passage& b) {
    const Polarity left = polarity_of(a, b), right = polarity_of(b, a);
    if (const Term* lost = find_lost_negation(a, left, b, right))
        return {Reason::negation, place_of(*lost), {}};
    if (const Term* lost = find_lost_negation(b, right, a, left))
        return {Reason::negation, {}, place_of(*lost)};
    // A negation undoes an opposite, and so do changed roles: "A is above B", "B is below A".
    if (left.opposites % 2 == 1 && left.negations.size() == right.negations.size() &&
        left.own_words + right.own_words == 0 && keeps_order(a)) {
        const size_t i = left.first_opposite;
        return {Reason::opposite, place_of(a[i]), place_of(b[a.partners[i].place])};
    }
    return {};
}

}  // namespace fastsim::same
