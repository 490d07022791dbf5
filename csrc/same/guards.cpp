#include "same/guards.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace fastsim::same {
namespace {

bool is_name(const Lexicon& lexicon, const Passage& a, size_t i, const Passage& b) {
    const auto is_titled = [](const Term& term) { return term.is(Term::kTitled); };
    if (a[i].is(Term::kName)) return true;
    if (!a[i].is_content()) return false;
    if (is_titled(a[i]) && std::any_of(b.terms.begin(), b.terms.end(), is_titled) &&
        (i > 0 || std::all_of(a.terms.begin(), a.terms.end(),
                              [](const Term& term) { return term.is_content(); }))) {
        return true;
    }
    // The "New" of "New York".
    const auto starts_name = [&](size_t first) {
        return first + 1 < a.size() && first < a.size() &&
               (a.is_matched(first) || a.is_matched(first + 1)) &&
               lexicon.is_two_word_name(a.spelling(first, first + 2));
    };
    return starts_name(i) || starts_name(i - 1);
}

// Why a term can't be left out or reworded, if it can't.
Reason reason_to_keep(const Lexicon& lexicon, const Passage& a, size_t i, const Passage& b) {
    const Term& term = a[i];
    switch (term.kind) {
        case Term::Kind::value: {
            const values::Kind kind = a.value(i).kind;
            return kind >= values::Kind::version ? Reason::code : Reason::value;
        }
        case Term::Kind::link:
            return Reason::link;
        case Term::Kind::mark:
            return Reason::mark;
        case Term::Kind::comment:
            return Reason::comment;
        case Term::Kind::sign:
            return Reason::sign;
        case Term::Kind::word:
            break;
    }
    if (term.is(Term::kLiteral)) return Reason::code;
    if (is_name(lexicon, a, i, b)) return Reason::name;
    if (!term.is_unknown()) return Reason::none;
    const bool looks_like_name = term.is(Term::kCapital) && is_ascii(a.text->cased(term));
    return looks_like_name ? Reason::name : Reason::unreadable;
}

bool holds(const Passage& side, const Term& term) {
    return std::any_of(side.terms.begin(), side.terms.end(),
                       [&](const Term& other) { return other.key == term.key; });
}

// A term of `a` that `b` lacks, and what `b` has in its place.
Difference find_missing(const Lexicon& lexicon, const Passage& a, const Passage& b) {
    for (size_t i = 0; i < a.size(); ++i) {
        if (a.is_matched(i)) continue;
        const Reason reason = reason_to_keep(lexicon, a, i, b);
        if (reason == Reason::none) continue;
        size_t rival = 0;
        while (rival < b.size() && (b.is_matched(rival) || b[rival].kind != a[i].kind ||
                                    reason_to_keep(lexicon, b, rival, a) == Reason::none)) {
            ++rival;
        }
        if (rival < b.size()) return {reason, place_of(a[i]), place_of(b[rival])};
        // A name that is said twice may be "it" the second time.
        if (!a[i].is(Term::kMinor) && !(a[i].is_word() && holds(b, a[i])))
            return {reason, place_of(a[i]), {}};
    }
    return {};
}

Difference find_changed_case(const Passage& a, const Passage& b) {
    for (size_t i = 0; i < a.size(); ++i) {
        if (a.partners[i].match != Match::equal) continue;
        const Term& partner = b[a.partners[i].place];
        if (differ_in_case(*a.text, a[i], *b.text, partner))
            return {Reason::letter_case, place_of(a[i]), place_of(partner)};
    }
    return {};
}

// "You paid." and "You paid?"
Difference find_question(const Passage& a, const Passage& b) {
    if (a.size() == 0 || b.size() == 0 || a[0].has(Entry::kStartsQuestion)) return {};
    const Term &x = a.terms.back(), &y = b.terms.back();
    const bool differ =
        x.is(Term::kAsked) != y.is(Term::kAsked) && (x.is(Term::kAsked) ? y : x).is(Term::kStated);
    if (!differ || !is_same_wording(a, b)) return {};
    return {Reason::question, {x.begin, x.end + 1}, {y.begin, y.end + 1}};
}

}  // namespace

bool differ_in_case(const Terms& a, const Term& x, const Terms& b, const Term& y) {
    if (!((x.flags | y.flags) & Term::kCased) || a.cased(x) == b.cased(y)) return false;
    const auto letters = [](std::string_view cased) {
        std::string kept;
        std::copy_if(cased.begin(), cased.end(), std::back_inserter(kept), is_ascii_letter);
        return kept;
    };
    return letters(a.cased(x)) != letters(b.cased(y));
}

bool is_same_wording(const Passage& a, const Passage& b) {
    const auto is_in_order = [](const Passage& side) {
        uint32_t last = 0;
        for (const Passage::Partner& partner : side.partners) {
            if (partner.match > Match::respelt || partner.place < last) return false;
            last = partner.place;
        }
        return true;
    };
    return is_in_order(a) && is_in_order(b);
}

size_t count_own_words(const Passage& side) {
    size_t count = 0;
    for (size_t i = 0; i < side.size(); ++i) count += side.is_free(i) && side[i].is_content();
    return count;
}

Difference find_difference(const Lexicon& lexicon, const Passage& a, const Passage& b) {
    if (const Difference found = find_missing(lexicon, a, b)) return found;
    if (const Difference found = find_missing(lexicon, b, a))
        return {found.reason, found.right, found.left};
    for (const auto find :
         {find_changed_case, find_flipped_polarity, find_changed_places, find_question}) {
        if (const Difference found = find(a, b)) return found;
    }
    return {};
}

}  // namespace fastsim::same
