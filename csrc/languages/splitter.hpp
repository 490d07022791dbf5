// Cuts a text into the words of the glossary, and leaves the rest as it stands.
#pragma once

#include <vector>

#include "languages/glossary.hpp"

namespace fastsim::languages {

struct Piece {
    const Entry* entry;  // null for what the glossary lacks
    uint64_t identity;
    uint32_t begin, end;     // bytes of the normalised text
    uint32_t token;          // in which it begins
    bool is_denied = false;  // by an ending that its entry knows nothing of

    std::string_view spelling(const Text& text) const {
        return text.lower().substr(begin, end - begin);
    }
    bool is_whole_token(const Text& text) const {
        return begin == text.tokens()[token].begin && end == text.tokens()[token].end();
    }
};

// Lives for one text. splitter.cpp has the scripts with spaces, and unspaced.cpp the others.
class Splitter {
  public:
    Splitter(const Glossary& glossary, const Identifier& identifier, const EnglishWords& english,
             const Text& text, Language language, std::vector<Piece>& out)
        : glossary_(glossary),
          identifier_(identifier),
          english_(english),
          text_(text),
          language_(language),
          out_(out) {}

    // The pieces are in order, and cover every word but some endings and apostrophes.
    void split();

    // Thai, kana, Han and Hangul.
    static bool is_unspaced(char32_t code) {
        return (code >= 0xE01 && code <= 0xE4E) || code == 0x3005 ||
               (code >= 0x3041 && code <= 0x30FF && code != 0x30FB) ||
               (code >= 0x3400 && code <= 0x9FFF) || (code >= 0xAC00 && code <= 0xD7A3);
    }

  private:
    // Some characters as the keys spell them, with the place of each in both spellings.
    struct Folded {
        static constexpr size_t kMost = 64;

        // Reads up to kMost characters of the bytes [begin, end).
        Folded(const Glossary& glossary, std::string_view lower, uint32_t begin, uint32_t end);

        uint64_t hash(size_t first, size_t last) const {
            return hash_padded({bytes + starts[first], size_t{starts[last]} - starts[first]});
        }

        size_t size = 0;
        char bytes[kMost * Glossary::kMostFoldedBytes + 16];
        uint16_t starts[kMost + 1];
        uint32_t origins[kMost + 1];
    };

    const Entry* find(uint64_t hash) const {
        return glossary_.in_language(glossary_.find(hash), hash, language_);
    }
    bool has_habit(Identifier::Habit habit) const {
        return identifier_.has_habit(language_, habit);
    }
    void add(const Entry* entry, uint64_t identity, uint32_t begin, uint32_t end);
    void add_verbatim(uint32_t begin, uint32_t end);

    bool is_left_to_english(const Token& token) const;
    void join_phrase();
    void add_mixed(uint32_t begin, uint32_t end);
    void add_spaced(uint32_t begin, uint32_t end);
    bool may_cut(uint32_t begin, uint64_t hash) const;
    size_t longest_stem(const Folded& word, size_t first, const Entry*& entry) const;
    bool add_numerals(const Folded& word);
    bool add_negated(const Folded& word);
    void note_turkish_negation(const Folded& word, size_t known_letters);
    bool add_stems(const Folded& word);
    void add_unspaced(uint32_t begin, uint32_t end);
    uint32_t add_cheapest_words(const Folded& run, bool is_whole);

    const Glossary& glossary_;
    const Identifier& identifier_;
    const EnglishWords& english_;
    const Text& text_;
    const Language language_;
    std::vector<Piece>& out_;
    size_t token_ = 0;
};

}  // namespace fastsim::languages
