#include "aligner/lexicon.hpp"

#include "base/compiler.hpp"

namespace fastsim::aligner {
namespace {

constexpr uint32_t kRelationMask = 31;
// Two rare words with the same parts are still two words.
constexpr float kRareNoise = 0.55f;

uint64_t hash_of_pair(uint32_t a, uint32_t b) { return hash_mix(std::min(a, b), std::max(a, b)); }

// The slot that holds the pair, or else the empty one where it belongs.
size_t slot_of(const Table<uint32_t>& pairs, uint64_t hash) {
    const size_t mask = pairs.size() - 1;
    size_t at = hash & mask;
    while (pairs[at] && (pairs[at] ^ hash >> 32) > kRelationMask) at = (at + 1) & mask;
    return at;
}

}  // namespace

Lexicon::Lexicon(const Arrays& arrays, const Records& records)
    : is_present(arrays.has_switch("lexicon")), records_(records), pairs_(1) {
    letter_runs.add(records.words);
    if (!is_present) return;
    rare_words_ = Vocabulary(arrays.get<uint8_t>("rare_words"));
    rare_parts_ = arrays.matrix<uint16_t>("rare_parts", Arrays::kAny, kRareParts);
    arrays.indices<uint16_t>("rare_parts", records.size());
    rare_shares_ = arrays.get<uint8_t>("rare_shares", rare_parts_.rows * kRareParts);
    rare_lemmas_ = arrays.indices<uint32_t>("rare_lemmas", records.size() + rare_parts_.rows,
                                            rare_words_.size());
    prefixes_ = Vocabulary(arrays.get<uint8_t>("prefixes"));
    prefix_kinds_ = arrays.indices<uint8_t>("prefix_kinds", 3, prefixes_.size());
    for (size_t id = 0; id < prefixes_.size(); ++id) {
        const std::string_view word = prefixes_.word(id);
        if (!word.empty()) prefix_sizes_[first_letters(word)] |= size_bit(word);
    }
    letter_runs.add(rare_words_);
    typos = TypoIndex(records.words, arrays.indices<uint16_t>("typo_targets", records.size()));

    const auto kinds = arrays.indices<uint8_t>("related_kinds", kRelations);
    const auto lemmas = arrays.get<uint32_t>("related_pairs", 2 * kinds.size());
    size_t capacity = 1;
    while (2 * capacity <= 3 * kinds.size()) capacity *= 2;
    pairs_.resize(capacity);
    for (size_t i = 0; i < kinds.size(); ++i) {
        const uint64_t hash = hash_of_pair(lemmas[2 * i], lemmas[2 * i + 1]);
        pairs_[slot_of(pairs_, hash)] = (hash >> 32 & ~kRelationMask) | kinds[i];
    }
}

float Lexicon::add_parts(uint32_t lemma, float share, Units& out) const {
    if (lemma < records_.size()) {
        out.add_part(records_.vector(lemma), share);
        return 0;
    }
    const size_t row = lemma - records_.size();
    for (size_t k = 0; k < kRareParts; ++k) {
        out.add_part(records_.vector(rare_parts_.row(row)[k]),
                     share / 255 * rare_shares_[row * kRareParts + k]);
    }
    return share * kRareNoise;
}

Prefix Lexicon::find_prefix(std::string_view start) const {
    const int32_t found = prefixes_.find(start);
    return found == Vocabulary::kUnknown ? Prefix::none : static_cast<Prefix>(prefix_kinds_[found]);
}

void Lexicon::prefetch_relation(uint32_t lemma, uint32_t other) const {
    prefetch_line(&pairs_[hash_of_pair(lemma, other) & (pairs_.size() - 1)]);
}

Relation Lexicon::relation(uint32_t lemma, uint32_t other) const {
    return static_cast<Relation>(pairs_[slot_of(pairs_, hash_of_pair(lemma, other))] &
                                 kRelationMask);
}

}  // namespace fastsim::aligner
