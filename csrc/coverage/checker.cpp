#include "coverage/checker.hpp"

#include "matcher/evidence.hpp"

namespace fastsim::coverage {
namespace {

// If both texts have more passages than this, comparing all their vectors would cost the most.
constexpr size_t kMostByVector = 1024;
constexpr uint32_t kShortestClause = 3;  // units
constexpr float kSynonymLikeness = 0.8f, kLeastScore = 3;

// A damaged file's NaN becomes 0.
float clipped(float share) { return share > 0 ? std::min(share, 1.0f) : 0; }

// Nearly the logistic function. The bits of exp() differ between maths libraries.
float chance_of(float odds) {
    float power = 1 + std::min(std::abs(odds), 20.0f) / 16;
    for (int k = 0; k < 4; ++k) power *= power;
    return clipped((odds > 0 ? power : 1) / (1 + power));
}

float likeness_of(const matcher::Link link, uint16_t evidence) {
    using namespace matcher;
    if (evidence & (kEqual | kSameStem | kCloseValue)) return 1;
    if (evidence & (kOtherValue | kAntonym)) return 0;
    if (evidence & kSibling && !(evidence & (kSynonym | kSubstitute))) return 0;
    const bool is_listed = evidence & (kSubstitute | kOneSlip | kLessExactValue);
    return std::max(coverage::likeness_of(link.cosine), is_listed ? kSynonymLikeness : 0);
}

Verdict verdict_on_copy(Stretch claim, Stretch copy, float weight) {
    Verdict verdict{claim, copy, weight, 1, 1, {}};
    for (uint32_t x = 0; x < claim.size(); ++x)
        verdict.partners.push_back(
            {std::min(copy.first + x, copy.last - 1), 1, matcher::kEqual, 0});
    return verdict;
}

// The start of `rest`, up to the next clause that is long enough. A joiner before it is left out.
Stretch first_clause(const Prose& text, Stretch rest) {
    uint32_t last = rest.first + kShortestClause;
    while (last + kShortestClause <= rest.last && !text.starts_statement(last)) ++last;
    const bool is_joined = text.role(rest.first) == Role::joiner && rest.size() > 1;
    return {rest.first + is_joined, last + kShortestClause <= rest.last ? last : rest.last};
}

}  // namespace

Checker::Checker(Plan& plan)
    : settings_(plan.resource<Settings>()),
      reading_(plan.layer<matcher::ReadingLayer>()),
      index_(plan.layer<PassageIndexLayer>()),
      roles_(roles_in(reading_->network.lexicon, settings_)) {}

// The matcher's chance that the evidence says all of the claim earns all of it. The rest of that
// chance earns a share for the words that are there.
Verdict Checker::ask(const Pair& pair, Stretch claim, Stretch evidence, bool is_denied,
                     Scratch& work) const {
    const matcher::Network& network = reading_->network;
    const matcher::Units &own = work.claim.units, &other = work.evidence.units;
    work.evidence.assign(pair.whole.reading, evidence.first, evidence.last);
    const matcher::Answers answers = work.comparison.compare(network, work.claim, work.evidence);

    Verdict verdict{claim, evidence, work.claim.sum.mass, 0, 0, {}};
    std::vector<Partner>& partners = verdict.partners;
    partners.reserve(claim.size());
    for (size_t x = 0; x < claim.size(); ++x) {
        const matcher::Link link = work.comparison.sides[0].link(x);
        const matcher::Unit &unit = own[x], &partner = other[link.partner];
        const uint16_t bits =
            is_repeated(own, x, other, link.partner)
                ? uint16_t{matcher::kEqual}
                : matcher::evidence(network.lexicon, own, unit, other, partner,
                                    matcher::spelling_likeness(*unit.record, *partner.record));
        partners.push_back(
            {evidence.first + link.partner, likeness_of(link, bits), bits, link.is_crossed});
    }
    float said = 0, elsewhere = 0, crossed = 0;
    for (size_t x = 0; x < claim.size(); ++x) {
        const float share = own[x].record->weight / verdict.weight;
        said += share * partners[x].likeness;
        if (partners[x].is_crossed) crossed += own[x].record->weight * partners[x].likeness;
        elsewhere += share * std::max(work.finder.best_anywhere(x) - partners[x].likeness, 0.f);
    }

    const bool one_negates = pair.part.find_negation(claim).has_value() !=
                             pair.whole.find_negation(evidence).has_value();
    // The matcher grows unsure where the evidence has more to say, even if it has every word.
    const float none_missing = 1 / (1 + 4 * verdict.weight * std::max(1 - said, 0.0f));

    const float crossings = crossed / (crossed + 1);

    const Weights& w = settings_.weights;
    const float odds = w.bias + w.logit * answers.covered_logits[0] + w.said * said +
                       w.none_missing * none_missing + w.crossed * crossings +
                       w.one_negates * one_negates * none_missing;
    // Texts with few like words and a low score are only on one subject: they neither agree nor
    // conflict.
    const float nearness = clipped(std::max(2 * said - 0.75f, answers.score - kLeastScore));
    const float in_full = is_denied ? 0 : nearness * chance_of(odds);
    // Words from another sentence earn nothing for a near copy, which may be spliced from the two.
    float earned = w.for_said * said + w.for_elsewhere * (1 - nearness) * elsewhere;
    // If the claim says all of the evidence, then nothing conflicts, and its other words only add.
    earned += nearness * chance_of(w.reverse_bias + 2 * answers.covered_logits[1]) *
              clipped(said - earned);
    const float kept = (1 - w.negation_loss * nearness * (is_denied || one_negates)) *
                       (1 - w.crossing_loss * none_missing * crossings);
    verdict.said = clipped(said);
    verdict.covered = clipped(in_full + (1 - in_full) * kept * earned);
    return verdict;
}

Verdict Checker::check_claim(const Pair& pair, Stretch claim, Scratch& work) const {
    work.claim.assign(pair.part.reading, claim.first, claim.last);
    pair.index.choose(work.claim, pair.by_vector, work.search, work.passages);
    const std::optional<Stretch> copy = find_copy(work.claim.units, pair.whole, work.passages);
    if (copy && pair.whole.with_negation(*copy) == *copy)
        return verdict_on_copy(claim, *copy, work.claim.sum.mass);

    const Span<Stretch> found = work.finder.find(work.claim, pair.whole, work.passages);
    if (copy) return ask(pair, claim, pair.whole.with_negation(*copy), true, work);
    Verdict best = ask(pair, claim, found[0], false, work);
    if (found.size() == 1) return best;
    Verdict second = ask(pair, claim, found[1], false, work);
    return std::move(second.covered > best.covered ? second : best);
}

// A sentence may join what several of the whole say, so its clauses are also checked one by one.
void Checker::check_sentence(const Pair& pair, Stretch sentence, Scratch& work) const {
    std::vector<Verdict>& verdicts = work.verdicts;
    const float credit = clipped(settings_.weights.for_clauses);
    Verdict as_one = check_claim(pair, sentence, work);
    const size_t first = verdicts.size();
    float weight = 0, covered = 0;
    if (as_one.covered < credit && first_clause(pair.part, sentence).last < sentence.last) {
        for (Stretch rest = sentence; rest.size(); rest.first = verdicts.back().claim.last) {
            Verdict& clause =
                verdicts.emplace_back(check_claim(pair, first_clause(pair.part, rest), work));
            clause.covered *= credit;
            weight += clause.weight, covered += clause.weight * clause.covered;
        }
    }
    if (covered > as_one.covered * weight) {
        for (size_t k = first; k < verdicts.size(); ++k)
            verdicts[k].weight *= as_one.weight / weight;
    } else {
        verdicts.resize(first);
        verdicts.push_back(std::move(as_one));
    }
}

Shares Checker::check(const Document& part, const Document& whole, Scratch& work) const {
    const documents::Passages& passages = part[index_].passages();
    const bool by_vector =
        std::min(passages.size(), whole[index_].passages().size()) <= kMostByVector;
    const Pair pair{prose(part), prose(whole), whole[index_], by_vector};
    work.verdicts.clear();
    for (Stretch rest : passages) {
        while (rest.size()) {
            const Stretch sentence = pair.part.first_sentence(rest);
            check_sentence(pair, sentence, work);
            rest.first = sentence.last;
        }
    }
    // Summed alike, so that a part that is said in full gets exactly 1.
    double total = 0, said = 0, covered = 0;
    for (const Verdict& verdict : work.verdicts) {
        const double weight = verdict.weight;
        total += weight;
        said += weight * std::max(verdict.said, verdict.covered);
        covered += weight * verdict.covered;
    }
    return {static_cast<float>(said / total), static_cast<float>((said - covered) / total)};
}

}  // namespace fastsim::coverage
