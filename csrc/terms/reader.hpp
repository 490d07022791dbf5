// Reads a text as terms: the stems of its words, and its numbers by value. Finding leaks and
// ranking by relevance compare texts by these. Nothing saved depends on them, so they may change.
#pragma once

#include <vector>

#include "matcher/lexicon.hpp"
#include "simd/text_vector.hpp"
#include "text/text.hpp"

namespace fastsim::terms {

enum class Kind : uint8_t { word, name, number, symbol };

// What sets a term apart from the one before it, from the weakest to the strongest.
enum class Break : uint8_t { none, capital, mark, wrapped_line, sentence, line };

struct Term {
    uint64_t key;          // equal for the forms of one word, and the spellings of one number
    uint64_t spelling;     // equal for the same word in any case; and for 5 and "five"
    const int8_t* vector;  // null unless it is a listed word
    float weight;          // how much it tells in English at large: "the" near 0, "lemonade" near 2
    Kind kind;
    Break before;
    float topic_weight = 0;  // its vector's share in that of a text
    uint16_t code =
        0;          // equal for words that differ only in their digits, as "mp3"; 0 if it has none
    char mark = 0;  // the last byte of the punctuation before it
};

class Reader {
  public:
    // Of one line.
    static constexpr TextLimits kLimits{100'000'000, SIZE_MAX};

    // The arrays of a "matcher" resource, which must outlive this.
    explicit Reader(const Arrays& arrays);

    // Replaces `out`. `line` is scratch. A text of punctuation alone has no terms.
    TextStatus read(std::string_view text, Text& line, std::vector<Term>& out) const;

    size_t dimensions() const { return matcher::kDimensions; }
    float vector_scale() const { return 1 / matcher::kVectorLength; }
    float cosine(const int8_t* a, const int8_t* b) const {
        return static_cast<float>(simd::short_dot(a, b, dimensions())) * matcher::kCosineScale;
    }

  private:
    struct Word {
        uint64_t key;
        float weight, topic_weight;
        bool is_numeral;  // "five"
        bool is_factor;   // "twice", which has the key of 2
    };

    void read_line(const Text& line, Break before, std::vector<Term>& out) const;
    // Returns the token after what it read.
    size_t add_token(const Text& line, size_t at, Break before, std::vector<Term>& out) const;
    Term word_term(std::string_view word, uint64_t hash, Break before) const;

    matcher::Lexicon lexicon_;
    std::vector<Word> words_;  // of each record
};

// A weighted sum of words' vectors.
class VectorSum {
  public:
    explicit VectorSum(size_t dimensions) : dimensions_(dimensions) {}

    void add(const int8_t* vector, float weight) {
        for (size_t d = 0; d < dimensions_; ++d) sum_[d] += weight * static_cast<float>(vector[d]);
    }
    float length() const;
    // Writes the values of a simd::TextVector, and returns its scale: 0 for an empty sum.
    float round(int8_t* values) const;

  private:
    size_t dimensions_;
    float sum_[matcher::kDimensions] = {};
};

}  // namespace fastsim::terms
