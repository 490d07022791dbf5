// The words and stems of other languages, each told by way of an English record.
// recipes/multilingual/ makes it.
#pragma once

#include "aligner/languages/identifier.hpp"
#include "aligner/languages/offset.hpp"

namespace fastsim::aligner {

constexpr size_t kSignBytes = Offset::kDimensions / 8;

// A word's vector is that of its English record, moved by the same step up or down in each
// dimension. So an entry takes 32 bytes, where a record takes 256.
struct Entry {
    enum Flag : uint8_t {
        kHasVariants = 1,   // some language means something else by this spelling
        kStartsPhrase = 2,  // this word and the next may have an entry together
        kNegated = 4,       // the word holds its own "not", as Turkish and Czech verbs do
        kNumeral = 8,
        kName = 16,
        kLoose = 32,  // the record is only the nearest one, and no translation
        kNoStem = 64  // longer words that start so are other words
    };

    uint8_t signs[kSignBytes];
    uint16_t record;
    uint16_t detail;  // from 1, the place of a numeral's value, or of a common word's finer signs
    uint8_t step;     // in 255ths; the record has the rest
    uint8_t weight;   // times the record's weights, in 64ths
    uint8_t flags;
    uint8_t cost;  // where words are not spaced: -8 times the logarithm of its frequency
};
static_assert(sizeof(Entry) == 32);

class Glossary {
  public:
    static constexpr const char* kName = "multilingual";
    static constexpr size_t kMostFoldedBytes = 6;  // of one character

    explicit Glossary(const Arrays& arrays)
        : entries_(arrays.matrix<uint16_t>("entries", Arrays::kAny, sizeof(Entry) / 2)),
          keys_(arrays, entries_.rows),
          finer_signs_(arrays.matrix<uint8_t>("finer_signs", Arrays::kAny, kSignBytes)),
          numerals_(arrays.get<double>("numerals")),
          folding_(arrays.matrix<uint16_t>("folding", 0x10000, 2)) {}

    void prefetch(uint64_t hash) const { keys_.prefetch(hash); }
    // Null if there is none. It starts to load the entry, but doesn't wait for it.
    const Entry* find(uint64_t hash) const {
        const uint32_t number = keys_.find(hash);
        if (number == KeyTable::kUnknown) return nullptr;
        prefetch_line(entries_.row(number));
        return reinterpret_cast<const Entry*>(entries_.row(number));
    }
    // What `entry`, which was found under `hash`, means in a language.
    const Entry* in_language(const Entry* entry, uint64_t hash, Language language) const {
        const bool varies = entry && entry->flags & Entry::kHasVariants;
        const Entry* own = varies ? find(variant_key(hash, language)) : nullptr;
        return own ? own : entry;
    }
    size_t number(const Entry& entry) const {
        return &entry - reinterpret_cast<const Entry*>(entries_.data);
    }

    const uint8_t* finer_signs(const Entry& entry) const {
        const size_t row = entry.detail - size_t{1};
        const bool has = row < finer_signs_.rows && !(entry.flags & Entry::kNumeral);
        return has ? finer_signs_.row(row) : entry.signs;
    }
    // Negative unless the entry is a numeral.
    double numeral(const Entry& entry) const {
        const size_t row = entry.detail - size_t{1};
        return entry.flags & Entry::kNumeral && row < numerals_.size() ? numerals_[row] : -1;
    }

    // The two characters that stand for `code` in a key; 0 is none.
    std::pair<char32_t, char32_t> fold(char32_t code) const {
        if (code >= folding_.rows) return {code, 0};
        return {folding_.row(code)[0], folding_.row(code)[1]};
    }

  private:
    MatrixView<uint16_t> entries_;
    KeyTable keys_;
    MatrixView<uint8_t> finer_signs_;
    Span<double> numerals_;
    MatrixView<uint16_t> folding_;
};

}  // namespace fastsim::aligner
