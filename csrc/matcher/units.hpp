// Cuts a text into units: words, phrases and values. A known word costs one hash probe.
#pragma once

#include <deque>
#include <vector>

#include "matcher/lexicon.hpp"
#include "text/text.hpp"
#include "values/values.hpp"

namespace fastsim::matcher {

constexpr size_t kMostParts = 4;

struct Unit {
    static constexpr uint32_t kNoValue = UINT32_MAX;

    const Record* record;
    uint64_t identity;    // equal for two spellings of one word or value
    uint32_t begin, end;  // in bytes of the text's normal()
    // The ids whose records make up its own, then zeros. An unknown word or a value has several.
    std::array<uint16_t, kMostParts> parts;
    uint32_t value;  // its place in Units::values
    bool is_capital, is_unknown;
};

// Meant to be reused.
class Units {
  public:
    // There is at least one unit. Precondition: the text has a token.
    void assign(const Lexicon& lexicon, const Text& text);

    // The units [first, last) of others, which must outlive their use here.
    void assign(const Units& whole, size_t first, size_t last);

    // The steps of assign(), for matcher/languages/, which adds at most `most` units of its own.
    void start(const Lexicon& lexicon, const Text& text, size_t most);
    size_t add_token(const Lexicon& lexicon, const Text& text, size_t at);  // returns the next
    void add_word(const Lexicon& lexicon, const Token& word);               // of any bytes
    void add_value(const Lexicon& lexicon, const values::Value& value);
    void add(const Unit& unit) { units_[size_++] = unit; }
    void truncate(size_t size) { size_ = size; }
    void finish(const Lexicon& lexicon, const Text& text);

    size_t size() const { return size_; }
    const Unit& operator[](size_t i) const { return units_[i]; }
    std::string_view spelling(const Unit& unit) const {
        return {lower_ + unit.begin, unit.end - unit.begin};
    }

    // For units read from a rewriting of `text`. `move` sets a unit's place in `text` itself.
    template <class Move>
    void move_to(const Text& text, Move move) {
        lower_ = text.lower().data();
        for (size_t i = 0; i < size_; ++i) move(units_[i]);
    }

    std::vector<values::Value> values;
    bool has_unknown = false;

  private:
    // These return the next token, or `first` if they found nothing.
    size_t add_value(const Lexicon& lexicon, const Text& text, size_t first);
    size_t add_next(const Lexicon& lexicon, const Text& text, size_t at);
    size_t add_phrase(const Lexicon& lexicon, const Text& text, size_t first);
    void add_unknown(const Lexicon& lexicon, const Token& token);
    void add_known(const Lexicon& lexicon, int32_t id, const Token& first, uint32_t end);
    Unit& add_made(const Lexicon& lexicon, Unit unit, size_t parts);

    std::vector<Unit> units_;
    std::vector<int32_t> ids_;
    std::deque<Record> made_;
    size_t size_ = 0, made_count_ = 0;
    const char* lower_ = nullptr;
    bool is_ascii_ = true;
};

}  // namespace fastsim::matcher
