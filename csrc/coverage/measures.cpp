#include "coverage/measures.hpp"

#include <cstdlib>

#include "aligner/relations.hpp"

namespace fastsim::coverage {
namespace {

using namespace aligner;

constexpr float kMatched = 0.62f, kEqual = 0.79f;  // similarities
constexpr float kLeastLogit = -6, kMostLogit = 4;

bool is_value(const Matches& side, size_t word) {
    return side.reading->units[word].flags & Unit::kNumber;
}
bool is_name(const Matches& side, size_t word) {
    return side.reading->units[word].flags & Unit::kName;
}
uint32_t letters(const Matches& side, size_t word) {
    return side.reading->units[word].end - side.reading->units[word].begin;
}
float importance(const Matches& side, size_t word) {
    return squeezed(side.reading->words[word].weight);
}

// The first negation that a matched word follows in its clause, or that ends the text.
uint32_t find_negation(const Matches& side) {
    for (uint32_t x = 0; x < side.size(); ++x) {
        if (!negates(*side.reading, x)) continue;
        if (x + 1 == side.size()) return x;
        for (size_t k = x + 1; k < side.size() && k <= x + kNegationReach; ++k) {
            if (ends_clause(*side.reading, k)) break;
            if (side.best[k] >= kMatched) return x;
        }
    }
    return kAbsent;
}

class Measurer {
  public:
    Measurer(const Weights& weights, const Comparison& work, const EvidenceFinder& finder,
             const Excerpt& evidence, float* claim)
        : own_(work.sides[0]),
          other_(work.sides[1]),
          finder_(finder),
          evidence_(evidence),
          claim_(claim),
          gist_(cosine(own_.reading->text_vector(), other_.reading->text_vector(),
                       weights.dimensions)) {}

    Clash run(float* words) {
        std::fill_n(claim_, kClaimMeasures, 0.0f);
        measure_shares();
        for (uint32_t x = 0; x < own_.size(); ++x) {
            note_displaced_value(x);
            measure_word(x, words + x * kWordMeasures);
            note_rival(x);
            note_replacement(x);
        }
        note_negations();
        note_detectors(own_, claim_ + kOwnDetectors);
        note_detectors(other_, claim_ + kEvidenceDetectors);
        clash_.displaced = static_cast<uint32_t>(displaced_);
        return clash_;
    }

  private:
    bool is_in(Stretch stretch, size_t y) const {
        return evidence_.origin(y) - stretch.first < stretch.size();
    }
    bool is_in_main(size_t y) const { return is_in(finder_.main_stretch(), y); }
    Relation relation(size_t x) const {
        const bool same =
            own_.reading->units[x].identity == other_.reading->units[own_.partner_of(x)].identity;
        return same ? Relation::same : own_.relation[x];
    }

    void suspect(const char* kind, size_t x, size_t y, float strength) {
        if (strength > clash_.strength)
            clash_ = {kind, static_cast<uint32_t>(x), static_cast<uint32_t>(y), strength};
    }

    // Whether the word and the one before it are matched, and by neighbours.
    bool follows(size_t x) const {
        return std::min(own_.best[x - 1], own_.best[x]) >= kMatched &&
               std::min(own_.after[x - 1], own_.before[x]) >= kMatched;
    }

    bool is_copied(size_t x) const {
        const size_t y = own_.partner_of(x);
        const auto is_same = [&](size_t own,
                                 size_t other) {  // `other` wraps around before the start
            return other < other_.size() && is_in_main(other) &&
                   own_.reading->units[own].identity == other_.reading->units[other].identity;
        };
        return is_same(x, y) && (x == 0 || is_same(x - 1, y - 1)) &&
               (x + 1 == own_.size() || is_same(x + 1, y + 1));
    }

    void measure_shares() {
        for (size_t x = 0; x < own_.size(); ++x) {
            const float share = own_.reading->words[x].share, best = std::max(own_.best[x], 0.0f);
            claim_[kMatchedShare] += share * best * best;
            claim_[kClaimMainShare] += share * best * best * is_in_main(own_.partner_of(x));
            claim_[kCrossed] += share * best * own_.crossed[x];
            nearby_share_ += share * finder_.best_nearby(x) * finder_.best_nearby(x);
            run_share_ += share * (0.5f * (x == 0 || follows(x)) +
                                   0.5f * (x + 1 == own_.size() || follows(x + 1)));
        }
        claim_[kClaimShortness] = 2.0f / (1 + own_.size());
        for (size_t y = 0; y < other_.size(); ++y) {
            const float best = std::max(other_.best[y], 0.0f);
            density_ += other_.reading->words[y].share * best * best;
        }
    }

    float gap(size_t x) const {
        constexpr int kFar = 12;
        const auto place = [&](size_t word) {
            return static_cast<int>(evidence_.origin(own_.partner_of(word)));
        };
        int least = own_.size() > 1 ? kFar : 1;
        for (size_t k = 0; k < own_.size(); ++k) {
            const int distance = std::abs(place(k) - place(x));
            if (distance > 0 && own_.best[k] >= kMatched) least = std::min(least, distance);
        }
        return static_cast<float>(least - 1) / kFar;
    }

    void measure_word(size_t x, float* out) const {
        const size_t y = own_.partner_of(x);
        const Relation kind = x == displaced_ ? Relation::other_amount : relation(x);
        out[kSimilarity] = x == displaced_ ? similarity_of_values(kind, 0) : own_.best[x];
        out[kIsSame] = kind == Relation::same;
        out[kIsForm] =
            kind == Relation::inflection || kind == Relation::spelling || kind == Relation::joined;
        out[kIsCopied] = is_copied(x);
        out[kIsSynonym] = kind >= Relation::synonym && kind <= Relation::broader;
        out[kIsNearValue] = kind == Relation::close || kind == Relation::less_exact;
        out[kPartnerSaysMore] =
            kind == Relation::less_exact && letters(other_, y) > letters(own_, x);
        out[kIsRival] = kind >= Relation::sibling;
        out[kIsName] = is_name(own_, x);
        out[kIsValue] = is_value(own_, x);
        out[kImportance] = importance(own_, x);
        out[kBeforeMatches] = x == 0 ? 1 : own_.before[x];
        out[kAfterMatches] = x + 1 == own_.size() ? 1 : own_.after[x];
        out[kIsMutual] = other_.partner_of(y) == x;
        out[kInFarPassage] = !is_in(finder_.neighbourhood(), y);
        out[kInNextPassage] = !is_in_main(y) && is_in(finder_.neighbourhood(), y);
        out[kGap] = gap(x);
        out[kBestNearby] = finder_.best_nearby(x);
        out[kToEvidence] = own_.to_other_text[x];
        out[kMainShare] = claim_[kClaimMainShare];
        out[kDensity] = density_;
        out[kShortness] = claim_[kClaimShortness];
        out[kNearbyShare] = nearby_share_;
        out[kRunShare] = run_share_;
        out[kGist] = gist_;
    }

    void note_rival(size_t x) {
        const size_t y = own_.partner_of(x);
        const Relation kind = relation(x);
        if (!is_conflict(kind) || other_.best[y] >= kEqual) return;
        const bool is_opposite = kind <= Relation::opposed_prefix;
        claim_[is_opposite ? kOpposite : kOtherValue] = 1;
        constexpr const char* kValueKinds[] = {"number", "unit", "date", "code"};
        const size_t which =
            static_cast<size_t>(kind) - static_cast<size_t>(Relation::other_amount);
        suspect(is_opposite ? "antonym" : kValueKinds[which], x, y, 1);
    }

    // The unmatched word of the main stretch that stands where x should, going by a neighbour of x.
    size_t in_place_of(size_t x, ptrdiff_t way) const {
        const size_t neighbour = x + way;  // wraps around before the start
        if (neighbour >= own_.size() || own_.best[neighbour] < kMatched) return kAbsent;
        const size_t y = own_.partner_of(neighbour) - way;
        if (y >= other_.size() || !is_in_main(y) || !is_in_main(y + way)) return kAbsent;
        return other_.best[y] < kEqual ? y : kAbsent;
    }

    // A value that the whole has only in another clause, while a rival stands in its place.
    void note_displaced_value(size_t x) {
        if (!is_value(own_, x)) return;
        const size_t partner = own_.partner_of(x);
        for (const size_t y : {in_place_of(x, -1), in_place_of(x, 1)}) {
            if (y == kAbsent || !is_value(other_, y)) continue;
            bool is_elsewhere = !is_in_main(partner);
            for (size_t k = std::min(y, partner); k < std::max(y, partner); ++k)
                is_elsewhere |= is_stop(*other_.reading, k);
            if (!is_elsewhere) continue;
            claim_[kOtherValue] = claim_[kReplacedValue] = 1;
            displaced_ = x;
            suspect("number", x, y, 1);
        }
    }

    void note_replacement(size_t x) {
        if (own_.best[x] >= kEqual && is_in_main(own_.partner_of(x))) return;
        const size_t places[] = {in_place_of(x, -1), in_place_of(x, 1)};
        const bool at_end = x == 0 || x + 1 == own_.size();
        const float sureness = places[0] == places[1] || at_end ? 1 : 0.6f;
        const Relation kind = relation(x);
        for (const size_t y : places) {
            if (y == kAbsent) continue;
            const bool is_akin = kind >= Relation::inflection && kind <= Relation::less_exact;
            if (is_akin && y == own_.partner_of(x)) continue;
            const bool values = is_value(own_, x) && is_value(other_, y);
            const bool names = is_name(own_, x) && is_name(other_, y);
            const float strength =
                sureness *
                (values || names ? 1 : std::min(importance(own_, x), importance(other_, y)));
            float& most = claim_[values ? kReplacedValue : names ? kReplacedName : kReplacedWord];
            most = std::max(most, strength);
            suspect(values ? "number" : "replacement", x, y, 0.6f * strength);
        }
    }

    void note_negations() {
        const uint32_t x = find_negation(own_), y = find_negation(other_);
        if (x == kAbsent && y == kAbsent) return;
        claim_[y == kAbsent ? kOwnNegation : x == kAbsent ? kEvidenceNegation : kBothNegate] = 1;
        if (x == kAbsent || y == kAbsent) suspect("negation", x, y, 2);
    }

    void note_detectors(const Matches& side, float* out) {
        for (size_t i = 0; i < side.judged_count; ++i) {
            const size_t word = side.judged[i], partner = side.partner_of(word);
            for (size_t k = 0; k < std::size(kDetectors); ++k) {
                const float logit = side.verdict(word)[kPooled + k] * kVerdictScale;
                const float level =
                    (std::min(logit, kMostLogit) - kLeastLogit) / (kMostLogit - kLeastLogit);
                out[k] = std::max(out[k], level);
                const size_t shown = side.best[word] >= kMatched ? partner : kAbsent;
                &side == &own_ ? suspect(kDetectors[k], word, shown, level * level)
                               : suspect(kDetectors[k], shown, word, level * level);
            }
        }
    }

    const Matches &own_, &other_;
    const EvidenceFinder& finder_;
    const Excerpt& evidence_;
    float* claim_;
    float gist_, density_ = 0, nearby_share_ = 0, run_share_ = 0;
    size_t displaced_ = kAbsent;
    Clash clash_;
};

}  // namespace

Clash measure(const Weights& weights, const Comparison& work, const EvidenceFinder& finder,
              const Excerpt& evidence, float* words, float* claim) {
    return Measurer(weights, work, finder, evidence, claim).run(words);
}

}  // namespace fastsim::coverage
