// Tells a text's language by naive Bayes, over common words and over letters outside ASCII.
#pragma once

#include "languages/key_table.hpp"
#include "text/text.hpp"

namespace fastsim::languages {

// A place in the resource's list of languages: LANGUAGES in recipes/multilingual/spelling.py.
using Language = uint8_t;
constexpr Language kEnglish = 0, kCzech = 4, kGerman = 6, kFrench = 11, kPolish = 21, kTurkish = 27;
constexpr Language kUndecided = 31;
constexpr size_t kMostLanguages = 32;

class Identifier {
  public:
    static constexpr const char* kName = "languages";
    static constexpr uint8_t kLetterVariant = 255;

    enum Habit : uint8_t {
        kDecimalComma = 1,
        kCapitalNouns = 2,
        kJoinedParticles = 4,  // "and", "the" and "in" are written as part of the next word
        kCompounds = 8,
        kLongEndings = 16,
        kNegativePrefix = 32,  // "ne" before any verb
        kNegationLast = 64     // "not" follows the word that it denies
    };

    explicit Identifier(const Arrays& arrays);

    void prefetch(const Text& text) const;
    Language identify(const Text& text) const;
    bool has_habit(Language language, Habit habit) const { return habits_[language] & habit; }

    bool is_plainly_foreign(const Text& text) const;
    // A word's votes for English, less its most for another language. 0 if it is rare in all.
    int lead_of_english(uint64_t hash) const;

  private:
    struct Tally {
        Language leader;  // of the languages other than English
        int32_t lead;     // its votes less those of English
        int32_t english, voters;
    };

    Tally tally(const Text& text, bool once_a_word = false) const;

    MatrixView<uint8_t> votes_;  // 4 bits a language: the logarithm of the key's frequency there
    KeyTable keys_;
    Span<uint8_t> habits_;
};

}  // namespace fastsim::languages
