// All that the guards know about words. recipes/guards/ makes the lists.
#pragma once

#include <string>

#include "base/arrays.hpp"
#include "text/vocabulary.hpp"

namespace fastsim::same {

struct Entry {
    // TRAITS in recipes/guards/__main__.py.
    enum Trait : uint16_t {
        kOrdinary = 1,  // a word of the language, and no name
        kCommon = 2,    // a near miss of it is a typo
        kName = 4,      // in any case
        kGivenName = 8,
        kAcronym = 16,  // a name if it is written in capitals
        kFunction = 32,
        kNegation = 64,
        kStreetType = 128,
        kConjunction = 256,
        kStartsQuestion = 512,
        kStartsObject = 1024,  // "the" or "me", which follow a verb and not a name
        kCapitonym = 2048,     // another word with a capital: "polish"
        kIndivisible = 4096,   // another word with a hyphen or a space: "resign"
        kVerb = 8192,          // more often than not
        kPast = 16384
    };

    uint16_t traits = 0;  // none for an unknown word
    uint32_t lemma = 0;   // 0 for an unknown word
};

// How two words or phrases are related. RELATIONS in recipes/guards/__main__.py.
enum class Relation : uint8_t {
    none,
    spelling,  // St and Street, & and "and": one can always replace the other
    alias,     // Bob and Robert, France and French: they may name one thing
    opposite
};

// Phrases are asked for in lower case, without spaces, hyphens or stops.
class Lexicon {
  public:
    // `arrays` may also hold a user's "synonym_terms", and the group of each in "synonym_groups".
    explicit Lexicon(const Arrays& arrays);

    Entry look_up(uint64_t hash) const {
        const int32_t word = words_.find(hash);
        return word == Vocabulary::kUnknown ? Entry{} : Entry{traits_[word], lemmas_[word] + 1};
    }
    void prefetch(uint64_t hash) const { words_.prefetch(hash); }
    // What look_up() reads after that.
    void prefetch_entry(uint64_t hash) const {
        const size_t word = std::max(words_.find(hash), 0);
        prefetch_line(traits_.data() + word), prefetch_line(lemmas_.data() + word);
    }
    std::string_view lemma(const Entry& entry) const { return words_.word(entry.lemma - 1); }
    bool is_two_word_name(std::string_view phrase) const { return names_.find(phrase) >= 0; }

    // The phrases that are related to some other. relate() takes their numbers, or -1.
    const Vocabulary& phrases() const { return phrases_; }
    Relation relate(int32_t phrase, int32_t other) const;
    // Equal for all spellings of a word, and for some other words: "st" for "street" and "saint".
    std::string_view shortest_spelling(std::string_view word) const {
        const int32_t found = respelt_.find(word);
        return found < 0 ? word : respelt_.word(shortest_[found]);
    }
    // The user's own terms.
    const Vocabulary& synonyms() const { return synonyms_; }
    bool are_synonyms(int32_t term, int32_t other) const {
        return synonym_groups_[term] == synonym_groups_[other];
    }

  private:
    Vocabulary words_, names_, phrases_, respelt_, synonyms_;
    Span<uint16_t> traits_;
    Span<uint32_t> lemmas_, shortest_, first_relative_, relatives_, synonym_groups_;
    Span<uint8_t> relations_;
};

}  // namespace fastsim::same
