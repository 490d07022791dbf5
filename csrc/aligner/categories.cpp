#include "aligner/categories.hpp"

#include "aligner/relations.hpp"

namespace fastsim::aligner {
namespace {

// From the first similarity on, a mutual link fixes a place. From the second, it is to an equal.
constexpr float kMatched = 0.62f, kEqual = 0.79f;

bool is_matched(const Matches& own, size_t word) {
    return (own.linked[word] > 0) & (own.best[word] >= kMatched);
}

// `way` is -1 to go by the neighbour on the left, and 1 by that on the right.
size_t slot(const Matches& own, const Matches& other, size_t x, ptrdiff_t way) {
    // Places before a text's start wrap around, and so compare as past its end.
    const size_t neighbour = x + way;
    const bool at_edge = neighbour >= own.size();
    const size_t within = at_edge ? x : neighbour;
    const size_t beyond = way < 0 ? SIZE_MAX : other.size();
    const size_t place = (at_edge ? beyond : own.partner_of(within)) - way;
    const bool outside = place >= other.size(), matched = is_matched(own, x);
    Slot found = matched ? Slot::other_match : Slot::skipped;
    found = is_matched(other, outside ? 0 : place) ? found : Slot::unmatched;
    found = outside ? Slot::edge : found;
    found = place == own.partner_of(x) ? Slot::partner : found;
    return static_cast<size_t>(at_edge | is_matched(own, within) ? found : Slot::unknown);
}

Marker marker_after(const Reading& text, size_t word) {
    return word + 1 < text.size ? text.words[word + 1].marker : Marker::edge;
}

template <class Category>
uint16_t row(size_t first, size_t count, Category own, Category other) {
    return static_cast<uint16_t>(first + count * static_cast<size_t>(own) +
                                 static_cast<size_t>(other));
}

}  // namespace

void categorise_matches(const Lexicon& lexicon, Matches& side, const Matches& other,
                        JudgeInputs* inputs) {
    const Matches own = side;
    const Reading &a = *own.reading, &b = *other.reading;
    float inexact = 0, unmatched = 0;
    uint32_t conflicts = 0, lone_values = 0, lone_codes = 0, near_codes = 0, opposites = 0;
    for (size_t i = 0; i < own.judged_count; ++i) {
        const size_t x = own.judged[i], y = own.partner_of(x);
        const Unit& unit = a.units[x];
        const Word& word = a.words[x];
        Relation& relation = own.relation[x];
        if (relation != Relation::same) {
            relation = relate(lexicon, a, x, b, y, own.best[x]);
            const bool is_form = relation == Relation::joined ||
                                 (relation != Relation::none && relation <= Relation::spelling);
            const bool partner_is_free = other.best[y] < kEqual;
            inexact += word.share * !is_form;
            unmatched += word.weight * std::max(1 - own.best[x], 0.0f);
            opposites += relation == Relation::antonym || relation == Relation::opposed_prefix;
            if (unit.value != kAbsent) {
                const bool differs = relation >= Relation::other_amount && partner_is_free;
                const bool is_near =
                    relation >= Relation::joined && relation <= Relation::less_exact;
                conflicts += differs;
                (unit.kind == Kind::code ? lone_codes : lone_values) += !differs && !is_near;
                near_codes += unit.kind == Kind::code && is_near;
            }
        }
        uint16_t* rows = inputs[i].rows;
        rows[0] = static_cast<uint16_t>(relation);
        rows[1] = row(kKindRows, kKinds, unit.kind, b.units[y].kind);
        rows[2] = row(kSlotRows, kSlots, slot(own, other, x, -1), slot(own, other, x, 1));
        rows[3] = row(kMarkerBeforeRows, kMarkers, word.governor, b.words[y].governor);
        rows[4] = row(kMarkerAfterRows, kMarkers, marker_after(a, x), marker_after(b, y));
    }
    float* tallies = side.tallies;
    tallies[kJudgedShare] = 1 - own.settled_share;
    tallies[kInexactShare] = inexact;
    tallies[kUnmatchedWeight] = squeezed(unmatched);
    tallies[kValueConflicts] = squeezed(static_cast<float>(conflicts));
    tallies[kLoneValues] = squeezed(static_cast<float>(lone_values));
    tallies[kLoneCodes] = squeezed(static_cast<float>(lone_codes));
    tallies[kNearCodes] = squeezed(static_cast<float>(near_codes));
    tallies[kOpposites] = squeezed(static_cast<float>(opposites));
}

}  // namespace fastsim::aligner
