// What the matcher knows of words: a finished record for each, and the pairs that are related.
// recipes/matcher/export.py writes these arrays.
#pragma once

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
    enum Flag : uint16_t { kSilent = 1, kMayStartValue = 2 };

    int8_t vector[kDimensions];
    // What it adds to the context of the word before it, of itself, and of the word after it.
    int8_t to_left[kContextSize], own[kContextSize], to_right[kContextSize];
    uint64_t spelling;   // see spelling_of()
    uint64_t followers;  // bit (id % 64) of each second word of the phrases that it starts
    float weight;
    uint16_t identity;  // the id of its usual spelling
    uint16_t stem;      // the id of its lemma; 0 if it has none
    uint16_t flags;
    uint16_t phrase_tokens;  // of the longest phrase that it starts
    uint32_t unused;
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
        const uint32_t key = uint32_t{stem} << 16 | other;
        for (size_t at = slot_of(key);; at = (at + 1) & (keys_.size() - 1)) {
            if (keys_[at] == key) return relations_[at];
            if (keys_[at] == 0) return 0;
        }
    }
    void prefetch_relation(uint16_t stem, uint16_t other) const {
        prefetch_line(&keys_[slot_of(uint32_t{stem} << 16 | other)]);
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

    static uint64_t hash_of_two(const Token& a, const Token& b) { return 3 * a.hash + b.hash; }
    size_t slot_of(uint32_t key) const {
        return (key * 0x9E3779B97F4A7C15u >> 40) & (keys_.size() - 1);
    }

    const Record* records_;
    Span<uint32_t> keys_;  // linear probing; 0 is empty
    Span<uint8_t> relations_;
    HashBits<20> known_;
    HashBits<18> phrase_starts_;
};

}  // namespace fastsim::matcher
