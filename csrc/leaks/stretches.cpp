#include "leaks/stretches.hpp"

#include <numeric>
#include <utility>

namespace fastsim::leaks {
namespace {

// An item of fewer terms is found only as a copy.
constexpr size_t kFewestTerms = 4;
// A key is not indexed if more items have it, or if it weighs less; but an item keeps its best few.
constexpr uint32_t kMostHolders = 100;
constexpr float kLightestIndexed = 0.25f;
constexpr size_t kAlwaysIndexed = 4;
// A rewording often has other names.
constexpr float kNameShare = 0.4f;
// What each term between two hits costs, at either end of a stretch.
constexpr float kGapCost = 0.06f;
// How far a stretch may grow at each end, to the end of its sentence.
constexpr uint32_t kMostGrowth = 14;

// The less an item says, the more of it must be there.
float least_of(float total) { return std::min(0.5f * total, 0.9f + 0.15f * total); }

// To the nearest breaks of this strength, by at most `most` terms at each end.
Stretch grown_to(Break least, Terms text, Stretch stretch, uint32_t most) {
    const auto is_inside = [&](size_t at) {
        return at > 0 && at < text.size() && text[at].before < least;
    };
    for (uint32_t k = 0; k < most && is_inside(stretch.first); ++k) --stretch.first;
    for (uint32_t k = 0; k < most && is_inside(stretch.last); ++k) ++stretch.last;
    return stretch;
}

// To whole lines if those are short enough, since what else they say tells against a leak.
Stretch grown(Terms text, Stretch stretch, uint32_t reach) {
    const Stretch lines = grown_to(Break::line, text, stretch, reach);
    return lines.last - lines.first <= reach
               ? lines
               : grown_to(Break::sentence, text, stretch, kMostGrowth);
}

}  // namespace

StretchFinder::StretchFinder(const Items& items) : items_(items), offsets_(items.key_count() + 1) {
    std::vector<size_t> indexed_counts;
    for (size_t item = 0; item < items.size(); ++item) {
        std::vector<Weighted> keys;
        for (const Term& term : items[item].size() < kFewestTerms ? Terms() : items[item]) {
            const float share = term.kind == Kind::name ? kNameShare : 1;
            keys.push_back({items.id(term.key), share * items.weight(term, true)});
        }
        const auto is_heavier = [](Weighted a, Weighted b) { return a.weight > b.weight; };
        std::sort(keys.begin(), keys.end(), [&](Weighted a, Weighted b) {
            return a.id != b.id ? a.id < b.id : is_heavier(a, b);
        });
        const auto same = [](Weighted a, Weighted b) { return a.id == b.id; };
        keys.erase(std::unique(keys.begin(), keys.end(), same), keys.end());
        std::stable_sort(keys.begin(), keys.end(), is_heavier);
        const auto best_end = keys.begin() + std::min(kAlwaysIndexed, keys.size());
        const auto indexed_end = std::stable_partition(best_end, keys.end(), [&](Weighted key) {
            return key.weight >= kLightestIndexed && items.holders(key.id) <= kMostHolders;
        });
        const auto add = [](float sum, Weighted key) { return sum + key.weight; };
        const float indexed = std::accumulate(keys.begin(), indexed_end, 0.0f, add);
        const float total = std::accumulate(indexed_end, keys.end(), indexed, add);
        for (auto key = keys.begin(); key != indexed_end; ++key) ++offsets_[key->id];
        indexed_counts.push_back(indexed_end - keys.begin());
        const auto reach = static_cast<uint32_t>(items[item].size() * 4 / 3 + 6);
        profiles_.push_back({std::move(keys), reach, least_of(total), 0.8f * least_of(indexed)});
    }
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    postings_.resize(offsets_.back());
    for (uint32_t item = 0; item < items.size(); ++item) {
        for (const Weighted key : Span(profiles_[item].keys.data(), indexed_counts[item]))
            postings_[--offsets_[key.id]] = {item, key.weight};
    }
}

void StretchFinder::find(Terms text, Scratch& scratch, std::vector<Stretch>& out) const {
    scratch.tallies.resize(profiles_.size());
    scratch.last_seen.resize(postings_.size());
    scratch.weights.resize(items_.key_count());
    scratch.counts.resize(items_.key_count());
    scratch.keys.clear();
    for (const Term& term : text) scratch.keys.push_back(items_.id(term.key));
    const uint64_t first_place = scratch.place;
    const auto size = static_cast<uint32_t>(text.size());
    scratch.place += size;
    for (uint32_t at = 0; at < size; ++at) {
        const uint32_t key = scratch.keys[at];
        if (key == SymbolIds::kAbsent) continue;
        const uint64_t place = first_place + at;
        for (size_t k = offsets_[key]; k < offsets_[key + 1]; ++k) {
            const auto [item, weight] = postings_[k];
            const uint32_t reach = profiles_[item].reach;
            Scratch::Tally& tally = scratch.tallies[item];
            if (tally.start < first_place || place - tally.start >= 2 * reach) {
                tally = {place, place, tally.examined_until};
            } else if (place - tally.start >= reach) {
                tally = {place, tally.start, tally.examined_until, 0, tally.weight};
            }
            const uint64_t seen = std::exchange(scratch.last_seen[k], place);
            if (seen >= tally.start) continue;
            if (seen >= tally.previous_start) tally.previous_weight -= weight;
            tally.weight += weight;
            if (place < tally.examined_until ||
                tally.weight + tally.previous_weight < profiles_[item].least_indexed_weight)
                continue;
            // Any stretch that has a term within `reach` from here lies in this region.
            tally.examined_until = first_place + std::min(at + reach, size);
            examine(text, {item, at - std::min(at, reach), std::min(at + 2 * reach, size)}, scratch,
                    out);
        }
    }
}

void StretchFinder::examine(Terms text, Stretch region, Scratch& scratch,
                            std::vector<Stretch>& out) const {
    const Item& item = profiles_[region.item];
    auto& weights = scratch.weights;
    auto& counts = scratch.counts;
    auto& hits = scratch.hits;
    for (const Weighted key : item.keys) weights[key.id] = key.weight;
    hits.clear();
    for (uint32_t at = region.first; at < region.last; ++at) {
        const uint32_t key = scratch.keys[at];
        if (key != SymbolIds::kAbsent && weights[key] > 0) hits.push_back({at, key});
    }

    // The hits [first, last) that weigh most within the item's reach, each key once.
    size_t first = 0, last = 0, begin = 0;
    float weight = 0, best = 0;
    for (size_t end = 0; end < hits.size(); ++end) {
        if (!counts[hits[end].key]++) weight += weights[hits[end].key];
        for (; hits[end].place - hits[begin].place >= item.reach; ++begin) {
            if (!--counts[hits[begin].key]) weight -= weights[hits[begin].key];
        }
        if (weight > best) best = weight, first = begin, last = end + 1;
    }
    for (; begin < hits.size(); ++begin) counts[hits[begin].key] = 0;

    if (best >= item.least_weight && last > first) {
        // How many hits to drop from one end: they must add less than the terms among them cost.
        const auto surplus = [&](size_t from, int step) {
            for (size_t k = first; k < last; ++k) ++counts[hits[k].key];
            size_t dropped = 0;
            float lost = 0, most_gained = 0;
            for (size_t count = 1, k = from; count < last - first; ++count, k += step) {
                if (!--counts[hits[k].key]) lost += weights[hits[k].key];
                const int64_t gap = int64_t{hits[k + step].place} - hits[from].place;
                const float gained = kGapCost * static_cast<float>(std::abs(gap)) - lost;
                if (gained > most_gained) most_gained = gained, dropped = count;
            }
            for (size_t k = first; k < last; ++k) counts[hits[k].key] = 0;
            return dropped;
        };
        last -= surplus(last - 1, -1);
        first += surplus(first, 1);
        out.push_back(
            grown(text, {region.item, hits[first].place, hits[last - 1].place + 1}, item.reach));
    }
    for (const Weighted key : item.keys) weights[key.id] = 0;
}

}  // namespace fastsim::leaks
