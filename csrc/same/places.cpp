// Terms that both passages hold, but in each other's places.
#include <algorithm>

#include "same/guards.hpp"

namespace fastsim::same {
namespace {

// The place of the next term in a direction, passing over "the" and its like. It is beyond the
// passage if the clause ends first.
size_t step_from(const Passage& side, size_t i, int step) {
    for (size_t place = i + step; place < side.size(); i = place, place += step) {
        const Term& term = side[place];
        if (side[std::max(i, place)].flags & (Term::kClause | Term::kSentence)) break;
        if (term.has(Entry::kConjunction)) break;
        if (!term.has(Entry::kStartsObject) || term.is_content()) return place;
    }
    return side.size();
}

// 0 at the edge of a clause.
uint64_t neighbour(const Passage& side, size_t i, int step) {
    const size_t place = step_from(side, i, step);
    return place < side.size() ? side.shared_key(place) : 0;
}

bool is_fact(const Term& term) { return !term.is_word() || term.is_content(); }

// "Ann and Bob", "red, green or blue".
bool are_listed(const Passage& side, size_t first, size_t last) {
    if (side[first].kind != Term::Kind::word || side[first].is(Term::kLiteral)) return false;
    size_t run = 1;
    bool has_break = false;
    for (size_t i = first + 1; i <= last; ++i) {
        const bool joins = side[i].has(Entry::kConjunction);
        if (joins || side[i].is(Term::kClause)) has_break = true, run = 0;
        if (joins || side[i].has(Entry::kStartsObject)) continue;
        if (!side[i].is_content() || ++run > 1) return false;
    }
    return has_break;
}

// How much of the passage around a[i] agrees with that around b[j], going outwards until it stops.
size_t agreement(const Passage& a, size_t i, const Passage& b, size_t j, int step) {
    constexpr size_t kReach = 8;
    size_t count = 0;
    for (; count < kReach && neighbour(a, i, step) == neighbour(b, j, step); ++count) {
        if (neighbour(a, i, step) == 0) return count + 1;
        i = step_from(a, i, step), j = step_from(b, j, step);
    }
    return count;
}

// Whether a[i] and a later a[k] each stand where the other does in `b`.
bool are_swapped(const Passage& a, size_t i, size_t k, const Passage& b) {
    const size_t j = a.partners[i].place, l = a.partners[k].place;
    size_t sides = 0, crossed = 0, straight = 0, words = 0;
    for (const int step : {-1, 1}) {
        for (const auto& [own, other, rival] : {std::tuple{i, j, l}, std::tuple{k, l, j}}) {
            const size_t found = agreement(a, own, b, rival, step);
            sides += found > 0, crossed += found, straight += agreement(a, own, b, other, step);
            words += found > 0 && neighbour(a, own, step) != 0;
        }
    }
    // Another word between them may turn their roles back: "sold to" and "bought from".
    const auto is_reworded = [&](const Passage& side, size_t first, size_t last) {
        while (++first < last) {
            if (!side.is_matched(first) && (side[first].is_content() || sides < 4)) return true;
        }
        return false;
    };
    const bool are_values = !a[i].is_word() && !a[k].is_word();
    return sides >= 3 && words >= 2 && crossed > straight &&
           (are_values || !(is_reworded(a, i, k) || is_reworded(b, l, j)));
}

// A mark that both have, but each beside other words: "!a && b" and "a && !b".
Difference find_moved_mark(const Passage& a, const Passage& b) {
    for (size_t i = 0; i < a.size(); ++i) {
        if (a[i].kind < Term::Kind::mark || a.partners[i].match != Match::equal ||
            a[i].is(Term::kMinor))
            continue;
        const size_t j = a.partners[i].place;
        const auto is_changed = [&](size_t x, size_t y) {
            return x < a.size()
                       ? a.is_matched(x) && !(y < b.size() && a.shared_key(x) == b.shared_key(y))
                       : y < b.size();
        };
        // Only an operator has two sides.
        if (is_changed(i + 1, j + 1) &&
            (a[i].kind != Term::Kind::mark || is_changed(i - 1, j - 1))) {
            const Reason reason =
                a[i].kind == Term::Kind::comment ? Reason::comment : Reason::order;
            return {reason, place_of(a[i]), place_of(b[j])};
        }
    }
    return {};
}

// Where all else is equal term by term, any value in another place counts: "1, 2, 3" and "3, 1, 2".
Difference find_moved(const Passage& a, const Passage& b) {
    const auto is_exact = [](const Term& term) {
        return !term.is_word() || term.is(Term::kLiteral);
    };
    Difference first;
    for (size_t i = 0, j = 0;; ++i, ++j) {
        while (i < a.size() && !is_fact(a[i])) ++i;
        while (j < b.size() && !is_fact(b[j])) ++j;
        if (i == a.size() || j == b.size())
            return i == a.size() && j == b.size() ? first : Difference{};
        if (a[i].key == b[j].key || (a.is_matched(i) && a.partners[i].place == j)) continue;
        if (!is_exact(a[i]) || !is_exact(b[j])) return {};
        // "from 5 to 7" is "to 7 from 5".
        const bool is_marked = i > 0 && a[i - 1].is_word() && a.is_matched(i) &&
                               neighbour(a, i, -1) != neighbour(b, j, -1) &&
                               neighbour(a, i, -1) == neighbour(b, a.partners[i].place, -1);
        if (is_marked && neighbour(a, i, -1) != 0) return {};
        if (!first && neighbour(a, i, -1) == neighbour(b, j, -1))
            first = {Reason::order, place_of(a[i]), place_of(b[j])};
    }
}

}  // namespace

Difference find_changed_places(const Passage& a, const Passage& b) {
    if (const Difference moved = find_moved_mark(a, b)) return moved;
    if (const Difference moved = find_moved(a, b)) return moved;
    for (size_t i = 0; i < a.size(); ++i) {
        if (!a.is_matched(i) || !is_fact(a[i])) continue;
        for (size_t k = i + 1; k < a.size(); ++k) {
            if (a.is_matched(k) && a.partners[k].place < a.partners[i].place && is_fact(a[k]) &&
                a[k].key != a[i].key && are_swapped(a, i, k, b) && !are_listed(a, i, k)) {
                return {Reason::order, place_of(a[i]), place_of(b[a.partners[k].place])};
            }
        }
    }
    return {};
}

}  // namespace fastsim::same
