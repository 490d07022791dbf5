#include "coverage/checker.hpp"

namespace fastsim::coverage {
namespace {

// If both texts have more passages than this, comparing all their vectors would cost the most.
constexpr size_t kMostByVector = 1024;

// A text's last stop is no unit, so a claim's own must not count.
Stretch without_last_stops(const aligner::Reading& text, Stretch stretch) {
    while (stretch.size() > 1 && is_stop(text, stretch.last - 1)) --stretch.last;
    return stretch;
}

}  // namespace

void Checker::check_claim(const Document& whole, bool by_vector, CheckedClaim& work) const {
    const aligner::Weights& weights = reading_->weights;
    const aligner::Reading &claim = work.claim.reading(), &text = whole[reading_];
    const aligner::TextVector vector = claim.text_vector();
    whole[index_].choose(claim, by_vector ? &vector : nullptr, work.search, work.chosen);
    work.passages.clear();
    for (const uint32_t i : work.chosen) work.passages.push_back(whole[passages_][i]);

    const auto copy = find_verbatim(claim, text, work.passages);
    work.is_verbatim = copy.has_value();
    work.said.assign(claim.size, 1);
    work.contradicted = 0;
    if (copy) {
        const Stretch stretch{*copy, *copy + static_cast<uint32_t>(claim.size)};
        return work.evidence.assign(weights, text, {&stretch, 1});
    }

    work.finder.find(weights, claim, text, work.passages, work.comparison);
    work.evidence.assign(weights, text, work.finder.stretches());
    float unused_row[aligner::kColumns];
    work.comparison.compare(weights, claim, work.evidence.reading(), unused_row);
    work.word_measures.resize(claim.size * kWordMeasures);
    work.clash = measure(weights, work.comparison, work.finder, work.evidence,
                         work.word_measures.data(), work.claim_measures);
    for (size_t x = 0; x < claim.size; x += Regressor::kBlockRows) {
        networks_.said->predict(&work.word_measures[x * kWordMeasures],
                                std::min(claim.size - x, Regressor::kBlockRows), kWordMeasures,
                                &work.said[x]);
    }
    networks_.contradicted->predict(work.claim_measures, 1, kClaimMeasures, &work.contradicted);
    // A damaged file's NaN becomes 0.
    const auto clip = [](float& value) { value = value > 0 ? std::min(value, 1.0f) : 0; };
    std::for_each(work.said.begin(), work.said.end(), clip);
    clip(work.contradicted);
    for (size_t x = 0; x < claim.size; ++x)
        work.said[x] = std::max(work.said[x], work.word_measures[x * kWordMeasures + kIsCopied]);
    if (work.clash.displaced != aligner::kAbsent) work.said[work.clash.displaced] = 0;
}

Shares Checker::check(const Document& part, const Document& whole, CheckedClaim& work,
                      const Observer& observe) const {
    const aligner::Reading& text = part[reading_];
    const bool by_vector =
        std::min(part[passages_].size(), whole[passages_].size()) <= kMostByVector;
    // Summed alike, so that a part that is said in full gets exactly 1.
    double total = 0, said = 0, contradicted = 0;
    for (const documents::Passage& passage : part[passages_]) {
        const Stretch stretch = without_last_stops(text, passage);
        work.claim.assign(reading_->weights, text, {&stretch, 1});
        check_claim(whole, by_vector, work);
        for (size_t x = 0; x < stretch.size(); ++x) {
            const double weight = work.claim.reading().words[x].weight;
            total += weight;
            said += weight * work.said[x];
            contradicted += weight * work.said[x] * work.contradicted;
        }
        if (observe) observe(work);
    }
    return {static_cast<float>(said / total), static_cast<float>(contradicted / total)};
}

}  // namespace fastsim::coverage
