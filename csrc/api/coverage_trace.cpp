#include "api/coverage_trace.hpp"

#include "coverage/checker.hpp"
#include "matcher/evidence.hpp"
#include "text/refusal.hpp"

namespace fastsim {
namespace {

using coverage::Partner, coverage::Prose, coverage::Verdict;

constexpr float kLeastLikeness = 0.75f;

struct Clash {
    std::string_view kind;
    std::optional<uint32_t> in_part, in_whole;
};

Clash find_clash(const Verdict& verdict, const Prose& part, const Prose& whole) {
    const auto own = part.find_negation(verdict.claim),
               other = whole.find_negation(verdict.evidence);
    if (own.has_value() != other.has_value()) return {"negation", own, other};

    const std::vector<Partner>& partners = verdict.partners;
    const auto is_alike = [&](size_t x) {
        return x >= partners.size() || partners[x].likeness >= kLeastLikeness;
    };
    const auto clash = [&](std::string_view kind, size_t x, uint32_t unit) {
        return Clash{kind, verdict.claim.first + static_cast<uint32_t>(x), unit};
    };
    for (size_t x = 0; x < partners.size(); ++x) {
        if (partners[x].evidence & matcher::kOtherValue)
            return clash("number", x, partners[x].unit);
        if (partners[x].evidence & matcher::kAntonym) return clash("antonym", x, partners[x].unit);
    }
    // One word between two that match, and another word in its place.
    for (size_t x = 0; x < partners.size(); ++x) {
        if (is_alike(x) || !is_alike(x - 1) || !is_alike(x + 1)) continue;
        const uint32_t place = x ? partners[x - 1].unit + 1 : verdict.evidence.first;
        const uint32_t next =
            x + 1 < partners.size() ? partners[x + 1].unit : verdict.evidence.last;
        if (place + 1 == next && partners.size() > 1) return clash("replacement", x, place);
    }
    for (size_t x = 0; x < partners.size(); ++x) {
        if (partners[x].is_crossed && verdict.said >= kLeastLikeness)
            return clash("role", x, partners[x].unit);
    }
    return {};
}

struct Places {
    explicit Places(Prose prose) : prose(prose), source(prose.text) {}

    SourceSpan of(std::optional<uint32_t> unit) const {
        return unit ? source.span(prose[*unit].begin, prose[*unit].end) : SourceSpan{};
    }

    Prose prose;
    SourceMap source;
};

CoveredWord::Match match_of(uint16_t evidence) {
    if (evidence & matcher::kEqual) return CoveredWord::kSame;
    return evidence & (matcher::kSameStem | matcher::kOneSlip) ? CoveredWord::kForm
                                                               : CoveredWord::kMeaning;
}

}  // namespace

void trace_coverage(Plan& plan, Texts parts, Texts wholes, std::vector<CoveredClaim>& claims,
                    std::vector<CoveredWord>& words) {
    const coverage::Checker checker(plan);
    Plan::Scratch scratch = plan.make_scratch();
    Document part, whole;
    coverage::Checker::Scratch work;
    for (uint32_t i = 0; i < parts.size(); ++i) {
        plan.analyse(parts[i], wholes[i], part, whole, scratch, plan.limits());
        const bool has_part = accept(part.status(), i, Side::left, false, plan.limits());
        if (!accept(whole.status(), i, Side::right, false, plan.limits()) || !has_part) continue;
        const Places in_part(checker.prose(part)), in_whole(checker.prose(whole));
        checker.check(part, whole, work);
        for (const Verdict& verdict : work.verdicts) {
            uint32_t unit = verdict.claim.first;
            for (const Partner& partner : verdict.partners) {
                words.push_back({static_cast<uint32_t>(claims.size()), in_part.of(unit),
                                 in_whole.of(partner.unit), in_part.prose[unit].record->weight,
                                 partner.likeness, match_of(partner.evidence)});
                ++unit;
            }
            const Clash clash = find_clash(verdict, in_part.prose, in_whole.prose);
            claims.push_back({i, verdict.weight, verdict.said, verdict.covered, "",
                              in_part.of(clash.in_part), in_whole.of(clash.in_whole)});
            clash.kind.copy(claims.back().clash_kind, sizeof CoveredClaim::clash_kind);
        }
    }
}

}  // namespace fastsim
