// The `meteor` resource: function words, WordNet synsets and the table of paraphrases.
// fastsim/resources/_meteor.py writes it, and describes the arrays.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/arrays.hpp"
#include "base/compiler.hpp"
#include "text/vocabulary.hpp"

namespace fastsim::meteor {

// Rows of numbers.
struct Lists {
    std::vector<uint32_t> offsets{0}, values;

    size_t size() const { return offsets.size() - 1; }
    Span<uint32_t> operator[](size_t row) const {
        return {values.data() + offsets[row], offsets[row + 1] - offsets[row]};
    }
    void end_row() { offsets.push_back(static_cast<uint32_t>(values.size())); }
};

class Lexicon {
  public:
    static constexpr const char* kName = "meteor";
    static constexpr size_t kMaxPhraseWords = 7;
    static constexpr uint32_t kNoPhrase = 0;

    // Synsets may be read this many at a time, past the end of a word's own.
    static constexpr size_t kSynsetPadding = 8;

    // A phrase of the table, or the beginning of one.
    struct Phrase {
        uint32_t number = kNoPhrase;  // numbers rise in alphabetical order
        uint32_t followers = 0;       // a Bloom filter of the words that lengthen it

        static uint32_t bit_of(int32_t word) { return 1u << (word & 31); }
    };

    struct Entry {
        uint64_t stem;  // a hash
        Phrase phrase{};
        uint32_t first_synset = 0;
        uint16_t synset_count = 0;
        bool is_function_word = false;
    };

    explicit Lexicon(const Arrays& arrays);

    const Vocabulary& words() const { return words_; }
    const Entry& entry(int32_t word) const { return entries_[word]; }
    const Entry* entries() const { return entries_.data(); }
    // What the entry of a word outside words() would be. `buffer` is scratch memory.
    Entry entry_of_unknown(std::string_view word, std::string& buffer) const;

    // Those of the word itself and of its base forms.
    Span<uint32_t> synsets(const Entry& entry) const {
        return {synsets_.values.data() + entry.first_synset, entry.synset_count};
    }

    // A phrase's key is made of its words' hashes, so it can be fetched before they are looked up.
    // That of one word is its hash.
    static uint64_t longer_key(uint64_t key, uint64_t word_hash) {
        return key * 0x9E3779B97F4A7C15u + word_hash;
    }

    // The phrase that is one word longer, and has `key`; kNoPhrase if none of the table starts so.
    Phrase extend(uint32_t phrase, int32_t word, uint64_t key) const {
        return edges_[slot(phrase, word, key)].longer;
    }
    void prefetch_phrase(uint64_t key) const { prefetch_line(&edges_[first_slot(key)]); }

    Span<uint32_t> paraphrases(uint32_t phrase) const {
        return {paraphrases_.data() + phrase + 1, paraphrases_[phrase]};
    }
    void prefetch_paraphrases(uint32_t phrase) const {
        prefetch_line(paraphrases_.data() + phrase);
        prefetch_line(paraphrases_.data() + std::min<size_t>(phrase + 16, paraphrases_.size()));
    }

  private:
    struct Edge {
        uint32_t phrase = kNoPhrase;
        int32_t word = 0;
        Phrase longer;
    };

    size_t first_slot(uint64_t key) const { return (key >> 32) * edges_.size() >> 32; }
    size_t slot(uint32_t phrase, int32_t word, uint64_t key) const {
        for (size_t at = first_slot(key);; at = at + 1 == edges_.size() ? 0 : at + 1) {
            const Edge& edge = edges_[at];
            if (edge.phrase == kNoPhrase || (edge.phrase == phrase && edge.word == word)) return at;
        }
    }

    int32_t regular_base(std::string_view word, std::string& buffer) const;
    void read_words(const Arrays& arrays);
    std::vector<uint32_t> read_paraphrases(const Arrays& arrays);
    void read_phrases(const Arrays& arrays, const std::vector<uint32_t>& numbers);

    Vocabulary words_;
    Table<Entry> entries_;
    Lists synsets_;  // a row for each word; then more rows, for words that also inherit synsets
    Table<Edge> edges_;
    // For each phrase, a count and that many phrases. A phrase's number is the place of its count.
    Table<uint32_t> paraphrases_;
};

}  // namespace fastsim::meteor
