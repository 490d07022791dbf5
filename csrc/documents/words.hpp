// A text's units as documents need them, whichever network read them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace fastsim::documents {

class Whitening;
struct Words;

// The units [first, last) of a text's reading.
struct Stretch {
    uint32_t first, last;

    size_t size() const { return last - first; }
    bool operator==(Stretch other) const { return first == other.first && last == other.last; }
};

struct Word {
    uint64_t identity;
    uint32_t begin, end;  // in bytes of the text's normal()
    float topic_weight;
    float share;  // of the text's weight
    // Its weight in the text's vector, if that is as long as a word's. A Style's own sum needs
    // none.
    float vector_share;
};

// What differs from one network to another.
struct Style {
    size_t dimensions;
    float vector_length;  // of a word
    bool has_marks;       // whether commas and full stops are units
    size_t keywords;      // of a topic: Topic::kKeywordBlock, or twice that
    // A text states its subject first. Its first word gets this bonus, which halves by `opening`.
    float opening_bonus, opening;
    // Passages with a lower cosine rarely score above their documents' topic, so aren't aligned.
    float least_aligned;
    // From the cosine of two topics' sums, and from how well each keyword finds a like one.
    float (*topic_score)(float cosine, float matched);
    // Whether near passages of one length, with the same first and last word, are cut alike.
    bool trusts_equal_ends;
    // The network's own, quicker way to sum_stretch(), if it has one.
    float (*sum)(const Words& words, Stretch stretch, int8_t* values);
};

// Meant to be reused. It points into the reading.
struct Words {
    size_t size() const { return list.size(); }
    const Word& operator[](size_t unit) const { return list[unit]; }

    std::vector<Word> list;
    const int8_t* const* vectors = nullptr;
    const Style* style = nullptr;
    const Whitening* whitening = nullptr;  // of a topic's sum, if any
};

}  // namespace fastsim::documents
