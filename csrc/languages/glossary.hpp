// The words and stems of other languages, each with its nearest English word. A network's own
// glossary adds what else that network needs. recipes/multilingual/ makes it.
#pragma once

#include "languages/identifier.hpp"

namespace fastsim::languages {

// The end of a row of the glossary. The bytes before it are the network's.
struct Entry {
    enum Flag : uint8_t {
        kHasVariants = 1,   // some language means something else by this spelling
        kStartsPhrase = 2,  // this word and the next may have an entry together
        kNegated = 4,       // the word holds its own "not", as Turkish and Czech verbs do
        kNumeral = 8,
        kName = 16,
        kLoose = 32,  // the English word is only the nearest one, and no translation
        kNoStem = 64  // longer words that start so are other words
    };

    uint16_t english;
    uint16_t detail;       // for a numeral, the place of its value, from 1
    uint8_t step, weight;  // the network's
    uint8_t flags;
    uint8_t cost;  // where words are not spaced: -8 times the logarithm of its frequency
};
static_assert(sizeof(Entry) == 8);

// The English words that a network knows, and those that its glossary's entries name.
class EnglishWords {
  public:
    enum Trait : uint8_t { kStartsValue = 1, kNegation = 2, kEndsClause = 4, kNot = 8 };

    // Whether the network knows the word.
    virtual bool has(uint64_t hash) const = 0;
    // Empty, and 0, if the entry names none.
    virtual std::string_view word(const Entry& entry) const = 0;
    virtual uint8_t traits(const Entry& entry) const = 0;

  protected:
    ~EnglishWords() = default;
};

// It reads no row before it is asked, so it opens in no time.
class Glossary {
  public:
    static constexpr size_t kMostFoldedBytes = 6;  // of one character

    Glossary(const Arrays& arrays, size_t row_bytes)
        : rows_(arrays.matrix<uint16_t>("entries", Arrays::kAny, row_bytes / 2)),
          keys_(arrays, rows_.rows),
          numerals_(arrays.get<double>("numerals")),
          folding_(arrays.matrix<uint16_t>("folding", 0x10000, 2)) {}

    void prefetch(uint64_t hash) const { keys_.prefetch(hash); }
    // Null if there is none. It starts to load the entry, but doesn't wait for it.
    const Entry* find(uint64_t hash) const {
        const uint32_t number = keys_.find(hash);
        if (number == KeyTable::kUnknown) return nullptr;
        const Entry* entry = reinterpret_cast<const Entry*>(rows_.row(number + size_t{1})) - 1;
        prefetch_line(entry);
        return entry;
    }
    // What `entry`, which was found under `hash`, means in a language.
    const Entry* in_language(const Entry* entry, uint64_t hash, Language language) const {
        const bool varies = entry && entry->flags & Entry::kHasVariants;
        const Entry* own = varies ? find(variant_key(hash, language)) : nullptr;
        return own ? own : entry;
    }
    size_t number(const Entry& entry) const {
        return (reinterpret_cast<const uint16_t*>(&entry) - rows_.data) / rows_.columns;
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
    MatrixView<uint16_t> rows_;
    KeyTable keys_;
    Span<double> numerals_;
    MatrixView<uint16_t> folding_;
};

}  // namespace fastsim::languages
