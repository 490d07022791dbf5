#include "coverage/evidence.hpp"

#include "matcher/evidence.hpp"

namespace fastsim::coverage {
namespace {

// Cosines.
constexpr float kUnrelated = 0.25f, kLeastAnchor = 0.5f, kSynonymous = 0.9f;
constexpr float kNeighbourShare = 0.125f, kRivalShare = 0.8f;
constexpr uint32_t kMostMargin = 4;          // units
constexpr size_t kMostSearchedBytes = 2048;  // of a passage, or of a claim

size_t whole_tiles(size_t count) {
    return (count + simd::kCosineTile - 1) / simd::kCosineTile * simd::kCosineTile;
}

// A record starts with its vector.
const int8_t* const* vectors_of(const matcher::Reading& reading, size_t first) {
    return reinterpret_cast<const int8_t* const*>(reading.records.data() + first);
}

// Scripts whose letters take three bytes or more mostly put no space between words.
bool is_inside_word(std::string_view text, size_t at) {
    const auto is_letter = [](uint8_t c) {
        return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 0x80 && c < 0xE0);
    };
    return at > 0 && at < text.size() && is_letter(text[at - 1]) && is_letter(text[at]);
}

// The same letters may be cut into other units: "York" stands in the phrase "New York".
template <class Visit>
void for_spelt_copies(const matcher::Units& claim, const Prose& whole, Stretch passage,
                      Visit visit) {
    const size_t size = claim[claim.size() - 1].end - claim[0].begin;
    if (size > kMostSearchedBytes) return;
    const std::string_view spelling(claim.spelling(claim[0]).data(), size);
    const size_t begin = whole[passage.first].begin;
    const size_t end = passage.last < whole.size() ? whole[passage.last].begin : SIZE_MAX;
    const std::string_view text =
        whole.text.lower().substr(0, std::min(end, begin + kMostSearchedBytes) + size + 1);
    for (size_t at = begin; (at = text.find(spelling, at)) < end; ++at) {
        if (is_inside_word(whole.text.lower(), at) || is_inside_word(whole.text.lower(), at + size))
            continue;
        Stretch copy{passage.first, 0};
        while (copy.first + 1 < passage.last && whole[copy.first].end <= at) ++copy.first;
        copy.last = copy.first + 1;
        while (copy.last < whole.size() && whole[copy.last].begin < at + size) ++copy.last;
        const auto is_cut_value = [&](const matcher::Unit& unit) {
            return unit.value != matcher::Unit::kNoValue &&
                   ((unit.begin < at && at < unit.end) ||
                    (unit.begin < at + size && at + size < unit.end));
        };
        // "5" is not in "5 million".
        if (!is_cut_value(whole[copy.first]) && !is_cut_value(whole[copy.last - 1])) visit(copy);
    }
}

}  // namespace

bool is_repeated(const matcher::Units& own, size_t unit, const matcher::Units& other,
                 size_t place) {
    const matcher::Unit &a = own[unit], &b = other[place];
    if (a.identity == b.identity) return true;
    return a.value != a.kNoValue && b.value != b.kNoValue &&
           matcher::evidence_of_values(own.values[a.value], other.values[b.value]) ==
               matcher::kLessExactValue &&
           other.spelling(b).find(own.spelling(a)) != std::string_view::npos;
}

float likeness_of(float cosine) {
    const float share = std::clamp((cosine - kUnrelated) / (kSynonymous - kUnrelated), 0.0f, 1.0f);
    return share * share;
}

std::optional<Stretch> find_copy(const matcher::Units& claim, const Prose& whole,
                                 Span<Stretch> passages) {
    const auto size = static_cast<uint32_t>(claim.size());
    std::optional<Stretch> plain, negated;
    const auto keep = [&](Stretch copy) {
        std::optional<Stretch>& kept = whole.with_negation(copy) == copy ? plain : negated;
        if (!kept) kept = copy;
    };
    for (const Stretch passage : passages) {
        for (uint32_t at = passage.first; at < passage.last && at + size <= whole.size(); ++at) {
            uint32_t x = 0;
            while (x < size && is_repeated(claim, x, whole.reading.units, at + x)) ++x;
            if (x == size) keep({at, at + size});
        }
        if (!plain) for_spelt_copies(claim, whole, passage, keep);
        if (plain) return plain;
    }
    return negated;
}

// The stretch goes from the first to the last word that has a firm match, and then over what stands
// in the place of the claim's unmatched ends. A light word is firm only beside another match.
EvidenceFinder::Candidate EvidenceFinder::examine(const matcher::Reading& claim, const Prose& whole,
                                                  Stretch sentence) {
    const auto size = static_cast<uint32_t>(claim.size());
    const size_t rows = whole_tiles(size), columns = whole_tiles(sentence.size());
    cosines_.resize(std::max(cosines_.size(), rows * columns));
    transposed_.resize(cosines_.size());
    simd::short_cosines(
        {vectors_of(claim, 0), rows, cosines_.data(), columns},
        {vectors_of(whole.reading, sentence.first), columns, transposed_.data(), rows},
        matcher::kDimensions, matcher::kCosineScale);
    const auto cosine = [&](size_t x, size_t y) {
        return x < size && y < sentence.size() ? cosines_[x * columns + y] : 0;
    };

    float gain = 0;
    Stretch stretch{UINT32_MAX, 0}, anchors{UINT32_MAX, 0};
    for (uint32_t x = 0; x < size; ++x) {
        float best = 0, best_neighbours = 0;
        uint32_t place = 0;
        for (uint32_t y = 0; y < sentence.size(); ++y) {
            if (cosine(x, y) <= kUnrelated) continue;
            const float neighbours = cosine(x - 1, y - 1) + cosine(x + 1, y + 1);
            const float value = (cosine(x, y) - kUnrelated) * (1 + kNeighbourShare * neighbours);
            if (value > best) best = value, best_neighbours = neighbours, place = y;
        }
        const float weight = claim.records[x]->weight;
        gain += weight * best;
        // All values of one kind have like vectors.
        if (claim.units[x].value == matcher::Unit::kNoValue ||
            is_repeated(claim.units, x, whole.reading.units, sentence.first + place))
            best_cosines_[x] = std::max(best_cosines_[x], cosine(x, place));
        const bool is_heavy = 2 * weight * static_cast<float>(size) >= claim.sum.mass;
        if (cosine(x, place) < kLeastAnchor || !(is_heavy || best_neighbours >= 0.8f)) continue;
        place += sentence.first;
        stretch = {std::min(stretch.first, place), std::max(stretch.last, place + 1)};
        anchors = {std::min(anchors.first, x), x + 1};
    }
    // A free rewording has few firm matches, so a sentence of about the claim's size stays whole.
    if (stretch.last == 0 || 4 * sentence.size() <= 5 * size + 4) return {gain, sentence};
    stretch.first -= std::min({anchors.first, kMostMargin, stretch.first - sentence.first});
    stretch.last += std::min({size - anchors.last, kMostMargin, sentence.last - stretch.last});
    return {gain, whole.with_negation(stretch)};
}

Span<Stretch> EvidenceFinder::find(const matcher::Reading& claim, const Prose& whole,
                                   Span<Stretch> passages) {
    best_cosines_.assign(claim.size(), 0);
    Candidate best{-1, {}}, second = best;
    for (Stretch rest : passages) {
        while (rest.size()) {
            const Stretch sentence = whole.first_sentence(rest);
            rest.first = sentence.last;
            // A long sentence is cut into several passages, at places that say nothing.
            Candidate found =
                examine(claim, whole, whole.widened(sentence, static_cast<uint32_t>(claim.size())));
            if (found.stretch == best.stretch) continue;
            if (found.gain > best.gain) std::swap(found, best);
            if (found.gain > second.gain) second = found;
        }
    }
    found_.assign(1, best.stretch);
    if (second.gain > kRivalShare * best.gain) found_.push_back(second.stretch);
    return found_;
}

}  // namespace fastsim::coverage
