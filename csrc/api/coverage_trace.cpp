#include "api/coverage_trace.hpp"

#include "text/refusal.hpp"

namespace fastsim {
namespace {

using coverage::CheckedClaim;

SourceSpan place_of(const SourceMap& source, const coverage::Excerpt& excerpt, size_t word) {
    if (word == aligner::kAbsent) return {};
    const aligner::Unit& unit = excerpt.reading().units[word];
    return source.span(unit.begin, unit.end);
}

CoveredClaim traced_claim(const CheckedClaim& found, uint32_t pair, const SourceMap& part,
                          const SourceMap& whole) {
    CoveredClaim claim{};
    claim.pair = pair;
    claim.is_verbatim = found.is_verbatim;
    if (found.is_verbatim) return claim;
    claim.contradicted = found.contradicted;
    std::string_view(found.clash.kind).copy(claim.clash_kind, sizeof claim.clash_kind);
    claim.clash_in_part = place_of(part, found.claim, found.clash.word);
    claim.clash_in_whole = place_of(whole, found.evidence, found.clash.evidence_word);
    std::copy_n(found.claim_measures, coverage::kClaimMeasures, claim.measures);
    return claim;
}

CoveredWord traced_word(const CheckedClaim& found, size_t x, const SourceMap& part,
                        const SourceMap& whole) {
    CoveredWord word{};
    word.place = place_of(part, found.claim, x);
    word.partner = place_of(whole, found.evidence,
                            found.is_verbatim ? x : found.comparison.sides[0].partner_of(x));
    word.weight = found.claim.reading().words[x].weight;
    word.said = found.said[x];
    if (found.is_verbatim) {
        word.measures[coverage::kSimilarity] = word.measures[coverage::kIsSame] = 1;
    } else {
        std::copy_n(&found.word_measures[x * coverage::kWordMeasures], coverage::kWordMeasures,
                    word.measures);
    }
    return word;
}

}  // namespace

void trace_coverage(Plan& plan, Texts parts, Texts wholes, std::vector<CoveredClaim>& claims,
                    std::vector<CoveredWord>& words) {
    const coverage::Checker checker(plan);
    Plan::Scratch scratch = plan.make_scratch();
    Document part, whole;
    CheckedClaim work;
    for (uint32_t i = 0; i < parts.size(); ++i) {
        plan.analyse(parts[i], wholes[i], part, whole, scratch, plan.limits());
        const bool has_part = accept(part.status(), i, Side::left, false, plan.limits());
        if (!accept(whole.status(), i, Side::right, false, plan.limits()) || !has_part) continue;
        const SourceMap in_part(part), in_whole(whole);
        checker.check(part, whole, work, [&](const CheckedClaim& found) {
            for (size_t x = 0; x < found.said.size(); ++x) {
                words.push_back(traced_word(found, x, in_part, in_whole));
                words.back().claim = static_cast<uint32_t>(claims.size());
            }
            claims.push_back(traced_claim(found, i, in_part, in_whole));
        });
    }
}

}  // namespace fastsim
