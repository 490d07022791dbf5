#include "aligner/categories.hpp"

#include "aligner/relations.hpp"

namespace fastsim::aligner {
namespace {

// From the first similarity on, a mutual link fixes a place. From the second, it is to an equal.
constexpr float kMatched = 0.62f, kEqual = 0.79f;

// What a place in a text holds. An unmatched neighbour leads to places before the text's start.
enum Standing : int32_t { kFree, kTaken, kPastEdge, kNoAnchor };
constexpr int32_t kUnanchored = -3;

// `way` is -1 to go by the neighbour on the left, and 1 by that on the right.
size_t slot(const Matches& own, const Matches& other, ptrdiff_t x, int32_t partner, int32_t way) {
    // Tables, since branches would be mispredicted.
    static constexpr Slot kSlotOf[][2] = {{Slot::unmatched, Slot::unmatched},
                                          {Slot::skipped, Slot::other_match},
                                          {Slot::edge, Slot::edge},
                                          {Slot::unknown, Slot::unknown},
                                          {Slot::partner, Slot::partner}};
    const int32_t place = own.anchor[x + way] - way;
    const int32_t is_partner = place == partner;
    return static_cast<size_t>(
        kSlotOf[(other.standing[place] & (is_partner - 1)) | is_partner << 2][own.standing[x]]);
}

template <class Category>
uint16_t row(size_t first, size_t count, Category own, Category other) {
    return static_cast<uint16_t>(first + count * static_cast<size_t>(own) +
                                 static_cast<size_t>(other));
}

}  // namespace

void anchor_matches(const Matches& side, size_t other_size) {
    const Matches own = side;
    const size_t size = own.size();
    for (size_t x = 0; x < size; ++x) {
        const int32_t is_taken = (own.linked[x] > 0) & (own.best[x] >= kMatched);
        const int32_t partner = static_cast<int32_t>(own.partner[x]);
        own.anchor[x] = kUnanchored + ((partner - kUnanchored) & -is_taken);
        own.standing[x] = is_taken;
    }
    own.anchor[-1] = -1, own.anchor[size] = static_cast<int32_t>(other_size);
    own.standing[-1] = own.standing[size] = kPastEdge;
    own.standing[kUnanchored - 1] = own.standing[kUnanchored + 1] = kNoAnchor;
}

void categorise_matches(const Lexicon& lexicon, Matches& side, const Matches& other,
                        JudgeInputs* inputs) {
    const Matches own = side;
    const Reading &a = *own.reading, &b = *other.reading;
    float inexact = 0, unmatched = 0;
    // Most words have no relation to find. The others are listed, and their look-ups overlap.
    uint32_t* related = own.related;
    size_t related_count = 0;
    for (size_t i = 0; i < own.judged_count; ++i) {
        const size_t x = own.judged[i], y = own.partner_of(x);
        const Unit& unit = a.units[x];
        const Word& word = a.words[x];
        const bool differs = own.relation[x] != Relation::same;
        const bool may_relate =
            differs & ((own.best[x] >= kLeastRelated) | (unit.value != kAbsent));
        related[related_count] = static_cast<uint32_t>(i);
        related_count += may_relate;
        inexact += word.share * static_cast<float>(differs & !may_relate);
        unmatched += word.weight * std::max(1 - own.best[x], 0.0f) * static_cast<float>(differs);

        const auto partner = static_cast<int32_t>(y);
        uint16_t* rows = inputs[i].rows;
        rows[0] = static_cast<uint16_t>(own.relation[x]);
        rows[1] = row(kKindRows, kKinds, unit.kind, b.units[y].kind);
        rows[2] = row(kSlotRows, kSlots, slot(own, other, x, partner, -1),
                      slot(own, other, x, partner, 1));
        rows[3] = row(kMarkerBeforeRows, kMarkers, word.governor, b.words[y].governor);
        rows[4] = row(kMarkerAfterRows, kMarkers, word.next_marker, b.words[y].next_marker);
    }
    for (const uint32_t i : Span(related, related_count)) {
        const size_t x = own.judged[i];
        lexicon.prefetch_relation(a.words[x].lemma, b.words[own.partner_of(x)].lemma);
    }
    uint32_t conflicts = 0, lone_values = 0, lone_codes = 0, near_codes = 0, opposites = 0;
    for (const uint32_t i : Span(related, related_count)) {
        const size_t x = own.judged[i], y = own.partner_of(x);
        const Unit& unit = a.units[x];
        const Relation relation = own.relation[x] = relate(lexicon, a, x, b, y, own.best[x]);
        inputs[i].rows[0] = static_cast<uint16_t>(relation);
        if (relation == Relation::close && unit.value == kAbsent && is_denied(a, x) && i > 0 &&
            own.judged[i - 1] + 1 == x) {
            inputs[i - 1].rows[0] = static_cast<uint16_t>(Relation::less_exact);  // the "not"
        }
        const bool is_form = (relation == Relation::joined) |
                             ((relation != Relation::none) & (relation <= Relation::spelling));
        inexact += a.words[x].share * static_cast<float>(!is_form);
        opposites += (relation == Relation::antonym) | (relation == Relation::opposed_prefix);
        if (unit.value == kAbsent) continue;
        const bool differs = relation >= Relation::other_amount && other.best[y] < kEqual;
        const bool is_near = relation >= Relation::joined && relation <= Relation::less_exact;
        conflicts += differs;
        (unit.kind == Kind::code ? lone_codes : lone_values) += !differs && !is_near;
        near_codes += unit.kind == Kind::code && is_near;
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
