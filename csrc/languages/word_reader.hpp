// Reads the pieces of a text as values, words and negations. A network's own reader makes its units
// of them.
#pragma once

#include "languages/value_reader.hpp"

namespace fastsim::languages {

// Lives for one text.
class WordReader {
  public:
    WordReader(const Glossary& glossary, const Identifier& identifier, const EnglishWords& english,
               const Text& text, Span<Piece> pieces, Language language)
        : text_(text),
          language_(language),
          identifier_(identifier),
          english_(english),
          pieces_(pieces),
          values_(glossary, english, text, pieces,
                  identifier.has_habit(language, Identifier::kDecimalComma)) {}

    void read();

  protected:
    // Something that was added.
    struct Said {
        uint8_t traits;  // those of EnglishWords
        uint32_t begin, end;
    };

    ~WordReader() = default;

    virtual size_t count() const = 0;
    virtual Said said(size_t place) const = 0;

    virtual void add_value(const values::Value& value) = 0;
    virtual void add_entry(const Piece& piece) = 0;
    // `is_alone` if the piece means nothing else, and `is_ending` if it denies the word before it.
    virtual void add_not(const Piece& piece, bool is_alone, bool is_ending) = 0;
    // Returns false if the network lacks the word.
    virtual bool add_english(const Piece& piece, std::string_view word) = 0;
    // These two read marks, names and unknown words as in English. The first returns the next
    // token.
    virtual size_t add_token(size_t token) = 0;
    virtual void add_fragment(const Piece& piece) = 0;

    const Text& text_;
    const Language language_;

  private:
    void read_word(const Piece& piece);
    bool read_particle(const Piece& piece);
    void read_negation(const Piece& piece, bool is_alone);
    bool is_negated_already(const Piece& piece) const;
    size_t read_verbatim(size_t first);

    const Identifier& identifier_;
    const EnglishWords& english_;
    const Span<Piece> pieces_;
    const ValueReader values_;
};

}  // namespace fastsim::languages
