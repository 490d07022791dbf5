// Cuts a text into units: words, phrases and values. A known word costs one hash probe.
#pragma once

#include <memory>
#include <vector>

#include "matcher/unknown_words.hpp"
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

    // The steps of assign(). Each prefetches for the next, so two texts can take turns.
    void start(const Lexicon& lexicon, const Text& text, size_t most_units = 0);
    void add_tokens(const Lexicon& lexicon, const Text& text);
    void finish(const Lexicon& lexicon, const Text& text);

    // In place of add_tokens(), for matcher/languages/.
    size_t add_token(const Lexicon& lexicon, const Text& text, size_t at);  // returns the next
    void add_word(const Lexicon& lexicon, const Token& word);               // of any bytes
    void add_value(const Lexicon& lexicon, const values::Value& value);
    void add(const Unit& unit) { units_[size_++] = unit; }
    void truncate(size_t size) { size_ = size; }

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
    // The record of a string that has none, which finish() blends from its parts.
    struct alignas(64) Made {
        Record record;
        const Record* parts[kMostParts];
        size_t count;
    };

    // These return the next token, or `first` if they found nothing.
    size_t add_value(const Lexicon& lexicon, const Text& text, size_t first);
    size_t add_initials(const Lexicon& lexicon, const Text& text, size_t first);
    size_t add_phrase(const Lexicon& lexicon, const Text& text, size_t first);
    void add_unknown(const Lexicon& lexicon, const Token& token, const PartSearch* started);
    void add_known(const Lexicon& lexicon, int32_t id, const Token& first, uint32_t end);
    void add_made(const Lexicon& lexicon, size_t parts);

    std::vector<Unit> units_;
    std::vector<int32_t> ids_;          // of the tokens; kFirstSearch - k stands for searches_[k]
    std::vector<PartSearch> searches_;  // of the first unknown words
    std::vector<std::unique_ptr<Made>> made_;
    size_t size_ = 0, made_count_ = 0;
    const char* lower_ = nullptr;
    bool is_ascii_ = true;
};

}  // namespace fastsim::matcher
