// What the tagger, chunker, entity recogniser and parser know of each token.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace fastsim::syntax {

enum class Shape : uint8_t {
    outside,
    mark,
    number,
    year,
    alphanumeric,
    lower,
    capitalised,
    first_capitalised,
    capitals,
    // A word of a text that is all in lower case, in capitals or in headline case.
    caseless,
};

// The default value stands for a place outside the text.
struct Word {
    static constexpr uint8_t kNoTag = 255;

    // The lower-cased word's hash; 1 for every word that the tagger's lexicon lacks.
    uint32_t form = 0;
    // The lexicon's commonest three tags for the word, a byte each.
    uint32_t usual_tags = 0;
    // The last four and the first two bytes of the lower-cased word.
    uint32_t ending = 0;
    uint16_t beginning = 0;
    Shape shape = Shape::outside;
    uint8_t tag = kNoTag;

    uint32_t suffix(int bytes) const { return ending & ((1u << 8 * bytes) - 1); }
};

// The words of a text, with a margin on both sides so that features need no bounds checks.
class Words {
  public:
    static constexpr size_t kMargin = 3;

    void reset(size_t count) { padded_.assign(count + 2 * kMargin, Word{}); }
    size_t size() const { return padded_.size() - 2 * kMargin; }
    Word* data() { return padded_.data() + kMargin; }
    const Word* data() const { return padded_.data() + kMargin; }

  private:
    std::vector<Word> padded_ = std::vector<Word>(2 * kMargin);
};

}  // namespace fastsim::syntax
