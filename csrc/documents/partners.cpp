#include "documents/partners.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>

namespace fastsim::documents {
namespace {

// A passage tries these many around the place where the texts last agreed. In case it was moved
// farther, it also tries some that hold its rarest words.
constexpr size_t kNearPassages = 64, kRareTerms = 3, kPassagesOfTerm = 8;
// What the passage after the last partner is preferred by, which decides between near copies.
constexpr float kOrderBonus = 0.01f;
// If that passage has this cosine, no other is tried.
constexpr float kPlainlyNext = 0.93f;
// From this cosine, the texts agree at that place.
constexpr float kAgreement = 0.7f;
// Outside these cosines, no other cut is looked for near the partner.
constexpr float kLeastToRecut = 0.35f, kMostToRecut = 0.99f;
// Words that were added or dropped shift the rest of a sentence by up to this many units.
constexpr int32_t kDrift = 3;
// The part of a passage's weight that must line up with a new cut.
constexpr float kLeastLinedUp = 0.4f;

// Finds the stretch of another text that has a passage's words in the same order. Each shared word
// votes for where the passage would start there, as in the diagonal method of FASTA.
class Projection {
  public:
    Projection(const Words& text, const Passage& passage)
        : words_(&text[passage.first]),
          size_(static_cast<int32_t>(std::min(passage.size(), kMostUnits))),
          least_votes_(kLeastLinedUp * passage.share),
          least_anchor_(passage.share / static_cast<float>(2 * size_)) {
        for (int32_t i = 0; i < size_; ++i)
            places_[slot(words_[i].identity)] = static_cast<uint8_t>(i);
    }

    // Looks at the units of `other` around [first, last). The result is empty if too little lines
    // up.
    Stretch onto(const Words& other, int32_t first, int32_t last) const {
        const auto count = static_cast<int32_t>(other.size());
        first = std::max(first, 0);
        last = std::min({last, count, first + kMostSearched});
        struct Vote {
            int32_t start;  // counted from `origin`
            int32_t place;
        };
        const int32_t origin = first - size_ - kDrift;
        Vote votes[kMostSearched];
        float totals[kMostSearched + kMostUnits + 2 * kDrift + 1];
        std::fill_n(totals, std::max(last, first) - origin + kDrift, 0.0f);
        size_t voters = 0;
        for (int32_t unit = first; unit < last; ++unit) {
            const int32_t place = places_[slot(other[unit].identity)];
            votes[voters] = {unit - place - origin, place};
            voters += words_[place].identity == other[unit].identity;
        }
        for (const Vote& vote : Span<Vote>(votes, voters)) {
            for (int32_t shift = -kDrift; shift <= kDrift; ++shift)
                totals[vote.start + shift] += words_[vote.place].share;
        }
        int32_t best = 0;
        for (const Vote& vote : Span<Vote>(votes, voters)) {
            if (totals[vote.start] > totals[best]) best = vote.start;
        }
        if (totals[best] < least_votes_) return {};
        // Each end follows the weighty shared word that is nearest to it. So a word that was
        // changed at an end is still inside the stretch, and is compared.
        Vote head{best, size_}, tail{best, -1};
        for (const Vote& vote : Span<Vote>(votes, voters)) {
            if (std::abs(vote.start - best) > kDrift || words_[vote.place].share < least_anchor_)
                continue;
            if (vote.place < head.place) head = vote;
            if (vote.place > tail.place) tail = vote;
        }
        const int32_t begin = std::clamp(origin + head.start, 0, count);
        return {uint32_t(begin), uint32_t(std::clamp(origin + tail.start + size_, begin, count))};
    }

  private:
    static constexpr size_t kMostUnits = 2 * kLongestPassage;
    static constexpr int32_t kMostSearched = 4 * kLongestPassage;

    static size_t slot(uint64_t identity) { return identity * 0x9E3779B97F4A7C15 >> 55; }

    const Word* words_;
    int32_t size_;
    float least_votes_;
    float least_anchor_;        // lighter words, such as "the", line up by chance
    uint8_t places_[512] = {};  // of the words, by hash; the last one keeps a slot
};

class PartnerSearch {
  public:
    PartnerSearch(const Outline& own, const Outline& other) : own_(own), other_(other) {}

    // Passages must be asked for in order.
    Partner find(size_t passage) {
        Partner partner = equal_passage(passage);
        if (!partner.is_equal) {
            partner = nearest_passage(passage);
            if (partner.cosine < kMostToRecut) recut(passage, partner);
        }
        const size_t next = partner.cosine >= kAgreement ? partner.stretch.last
                                                         : cursor_ + own_.passages[passage].size();
        cursor_ = static_cast<uint32_t>(std::min(next, other_.words.size() - 1));
        expected_ = other_.terms.at_unit(cursor_).passage;
        return partner;
    }

  private:
    Partner equal_passage(size_t passage) const {
        const std::string_view text = own_.text_of(own_.passages[passage]);
        const bool is_next = other_.text_of(other_.passages[expected_]) == text;
        const uint32_t found = is_next ? expected_ : other_.find_passage(text);
        if (found == Outline::kNone) return {};
        return {other_.passages[found], found, 1, true};
    }

    Partner nearest_passage(size_t passage) const {
        const simd::TextVector vector = own_.passages.vector(passage);
        Partner best{};
        float top = -2;
        const size_t dimensions = own_.words.style->dimensions;
        const auto weigh = [&](uint32_t candidate, float cosine) {
            const float preference = cosine + (candidate == expected_ ? kOrderBonus : 0);
            if (preference <= top) return;
            top = preference;
            best = {other_.passages[candidate], candidate, cosine, false};
        };
        const auto cosine_with = [&](size_t candidate) {
            return simd::cosine(vector, other_.passages.vector(candidate), dimensions);
        };
        const auto offer = [&](uint32_t candidate) { weigh(candidate, cosine_with(candidate)); };
        offer(expected_);
        if (best.cosine >= kPlainlyNext) return best;
        const size_t count = other_.passages.size(), near = std::min(count, kNearPassages);
        const size_t first =
            std::min(std::max<size_t>(expected_, near / 2) - near / 2, count - near);
        // The expected passage has had its turn, so only the nearest one can still win.
        size_t nearest = first;
        float highest = -2;
        for (size_t candidate = first; candidate < first + near; ++candidate) {
            const float cosine = cosine_with(candidate);
            nearest = cosine > highest ? candidate : nearest;
            highest = std::max(highest, cosine);
        }
        weigh(static_cast<uint32_t>(nearest), highest);
        if (near == count) return best;
        for (const uint32_t term : rarest_terms(passage)) {
            uint32_t unit = term == Terms::kNone ? term : other_.terms[term].last_unit;
            for (size_t k = 0; k < kPassagesOfTerm && unit != Terms::kNone; ++k) {
                offer(other_.terms.at_unit(unit).passage);
                unit = other_.terms.at_unit(unit).previous_unit;
            }
        }
        return best;
    }

    // The terms of the other text that this passage holds and that are rarest there.
    std::array<uint32_t, kRareTerms> rarest_terms(size_t passage) const {
        const auto count = [&](uint32_t term) {
            return term == Terms::kNone ? UINT32_MAX : other_.terms[term].count;
        };
        std::array<uint32_t, kRareTerms> rarest;
        rarest.fill(Terms::kNone);
        for (size_t i = own_.passages[passage].first; i < own_.passages[passage].last; ++i) {
            uint32_t term = other_.terms.find(own_.words[i].identity);
            if (count(term) >= count(rarest.back())) continue;
            if (std::find(rarest.begin(), rarest.end(), term) != rarest.end()) continue;
            for (uint32_t& kept : rarest) {
                if (count(term) < count(kept)) std::swap(term, kept);
            }
        }
        return rarest;
    }

    // The other text may be cut elsewhere: its sentences were split or merged, or it has no stops.
    // A new cut must come much nearer, since leaving out what differs always comes a little nearer.
    void recut(size_t passage, Partner& partner) const {
        std::optional<Projection> projection;
        float least = (partner.cosine + 2 - kMostToRecut) / 2;
        const auto offer = [&](int32_t first, int32_t last) {
            if (!projection) projection.emplace(own_.words, own_.passages[passage]);
            const Stretch found = projection->onto(other_.words, first, last);
            const Stretch cut{snapped(found.first), snapped(found.last)};
            if (cut.first >= cut.last || cut == partner.stretch) return;
            alignas(64) int8_t values[simd::kMostShortDim];
            const float scale = sum_stretch(other_.words, cut, values);
            const float cosine = simd::cosine(own_.passages.vector(passage), {values, scale},
                                              own_.words.style->dimensions);
            if (cosine <= least) return;
            least = cosine;
            partner = {cut, other_.terms.at_unit(cut.first).passage, cosine, false};
        };
        const auto size = static_cast<int32_t>(own_.passages[passage].size());
        const int32_t first = int32_t(partner.stretch.first) - size;
        const int32_t last = int32_t(partner.stretch.last) + size, next = cursor_;
        const bool is_near = partner.cosine > kLeastToRecut;
        if (is_near && !is_cut_alike(passage, partner)) offer(first, last);
        // Among many like sentences, the nearest need not be the one that the text goes on with.
        if (!is_near || next < first || next + size > last)
            offer(next - kDrift, next + size + 2 * kDrift);
    }

    bool is_cut_alike(size_t passage, const Partner& partner) const {
        const Stretch mine = own_.passages[passage], theirs = partner.stretch;
        return own_.words.style->trusts_equal_ends && partner.cosine >= kAgreement &&
               std::abs(int32_t(mine.size()) - int32_t(theirs.size())) <= kDrift &&
               own_.words[mine.first].identity == other_.words[theirs.first].identity &&
               own_.words[mine.last - 1].identity == other_.words[theirs.last - 1].identity;
    }

    // A cut moves to the edge of a passage that is next to it, such as past a full stop.
    uint32_t snapped(uint32_t cut) const {
        if (cut == other_.words.size()) return cut;
        const Passage& passage = other_.passages[other_.terms.at_unit(cut).passage];
        return cut - passage.first <= 1  ? passage.first
               : passage.last - cut <= 1 ? passage.last
                                         : cut;
    }

    const Outline &own_, &other_;
    // The unit and the passage of the other text with which it should go on.
    uint32_t cursor_ = 0, expected_ = 0;
};

}  // namespace

void find_partners(const Outline& own, const Outline& other, std::vector<Partner>& partners) {
    PartnerSearch search(own, other);
    partners.resize(own.passages.size());
    for (size_t i = 0; i < partners.size(); ++i) partners[i] = search.find(i);
}

}  // namespace fastsim::documents
