// What the matcher knows of words: a finished record for each, and the pairs that are related.
// recipes/matcher/export.py writes these arrays.
#pragma once

#include <algorithm>
#include <array>

#include "base/arrays.hpp"
#include "text/text.hpp"
#include "text/vocabulary.hpp"

namespace fastsim::matcher {

constexpr size_t kDimensions = 128, kContextSize = 32;
// The length of a word's or a text's vector, before rounding.
constexpr float kVectorLength = 128;
constexpr float kCosineScale = 1 / (kVectorLength * kVectorLength);

// Of a word, a phrase, a piece of a word, or a kind of value.
struct Record {
    enum Flag : uint16_t { kSilent = 1, kMayStartValue = 2, kMayBeWeekday = 4 };

    int8_t vector[kDimensions];
    // What it adds to the context of the word before it, of itself, and of the word after it.
    int8_t to_left[kContextSize], own[kContextSize], to_right[kContextSize];
    uint64_t spelling;  // see spelling_of()
    float weight;
    uint16_t identity;  // the id of its usual spelling
    uint16_t stem;      // the id of its lemma; 0 if it has none
    uint16_t flags;
    uint16_t phrase_tokens;  // of the longest phrase that it starts
    uint32_t unused[3];
};
static_assert(sizeof(Record) == 256);

// The first ids. After kEdge come the kinds of value, in the order of values::Kind.
constexpr uint16_t kEdge = 0, kFirstNoise = 10, kNoiseCount = 256;

// One bit for each pair of neighbouring bytes, the two ends included.
inline uint64_t spelling_of(std::string_view word) {
    uint64_t bits = 0;
    uint32_t before = 0;
    for (const char c : word) {
        bits |= uint64_t{1} << ((before << 8 | uint8_t(c)) * 0x9E3779B1u >> 26);
        before = uint8_t(c);
    }
    return bits | uint64_t{1} << ((before << 8) * 0x9E3779B1u >> 26);
}

class Lexicon {
  public:
    explicit Lexicon(const Arrays& arrays);

    const Record& operator[](size_t id) const { return records_[id]; }
    void prefetch_record(size_t id) const {
        for (size_t line = 0; line < sizeof(Record); line += 64)
            prefetch_line(reinterpret_cast<const char*>(records_ + id) + line);
    }

    // The Evidence bits that a dictionary gives the first stem against the second.
    uint8_t relation(uint16_t stem, uint16_t other) const {
        constexpr uint32_t kBroader = 8, kNarrower = 16;
        const uint32_t key = key_of(stem, other);
        using Four = uint32_t FASTSIM_VECTOR(16);
        Four found{};
        for (size_t at = line_of(key);; at = (at + kLine) & (relations_.size() - 1)) {
            for (size_t k = 0; k < kLine; k += 4) {
                Four entries;
                std::memcpy(&entries, &relations_[at + k], sizeof entries);
                found |= entries & Four(entries >> 8 == (key & 0xFFFFFF));
            }
            if (FASTSIM_LIKELY(relations_[at + kLine - 1] == 0)) break;
        }
        uint64_t halves[2];
        std::memcpy(halves, &found, sizeof halves);
        const auto entry = uint32_t((halves[0] | halves[1]) | (halves[0] | halves[1]) >> 32);
        const uint32_t both = kBroader | kNarrower;
        const uint32_t differ = (entry ^ entry >> 1) & kBroader ? both : 0;
        return uint8_t(entry ^ (differ & -uint32_t(stem > other)));
    }
    void prefetch_relation(uint16_t stem, uint16_t other) const {
        prefetch_line(&relations_[line_of(key_of(stem, other))]);
    }

    // The common word that has this hash, whole or less a letter; or kEdge.
    uint16_t word_of_slip(uint32_t hash) const {
        const uint32_t entry = slip_of(hash);
        return entry >> 16 == uint16_t(hash * kSpread) ? uint16_t(entry) : kEdge;
    }
    void prefetch_slip(uint32_t hash) const { prefetch_line(&slip_of(hash)); }

    // Whether a dictionary has the word of this hash, which has no record and looks like a slip.
    bool is_rare_word(uint32_t hash) const {
        return std::binary_search(rare_words_.begin(), rare_words_.end(), hash);
    }

    // False only if no word has this hash. It is quicker than a look-up, as its table is small.
    bool may_have(uint64_t hash) const { return known_.has(hash); }
    // The same for a phrase that starts with two tokens.
    bool may_start_phrase(const Token& first, const Token& second) const {
        return phrase_starts_.has(hash_of_two(first, second));
    }

    const Vocabulary words;

  private:
    template <size_t kBits>
    struct HashBits {
        void add(uint64_t hash) { words[hash >> (70 - kBits)] |= uint64_t{1} << (hash & 63); }
        bool has(uint64_t hash) const { return words[hash >> (70 - kBits)] >> (hash & 63) & 1; }

        std::vector<uint64_t> words = std::vector<uint64_t>(size_t{1} << (kBits - 6));
    };

    static constexpr size_t kLine = 16;  // entries of `relations_`
    static constexpr uint32_t kSpread = 0x9E3779B1u;

    const uint32_t& slip_of(uint32_t hash) const {
        return slips_[uint64_t{hash * kSpread} * slips_.size() >> 32];
    }
    static uint64_t hash_of_two(const Token& a, const Token& b) { return 3 * a.hash + b.hash; }
    // No two pairs have one key. Its high bits give the line, which holds its low bits. Stems that
    // can have no relation get 0, whose line stays in the cache.
    static uint32_t key_of(uint32_t a, uint32_t b) {
        const uint32_t low = std::min(a, b), high = std::max(a, b);
        return (low << 16 | high) * kSpread & -uint32_t((low != 0) & (low != high));
    }
    size_t line_of(uint32_t key) const {
        return (uint64_t{key} * relations_.size() >> 32) & -kLine;
    }

    const Record* records_;
    // 24 bits of the key, then the bits of the lesser stem against the greater. A full line
    // overflows into the next.
    Span<uint32_t> relations_;
    Span<uint32_t> slips_;  // 16 bits of the key, then an id
    Span<uint32_t> rare_words_;
    HashBits<20> known_;
    HashBits<18> phrase_starts_;
};

}  // namespace fastsim::matcher
