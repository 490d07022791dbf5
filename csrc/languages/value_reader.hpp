// Reads numbers, quantities and dates in any language, by putting the words into English first:
// "zwei Millionen Euro" is read as "2000000 euros", and "1. Juni 2025" as "1 June 2025".
#pragma once

#include <string>

#include "languages/splitter.hpp"
#include "values/values.hpp"

namespace fastsim::languages {

// Whether a figure has a comma that can't be one between thousands, as in "1.234,5" or "3,5".
bool has_decimal_comma(std::string_view figure);

// Lives for one text.
class ValueReader {
  public:
    ValueReader(const Glossary& glossary, const EnglishWords& english, const Text& text,
                Span<Piece> pieces, bool decimal_comma);

    // Returns the piece after the value that starts at `first`, or `first` if none does.
    size_t read(size_t first, values::Value& out) const;

  private:
    struct Scratch {
        std::string gloss;
        Text text;
    };

    static Scratch& scratch_of_thread();

    // As read(), for a piece that may start one.
    size_t read_longest(size_t first, values::Value& out) const;
    // The same for a code or a figure that starts with a whole token, with no word translated.
    size_t read_as_written(size_t first, values::Value& out) const;
    // The same for a number after its sign or currency, in a script without spaces: "余额为-500元".
    size_t read_signed(size_t first, values::Value& out) const;

    std::string_view spelling(size_t piece) const;
    std::string_view english(size_t piece) const;
    bool is_figure(size_t piece) const;
    double numeral(size_t piece) const;
    values::Options options(size_t piece) const;

    bool read_gloss(size_t first, values::Value& out) const;
    size_t read_numerals(size_t first, double& value) const;
    size_t piece_at(size_t first, size_t byte) const;
    size_t read_translated(size_t first, size_t next, values::Value& out) const;
    size_t read_east_asian_date(size_t first, values::Value& out) const;

    const Glossary& glossary_;
    const EnglishWords& english_;
    const Text& text_;
    const Span<Piece> pieces_;
    const bool decimal_comma_;
    Scratch& scratch_;
};

}  // namespace fastsim::languages
