#include "coverage/evidence.hpp"

namespace fastsim::coverage {
namespace {

using aligner::Marker;
using aligner::Reading;

constexpr size_t kMostStretches = 3;
constexpr float kLeastGain = 0.06f;  // of the claim's weight, for a further stretch
constexpr float kNextDoorBonus = 1.3f;
constexpr float kUnrelated = 0.25f, kLeastAnchor = 0.45f;  // similarities
constexpr uint32_t kMostMargin = 4, kNearby = 64;          // units

// As in "it is false that".
bool denies_a_clause(const Reading& text, size_t unit) {
    constexpr std::string_view kDenials[] = {"false", "untrue", "incorrect", "myth",
                                             "deny",  "denies", "denied"};
    return unit + 1 < text.size && text.units[unit + 1].spelling(text.lower) == "that" &&
           std::count(std::begin(kDenials), std::end(kDenials),
                      text.units[unit].spelling(text.lower));
}

// The stretch, with a negation that reaches into it or that ends its clause.
Stretch with_negation(const Reading& text, Stretch stretch, Stretch within) {
    const uint32_t first = stretch.first, last = stretch.last;
    for (uint32_t unit = first; unit > within.first && first - unit < kNegationReach; --unit) {
        if (ends_clause(text, unit - 1)) break;
        if (negates(text, unit - 1)) stretch.first = unit - 1;
    }
    if (last < within.last && negates(text, last) &&
        (last + 1 == text.size || is_stop(text, last + 1)))
        ++stretch.last;
    return stretch;
}

}  // namespace

void Excerpt::assign(const aligner::Weights& weights, const Reading& text,
                     Span<Stretch> stretches) {
    units_.clear(), origins_.clear(), reading_.words.clear(), reading_.vectors.clear();
    reading_.mass = 0;
    for (const Stretch stretch : stretches) {
        for (uint32_t unit = stretch.first; unit < stretch.last; ++unit) {
            origins_.push_back(unit);
            units_.push_back(text.units[unit]);
            reading_.words.push_back(text.words[unit]);
            reading_.vectors.push_back(text.vectors[unit]);
            reading_.mass += text.words[unit].weight;
        }
    }
    reading_.vectors.insert(reading_.vectors.end(), simd::kCosineTile - 1, simd::kZeroVector);
    reading_.size = units_.size();
    reading_.units = units_.data();
    reading_.found = text.found;
    reading_.lower = text.lower;
    reading_.has_typo = text.has_typo;
    reading_.summed.resize(weights.dimensions);
    const auto sum = documents::weighted_sum(
        reading_.vectors.data(), &reading_.words[0].topic_share, sizeof(aligner::Word),
        reading_.size, weights.dimensions, reading_.summed.data());
    reading_.summed_scale = sum.scale;
    for (aligner::Word& word : reading_.words) {
        word.share = word.weight / reading_.mass;
        word.topic_share *= weights.vector_length / sum.length;
    }
}

bool is_stop(const Reading& text, size_t unit) {
    const aligner::Unit& found = text.units[unit];
    return found.end - found.begin == 1 &&
           std::string_view(".,;:!?").find(text.lower[found.begin]) != std::string_view::npos;
}

// A negation does reach through "that", as in "it is not true that".
bool ends_clause(const Reading& text, size_t unit) {
    const Marker marker = text.words[unit].marker;
    if (marker == Marker::clause) return text.units[unit].spelling(text.lower) != "that";
    return marker == Marker::conjunction || marker == Marker::comma || is_stop(text, unit);
}

bool negates(const Reading& text, size_t unit) {
    if (text.words[unit].marker != Marker::negation) return denies_a_clause(text, unit);
    return unit + 1 == text.size || text.units[unit + 1].spelling(text.lower) != "only";
}

std::optional<uint32_t> find_verbatim(const Reading& claim, const Reading& whole,
                                      Span<Stretch> passages) {
    const auto same = [](const aligner::Unit& a, const aligner::Unit& b) {
        return a.identity == b.identity;
    };
    const auto size = static_cast<uint32_t>(claim.size);
    for (const Stretch passage : passages) {
        for (uint32_t at = passage.first; at < passage.last && at + size <= whole.size; ++at) {
            if (!std::equal(claim.units, claim.units + size, whole.units + at, same)) continue;
            const Stretch copy{at, at + size};
            if (with_negation(whole, copy, passage) == copy) return at;
        }
    }
    return std::nullopt;
}

// A word's value in a passage is its similarity there, and a little more if its neighbours match.
void EvidenceFinder::match_words(const aligner::Matches& claim, Span<Stretch> passages) {
    const size_t size = claim.size();
    matches_.assign(passages.size() * size, Match{-9, 0, 0, 0});
    const float* row = claim.similarity;
    for (size_t p = 0; p < passages.size(); ++p) {
        Match* best = &matches_[p * size];
        for (uint32_t unit = passages[p].first; unit < passages[p].last;
             ++unit, row += claim.stride) {
            const float *above = row - claim.stride - 1, *below = row + claim.stride + 1;
            for (size_t x = 0; x < size; ++x) {
                const float neighbours = above[x] + below[x];
                const float value = (row[x] - kUnrelated) * (1 + 0.125f * neighbours);
                if (value > best[x].value) best[x] = {value, row[x], neighbours, unit};
            }
        }
    }
}

void EvidenceFinder::match_nearby(const aligner::Matches& claim) {
    best_nearby_.assign(claim.size(), 0);
    for (size_t y = 0; y < pool_.reading().size; ++y) {
        const uint32_t unit = pool_.origin(y);
        if (unit + kNearby < main_stretch_.first || unit >= main_stretch_.last + kNearby) continue;
        const float* row = claim.similarity + y * claim.stride;
        for (size_t x = 0; x < claim.size(); ++x)
            best_nearby_[x] = std::max(best_nearby_[x], row[x]);
    }
}

float EvidenceFinder::gain(const Reading& claim, size_t passage) const {
    float sum = 0;
    for (size_t x = 0; x < claim.size; ++x)
        sum += claim.words[x].share *
               std::max(matches_[passage * claim.size + x].value - taken_[x], 0.0f);
    return sum;
}

// From the first to the last word that the passage adds. A light word counts only beside another
// match. The main stretch also gets what stands in the place of the claim's unmatched ends.
Stretch EvidenceFinder::take(const Reading& claim, size_t passage, Stretch within, bool is_main) {
    const Match* matches = &matches_[passage * claim.size];
    const auto size = static_cast<uint32_t>(claim.size);
    Stretch stretch{UINT32_MAX, 0}, anchors{UINT32_MAX, 0};
    for (uint32_t x = 0; x < size; ++x) {
        const Match& match = matches[x];
        const bool is_firm = claim.words[x].share * size >= 0.5f || match.neighbours >= 0.8f;
        if (is_firm && match.similarity >= kLeastAnchor &&
            (is_main || match.value > taken_[x] + kUnrelated)) {
            stretch = {std::min(stretch.first, match.unit), std::max(stretch.last, match.unit + 1)};
            anchors = {std::min(anchors.first, x), x + 1};
        }
        taken_[x] = std::max(taken_[x], match.value);
    }
    if (stretch.last == 0) return is_main ? within : Stretch{};
    if (!is_main) return stretch;
    stretch.first -= std::min({anchors.first, kMostMargin, stretch.first - within.first});
    stretch.last += std::min({size - anchors.last, kMostMargin, within.last - stretch.last});
    // A last value that was matched further back may have a rival in its place.
    const bool ends_in_value = claim.units[size - 1].flags & aligner::Unit::kNumber;
    if (ends_in_value && anchors.last == size && matches[size - 1].unit + 1 < stretch.last)
        stretch.last = std::min(stretch.last + 1, within.last);
    return stretch;
}

void EvidenceFinder::find(const aligner::Weights& weights, const Reading& claim,
                          const Reading& whole, Span<Stretch> passages, aligner::Comparison& work) {
    pool_.assign(weights, whole, passages);
    work.fill_similarities(weights, claim, pool_.reading());
    match_words(work.sides[0], passages);
    taken_.assign(claim.size, 0);
    stretches_.clear();
    for (size_t round = 0; round < kMostStretches; ++round) {
        const bool is_main = round == 0;
        float most = is_main ? -1 : kLeastGain;
        size_t chosen = passages.size();
        for (size_t p = 0; p < passages.size(); ++p) {
            const bool is_next_door = !is_main && passages[p].first >= neighbourhood_.first &&
                                      passages[p].last <= neighbourhood_.last;
            const float value = gain(claim, p) * (is_next_door ? kNextDoorBonus : 1);
            if (value > most) most = value, chosen = p;
        }
        if (chosen == passages.size()) break;
        const Stretch within = passages[chosen], taken = take(claim, chosen, within, is_main);
        if (taken.size() == 0) continue;
        stretches_.push_back(with_negation(whole, taken, within));
        if (!is_main) continue;
        main_stretch_ = stretches_[0];
        neighbourhood_ = within;
        for (const Stretch other : passages) {
            if (other.last == within.first) neighbourhood_.first = other.first;
            if (other.first == within.last) neighbourhood_.last = other.last;
        }
    }
    match_nearby(work.sides[0]);
    std::sort(stretches_.begin(), stretches_.end(),
              [](Stretch a, Stretch b) { return a.first < b.first; });
}

}  // namespace fastsim::coverage
