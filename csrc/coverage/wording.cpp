#include "coverage/wording.hpp"

#include <algorithm>
#include <numeric>

namespace fastsim::coverage {
namespace {

constexpr uint32_t kMostLetters = 7;
constexpr uint32_t kLeastPercent = 48;  // of a part's weight
// A pair in more parts than this is left out, unless it is among a part's rarest few.
constexpr uint32_t kMostParts = 24;
constexpr size_t kAlwaysKept = 4;

}  // namespace

void list_word_pairs(const Text& text, std::vector<WordPair>& out) {
    out.clear();
    WordPair previous{};
    for (const Token& token : text.tokens()) {
        if (!token.is_word()) continue;
        const WordPair word{token.hash, std::min<uint32_t>(token.size, kMostLetters)};
        if (previous.weight)
            out.push_back({hash_mix(previous.hash, word.hash), previous.weight + word.weight});
        previous = word;
    }
}

WordingFinder::WordingFinder(std::vector<std::vector<WordPair>> parts) {
    size_t total = 0;
    for (const auto& pairs : parts) total += pairs.size();
    pairs_.reset(total);
    std::vector<uint32_t> holders(total);
    // From here on a pair's `hash` is its number.
    for (auto& pairs : parts) {
        parts_.push_back({static_cast<uint32_t>(pairs.size() * 5 / 4 + 4), 0});
        for (WordPair& pair : pairs) pair.hash = pairs_.add(pair.hash);
        std::sort(pairs.begin(), pairs.end(),
                  [](WordPair a, WordPair b) { return a.hash < b.hash; });
        const auto same = [](WordPair a, WordPair b) { return a.hash == b.hash; };
        pairs.erase(std::unique(pairs.begin(), pairs.end(), same), pairs.end());
        for (WordPair pair : pairs) ++holders[pair.hash];
    }
    offsets_.resize(pairs_.size() + 1);
    for (auto& pairs : parts) {
        std::stable_sort(pairs.begin(), pairs.end(),
                         [&](WordPair a, WordPair b) { return holders[a.hash] < holders[b.hash]; });
        while (pairs.size() > kAlwaysKept && holders[pairs.back().hash] > kMostParts)
            pairs.pop_back();
        for (WordPair pair : pairs) ++offsets_[pair.hash];
    }
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    postings_.resize(offsets_.back());
    for (uint32_t part = 0; part < parts.size(); ++part) {
        uint64_t weight = 0;
        for (WordPair pair : parts[part]) {
            postings_[--offsets_[pair.hash]] = {part, pair.weight};
            weight += pair.weight;
        }
        parts_[part].least_weight = static_cast<uint32_t>((weight * kLeastPercent + 99) / 100);
    }
}

void WordingFinder::find(const Text& text, Scratch& scratch, std::vector<uint32_t>& out) const {
    if (scratch.place > UINT32_MAX / 2) scratch = {};
    scratch.tallies.resize(parts_.size());
    scratch.last_seen.resize(postings_.size());
    list_word_pairs(text, scratch.pairs);
    const uint32_t first_place = scratch.place;
    for (const WordPair& pair : scratch.pairs) {
        const uint32_t place = scratch.place++, id = pairs_.find(pair.hash);
        if (id == SymbolIds::kAbsent) continue;
        for (size_t k = offsets_[id]; k < offsets_[id + 1]; ++k) {
            const Posting posting = postings_[k];
            const Part part = parts_[posting.part];
            Scratch::Tally& tally = scratch.tallies[posting.part];
            if (tally.found_at >= first_place) continue;
            if (tally.start < first_place || place - tally.start >= 2 * part.block_size) {
                tally = {place, place};
            } else if (place - tally.start >= part.block_size) {
                tally = {place, tally.start, 0, tally.weight};
            }
            const uint32_t seen = scratch.last_seen[k];
            scratch.last_seen[k] = place;
            if (seen >= tally.start) continue;
            if (seen >= tally.previous_start) tally.previous_weight -= posting.weight;
            tally.weight += posting.weight;
            if (tally.weight + tally.previous_weight < part.least_weight) continue;
            tally.found_at = place;
            out.push_back(posting.part);
        }
    }
}

}  // namespace fastsim::coverage
