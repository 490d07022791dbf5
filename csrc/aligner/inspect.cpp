#include "aligner/inspect.hpp"

#include "simd/dot.hpp"
#include "text/refusal.hpp"

namespace fastsim::aligner {
namespace {

TracedWord::Source source_of(const Weights& weights, const Matches& own, const Matches& other,
                             size_t x) {
    const size_t y = own.partner_of(x);
    const Unit &unit = own.reading->units[x], &partner = other.reading->units[y];
    if (unit.identity == partner.identity) {
        return unit.flags & Unit::kNumber ? TracedWord::kSameNumber : TracedWord::kSameWord;
    }
    int32_t dot;
    simd::dot_matrix(&own.reading->vectors[x], 1, &other.reading->vectors[y], 1, weights.dimensions,
                     &dot);
    if (own.best[x] > dot / (weights.vector_length * weights.vector_length) + 1e-4f)
        return TracedWord::kSpelling;
    return unit.record == kAnyWord || partner.record == kAnyWord ? TracedWord::kWordParts
                                                                 : TracedWord::kVector;
}

}  // namespace

std::vector<TracedWord> Inspector::trace(std::string_view left, std::string_view right) const {
    Plan::Scratch scratch = plan_.make_scratch();
    Document texts[2];
    const bool has_left = accept(plan_.analyse(left, texts[0], scratch), 0, Side::left);
    if (!accept(plan_.analyse(right, texts[1], scratch), 0, Side::right) || !has_left) return {};
    Comparison work;
    float row[kColumns];
    work.compare(reading_->weights, texts[0][reading_], texts[1][reading_], row);

    std::vector<TracedWord> words;
    for (uint32_t s : {0, 1}) {
        const Matches& own = work.sides[s];
        const SourceMap source(texts[s]);
        for (size_t x = 0; x < own.size(); ++x) {
            const Unit& unit = own.reading->units[x];
            const SourceSpan span = source.span(unit.begin, unit.end);
            TracedWord word{s,
                            span.begin,
                            span.end,
                            static_cast<uint32_t>(own.partner_of(x)),
                            source_of(reading_->weights, own, work.sides[!s], x),
                            own.best[x],
                            own.reading->words[x].share,
                            {}};
            for (size_t k = 0; k < std::size(kConflicts); ++k) {
                word.conflicts[k] = own.verdicts[x * kJudgeOutputs + kPooled + k] * kVerdictScale;
            }
            words.push_back(word);
        }
    }
    return words;
}

}  // namespace fastsim::aligner
