// A text as the guards see it: its words, values and meaningful marks, without its layout.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "same/lexicon.hpp"
#include "values/values.hpp"

namespace fastsim::same {

struct Term {
    enum class Kind : uint8_t { word, value, link, mark, comment, sign, end_of_block };
    enum Flag : uint16_t {
        kName = 1,
        kMayBeName = 2,  // it counts as one only against another
        kLiteral = 4,    // quoted, or part of code: no other word can replace it
        kCased = 8,      // an identifier, whose letter case counts
        kMinor = 16,     // "one", or an emoji: it counts only against another of its kind
        kInitial = 32,   // of a sentence or a line
        kSentence = 64,  // the first of a sentence
        kClause = 128,   // the first after a comma or the like
        kCapital = 256,
        kAllCapitals = 512,
        kAsked = 1024,   // the last before a question mark
        kStated = 2048,  // the last before a full stop
        kAfterComma = 4096,
        kQuoted = 8192,
        kOptional = 16384,  // a wording is the same without it: the "#" of "Apt #4"
        kCasedLine = 32768  // in a line that may be code; letter case counts if both are
    };

    uint64_t key;         // equal for the same word in any case, and for the same value
    uint32_t begin, end;  // in the bytes of the normalised text
    Kind kind = Kind::word;
    uint16_t flags = 0;
    Entry entry = {};
    uint32_t value = 0;  // its place in Terms::values

    bool is(Flag flag) const { return flags & flag; }
    bool has(Entry::Trait trait) const { return entry.traits & trait; }
    bool is_word() const { return kind == Kind::word; }
    bool is_unknown() const { return is_word() && entry.traits == 0; }
    // A word that is more than grammar or politeness.
    bool is_content() const {
        return is_word() && (flags & (kName | kLiteral) ||
                             !(entry.traits & (Entry::kFunction | Entry::kNegation)));
    }
};

// A few words that one rule names.
class WordSet {
  public:
    // In lower case, with a space between them.
    explicit WordSet(std::string_view words) {
        for (size_t at = 0, end; at < words.size(); at = end + 1) {
            end = std::min(words.find(' ', at), words.size());
            keys_.push_back(hash_word(words.substr(at, end - at)));
            filter_ |= uint64_t{1} << keys_.back() % 64;
        }
    }

    bool holds(uint64_t key) const {
        return filter_ >> key % 64 & 1 && std::find(keys_.begin(), keys_.end(), key) != keys_.end();
    }
    bool holds(const Term& term) const { return holds(term.key); }

  private:
    std::vector<uint64_t> keys_;
    uint64_t filter_ = 0;
};

// A word or value of another language, as the glossary reads it.
struct Gloss {
    static constexpr uint64_t kRareWord = 1;  // known, but no one English word says it

    uint64_t key;
    uint32_t begin, end;
    uint64_t english;  // the hash of its English word; 0 if it is unknown
    bool is_name;
    const values::Value* value;
};

// Meant to be reused.
struct Terms {
    // `glosses` is empty for English. `source` is not blank, and must outlive the terms.
    void read(const Lexicon& lexicon, const Text& source, Span<Gloss> glosses);

    std::string_view cased(const Term& term) const {
        return text->normal().substr(term.begin, term.end - term.begin);
    }
    // Appends the term as the lexicon spells phrases.
    void append_spelling(const Term& term, std::string& out) const;

    const Text* text = nullptr;
    std::vector<Term> all;
    std::vector<values::Value> values;
    std::vector<uint32_t> columns;  // for each token: its column if it starts a line, else 0
};

// Flags the words that are names, by their capitals and their neighbours.
void mark_names(std::vector<Term>& terms);

}  // namespace fastsim::same
