#include "coverage/passage_index.hpp"

#include <numeric>

namespace fastsim::coverage {
namespace {

using matcher::Reading;
using Scored = PassageIndex::Scratch::Scored;

constexpr size_t kByWords = 5, kByVector = 3;  // passages
constexpr size_t kMostPostings = 1024;         // that one claim reads, the rarest keys' first

// Calls visit(key) for the word, and for the three words that end in it.
template <class Visit>
void for_keys(const Reading& text, size_t word, Visit visit) {
    const matcher::Units& units = text.units;
    const uint16_t stem = units[word].record->stem;
    visit(stem ? stem : units[word].identity);
    if (word < 2) return;
    visit(hash_mix(hash_mix(units[word - 2].identity, units[word - 1].identity),
                   units[word].identity));
}

void add_best(std::vector<Scored>& scored, size_t count, std::vector<uint32_t>& out) {
    const auto end = scored.begin() + std::min(count, scored.size());
    std::partial_sort(scored.begin(), end, scored.end(), [](Scored a, Scored b) {
        return a.score != b.score ? a.score > b.score : a.passage < b.passage;
    });
    for (auto best = scored.begin(); best != end; ++best) out.push_back(best->passage);
}

}  // namespace

void PassageIndex::assign(const Text& source, const Reading& text, const documents::Words& words) {
    passages_.assign(source, words);
    is_short_ = text.size() <= kShortWhole;
    if (is_short_) return;
    keys_.reset(2 * text.size());
    last_passage_.assign(2 * text.size(), UINT32_MAX);
    pairs_.clear();
    for (uint32_t passage = 0; passage < passages_.size(); ++passage) {
        for (size_t word = passages_[passage].first; word < passages_[passage].last; ++word) {
            for_keys(text, word, [&](uint64_t key) {
                const uint32_t id = keys_.add(key);
                if (last_passage_[id] != passage) pairs_.emplace_back(id, passage);
                last_passage_[id] = passage;
            });
        }
    }
    offsets_.assign(keys_.size() + 1, 0);
    for (const auto& pair : pairs_) ++offsets_[pair.first];
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    postings_.resize(pairs_.size());
    for (const auto& [id, passage] : pairs_) postings_[--offsets_[id]] = passage;
}

void PassageIndex::score_by_words(const Reading& claim, Scratch& scratch) const {
    scratch.lookups.clear();
    for (size_t word = 0; word < claim.size(); ++word) {
        for_keys(claim, word, [&](uint64_t key) {
            const uint32_t id = keys_.find(key);
            if (id == SymbolIds::kAbsent) return;
            scratch.lookups.push_back(
                {offsets_[id], offsets_[id + 1], claim.records[word]->weight});
        });
    }
    std::stable_sort(scratch.lookups.begin(), scratch.lookups.end(),
                     [](auto& a, auto& b) { return a.end - a.begin < b.end - b.begin; });
    if (scratch.scores.size() < passages_.size()) scratch.scores.resize(passages_.size());
    scratch.scored.clear();
    size_t left = kMostPostings;
    for (const Scratch::Lookup& lookup : scratch.lookups) {
        for (size_t k = lookup.begin; k < lookup.end && left; ++k, --left) {
            float& score = scratch.scores[postings_[k]];
            if (score == 0) scratch.scored.push_back({0, postings_[k]});
            score += lookup.weight;
        }
    }
    for (Scored& entry : scratch.scored) std::swap(entry.score, scratch.scores[entry.passage]);
}

void PassageIndex::choose(const Reading& claim, bool by_vector, Scratch& scratch,
                          std::vector<Stretch>& passages) const {
    if (is_short_) return passages.assign(passages_.begin(), passages_.end());
    const auto count = static_cast<uint32_t>(passages_.size());
    std::vector<uint32_t>& out = scratch.chosen;
    out.clear();
    score_by_words(claim, scratch);
    add_best(scratch.scored, kByWords, out);
    // The claim may run over the ends of the best one.
    if (!out.empty()) {
        if (out[0] > 0) out.push_back(out[0] - 1);
        if (out[0] + 1 < count) out.push_back(out[0] + 1);
    }
    if (by_vector) {
        const simd::TextVector vector{claim.vector, 1 / matcher::kVectorLength};
        scratch.scored.clear();
        for (uint32_t i = 0; i < count; ++i)
            scratch.scored.push_back(
                {simd::cosine(vector, passages_.vector(i), matcher::kDimensions), i});
        add_best(scratch.scored, kByVector, out);
    }
    if (out.empty()) out.push_back(0);
    std::sort(out.begin(), out.end());
    out.erase(std::unique(out.begin(), out.end()), out.end());
    passages.clear();
    for (const uint32_t i : out) passages.push_back(passages_[i]);
}

}  // namespace fastsim::coverage
