#include "same/sketch.hpp"

#include <cstdlib>
#include <limits>

#include "base/compiler.hpp"
#include "same/changes.hpp"

namespace fastsim::same {
namespace {

uint32_t person_bit(const Term& term) {
    static const WordSet persons[] = {
        WordSet("i me my mine myself"),      WordSet("you your yours yourself yourselves"),
        WordSet("he him his himself"),       WordSet("she her hers herself"),
        WordSet("we us our ours ourselves"), WordSet("they them their theirs themselves")};
    uint32_t bit = 1;
    for (const WordSet& pronouns : persons) {
        if (pronouns.holds(term)) return bit;
        bit <<= 1;
    }
    return 0;
}

}  // namespace

void sketch_terms(const Terms& terms, Sketch& sketch) {
    if (terms.all.empty() || terms.all.size() > kLongestWhole) return;
    sketch.size = static_cast<uint16_t>(terms.all.size());
    sketch.flags = Sketch::kHasTerms;
    for (const Term& term : terms.all) {
        const bool has_lemma = term.is_word() && term.entry.lemma;
        const uint64_t bit = uint64_t{1}
                             << (hash_mix(has_lemma ? term.entry.lemma : term.key, 0) & 63);
        sketch.all |= bit;
        if (term.is(Term::kMinor) || term.is(Term::kOptional)) continue;
        if (!term.is_word() || term.is(Term::kName) || term.is(Term::kLiteral)) {
            sketch.fixed |= bit;
        } else if (term.is_content()) {
            sketch.content |= bit;
        } else {
            sketch.persons |= person_bit(term);
        }
        if (term.is_unknown()) sketch.flags |= Sketch::kHasUnknownWord;
        if (term.has(Entry::kNegation)) sketch.flags |= Sketch::kNegated;
        if (term.has(Entry::kPast)) sketch.flags |= Sketch::kPast;
    }
}

// The weights are a logistic regression's, fitted to the verdicts of `same` on near pairs of
// sentences that no benchmark holds.
float log_odds(const Sketch& a, const Sketch& b, float cosine) {
    if (!(a.flags & b.flags & Sketch::kHasTerms) || share_a_key(a.keys, b.keys))
        return std::numeric_limits<float>::infinity();
    const int own_left = popcount(a.content & ~b.all), own_right = popcount(b.content & ~a.all);
    const int with_own_person = ((a.persons & ~b.persons) != 0) + ((b.persons & ~a.persons) != 0);
    const bool lacks_fixed = (a.fixed & ~b.all) | (b.fixed & ~a.all);
    const auto differ_in = [&](Sketch::Flag flag) { return ((a.flags ^ b.flags) & flag) != 0; };
    // Other words in the place of some are a rewording, and more words are an addition.
    const float reworded_share = float(own_left + own_right) / float(a.size + b.size);
    const int added = std::abs(own_left - own_right);
    constexpr float kOfPersons[] = {0, 0.6f, 2.2f};
    return 25 * cosine - 23.8f + 5.6f * reworded_share - 1.15f * added - 3.0f * lacks_fixed -
           kOfPersons[with_own_person] - 1.3f * differ_in(Sketch::kNegated) -
           0.9f * differ_in(Sketch::kPast);
}

bool is_reworded(const Sketch& a, const Sketch& b) {
    return a.flags & b.flags & Sketch::kHasTerms &&
           !((a.flags | b.flags) & Sketch::kHasUnknownWord) && !share_a_key(a.keys, b.keys);
}

}  // namespace fastsim::same
