// Finds every word and phrase of a hypothesis that could be aligned with one of the reference.
#pragma once

#include <array>
#include <vector>

#include "base/compiler.hpp"
#include "metrics/meteor/sentence.hpp"

namespace fastsim::meteor {

enum Module : uint8_t { kExact, kStem, kSynonym, kParaphrase };
constexpr int kModuleCount = 4;

using Modules = unsigned;  // bit m stands for module m
constexpr Modules kAllModules = (1u << kModuleCount) - 1;

struct Match {
    uint32_t reference, hypothesis;  // where it starts
    uint8_t reference_length, hypothesis_length;
    Module module;
    uint64_t rank;  // orders the matches of a module that start at one reference word
};

using MatchesByModule = std::array<std::vector<Match>, kModuleCount>;

// Where in one block each key occurs.
template <class Key>
class BlockIndex {
  public:
    struct Places {
        uint64_t starts;  // a bit for each word of the block
        Key key;
        uint16_t length, next;
    };

    // Forgets the last block. There must be under 65,536 items.
    void assign(Span<Keyed<Key>> items) {
        for (size_t i = 1; i <= count_; ++i) first_[places_[i].key % kSlots] = 0;
        if (places_.size() <= items.size()) places_.resize(items.size() + 1);
        uint16_t count = 0;
        for (const auto& item : items) {
            const uint64_t start = uint64_t{1} << item.start;
            if (const size_t known = index_of(item.key)) {
                places_[known].starts |= start;
            } else {
                uint16_t& first = first_[item.key % kSlots];
                places_[++count] = {start, item.key, item.length, first};
                first = count;
            }
        }
        count_ = count;
    }

    // Without a start if the block lacks the key.
    const Places& operator[](Key key) const { return places_[index_of(key)]; }
    bool may_have(Key key) const { return first_[key % kSlots] != 0; }

  private:
    static constexpr size_t kSlots = 4096;

    size_t index_of(Key key) const {
        size_t i = first_[key % kSlots];
        // Written so that a hit and a miss take the same branch.
        while (FASTSIM_UNLIKELY((i != 0) & (places_[i].key != key))) i = places_[i].next;
        return i;
    }

    std::array<uint16_t, kSlots> first_{};  // chains of places_, which end at its empty item 0
    std::vector<Places> places_;
    size_t count_ = 0;
};

// Holds only scratch memory. Two limits bound the work, and ordinary sentences meet neither: a
// word keeps its kMaxMatches nearest matches of each module, and is compared with kMaxBlocks
// blocks.
class Matcher {
  public:
    static constexpr size_t kMaxMatches = 63, kMaxBlocks = 64;

    // Each list is in order of reference position, then rank. It lasts until the next call.
    const MatchesByModule& find(const Sentence& hypothesis, const Sentence& reference,
                                const Lexicon& lexicon, Modules modules);

  private:
    void match_forms(size_t hypothesis_block, size_t reference_block);
    void match_synonyms(size_t hypothesis_block, size_t reference_block);
    void match_paraphrases(size_t hypothesis_block, size_t reference_block, const Lexicon& lexicon);
    void add(const Match& match);

    const Sentence *hypothesis_ = nullptr, *reference_ = nullptr;
    BlockIndex<uint64_t> by_stem_;
    BlockIndex<uint32_t> by_number_;
    uint8_t counts_[kModuleCount][kBlockWords];
    MatchesByModule matches_;
};

}  // namespace fastsim::meteor
