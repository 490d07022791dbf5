// Groups tokens into the units that the default model aligns, and finds each one's record.
#pragma once

#include <vector>

#include "text/text.hpp"
#include "text/vocabulary.hpp"

namespace fastsim::aligner {

// The first records stand for whole kinds of word that have no record of their own.
enum Generic : uint32_t { kAnyWord, kAnyCode, kAnyForeign, kAnySymbol, kAnyNumber, kGenericCount };

// A word, a whole number phrase, a dotted acronym, or a hyphenated word that is known as one.
struct Unit {
    enum Flag : uint32_t { kNumber = 1, kName = 2 };

    uint64_t identity;  // equal for the same word in any case, and for the same value
    uint32_t record;
    uint32_t begin, end;  // bytes of the normalised text
    uint32_t flags;

    bool is_generic() const { return record < kGenericCount; }
};

// A generic unit's vector: known words that it starts and ends with, plus noise of its own.
struct Blend {
    uint32_t records[2] = {};
    float shares[2] = {};
    float noise = 0;
};

// One bit for each pair of neighbouring letters, or 0 where spelling says nothing: in very short
// and very long words, and in codes, where one changed digit makes another thing.
uint64_t spelling_signature(std::string_view word);

class Segmenter {
  public:
    explicit Segmenter(Span<uint8_t> words);

    size_t size() const { return vocabulary_.size(); }

    void prefetch(const Text& text) const;
    // Writes at least one unit and at most 2 * tokens; returns how many.
    size_t segment(const Text& text, Unit* out) const;
    void prefetch_blend(const Text& text, const Unit& unit) const;
    Blend blend(const Text& text, const Unit& unit) const;

  private:
    // Most tokens are `plain`, and take the short way through segment().
    enum class Role : uint8_t { plain, number, letter, hyphen, stop, silent };

    Unit known(const Token& token, uint32_t record) const;
    Unit unknown(const Text& text, const Token& token) const;
    Unit number(double value, uint32_t begin, uint32_t end) const;
    size_t add_number(const Text& text, size_t first, Unit*& out) const;
    size_t add_acronym(const Text& text, size_t first, Unit*& out) const;
    bool join_hyphenated(const Text& text, size_t hyphen, Unit& last) const;

    Vocabulary vocabulary_;
    std::vector<Role> roles_;
};

}  // namespace fastsim::aligner
