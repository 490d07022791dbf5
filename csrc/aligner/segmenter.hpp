// Groups English tokens into units, and finds each one's record.
// segmenter.cpp has the main loop, value_units.cpp the values, and unknown_words.cpp the words that
// have no record.
#pragma once

#include "aligner/lexicon.hpp"

namespace fastsim::aligner {

class Segmenter final : public UnitSource {
  public:
    // With the switch "values" it also reads typed values, letters as labels, and markup.
    Segmenter(const Arrays& arrays, const Records& records, const Lexicon& lexicon);

    void prefetch(const Text& text) const override;
    void segment(const Text& text, Units& out) const override;

    // Adds the unit of a value that values::read_value() found in `text`.
    void add_value(const Text& text, const values::Value& value, Units& out) const;
    // Adds what starts at one token, and returns the token after that.
    size_t add_token(const Text& text, size_t first, Units& out) const;
    // Adds a part of a token, whose key in the word list would be `hash`.
    void add_fragment(const Text& text, uint32_t begin, uint32_t end, uint64_t hash,
                      Units& out) const;

  private:
    // Most tokens are `plain`, and take the short way through segment().
    enum class Role : uint8_t {
        plain,
        number,
        letter,
        hyphen,
        stop,
        silent,
        bracket,
        accented,
        weekday
    };
    struct Roles {
        Role role : 4;
        bool may_start_value : 1, may_start_markup : 1;

        bool is_plain() const {
            return role == Role::plain && !may_start_value && !may_start_markup;
        }
    };

    // A word that may not stand in the text as it is spelt here. `spelling` is padded as in a Text.
    struct Spelt {
        std::string_view spelling;
        uint64_t hash;
        uint32_t begin, end;
        uint16_t flags;
    };

    // These return the token after what they read, or `first` if no such thing starts there.
    size_t add_plain_words(const Text& text, size_t first, Units& out) const;
    size_t add_next(const Text& text, size_t first, Units& out) const;
    size_t add_special(const Text& text, size_t first, Roles roles, Units& out) const;
    size_t add_by_role(const Text& text, size_t first, Role role, Units& out) const;
    size_t add_markup(const Text& text, size_t first, Units& out) const;
    size_t add_bare_number(const Text& text, size_t first, Units& out) const;
    size_t add_acronym(const Text& text, size_t first, Units& out) const;
    size_t add_weekday(const Text& text, size_t first, Units& out) const;
    size_t add_label(const Text& text, size_t first, Units& out) const;

    bool join_hyphenated(const Text& text, size_t hyphen, Units& out) const;
    void add_number(double value, uint32_t begin, uint32_t end, Units& out) const;
    int32_t numeral_record(double value, bool ordinal) const;
    int32_t add_code_parts(std::string_view code, Units& out) const;
    void add_noise(uint64_t identity, Generic record, uint32_t begin, uint32_t end, uint16_t flags,
                   Units& out) const;

    void add_unlisted(const Text& text, const Token& token, Units& out) const;
    bool add_listed(const Spelt& word, Units& out) const;
    bool add_camel_case(const Text& text, const Token& token, Units& out) const;
    bool add_prefixed(const Spelt& word, Units& out) const;
    bool add_misspelt_rare_word(const Spelt& word, Units& out) const;
    void add_unknown(const Spelt& word, LetterRuns::Bounds bounds, bool may_be_typo,
                     Units& out) const;
    void add_by_ends(const Spelt& word, LetterRuns::Bounds bounds, bool may_split,
                     Units& out) const;
    void add_by_ends(const Spelt& word, Units& out) const {
        add_by_ends(word, lexicon_.letter_runs.bounds(word.spelling), false, out);
    }

    static uint16_t name_flag(const Token& token) {
        return (token.is_capitalized() & (token.begin > 1)) * Unit::kName;
    }
    static Spelt spelt(const Text& text, const Token& token) {
        return {text.lower(token), token.hash, token.begin, token.end(), name_flag(token)};
    }

    const Records& records_;
    const Lexicon& lexicon_;
    const bool reads_values_;
    std::vector<Roles> roles_;  // of each record
};

// In a title or in shouting, capitals don't mark names.
void drop_names_if_common(Units& units);

}  // namespace fastsim::aligner
