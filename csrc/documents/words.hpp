// A text's units as documents need them, whichever network read them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace fastsim::matcher {
struct Reading;
}

namespace fastsim::documents {

struct Word {
    uint64_t identity;
    uint32_t begin, end;  // in bytes of the text's normal()
    float weight;
    float share;         // of the text's weight
    float vector_share;  // its weight in the text's vector, if that is as long as a word's
};

// Meant to be reused. It points into the reading.
struct Words {
    size_t size() const { return list.size(); }
    const Word& operator[](size_t unit) const { return list[unit]; }

    std::vector<Word> list;
    const int8_t* const* vectors = nullptr;
    size_t dimensions = 0;
    float vector_length = 0;
    bool has_marks = false;  // whether commas and full stops are units
};

void list_words(const matcher::Reading& reading, Words& words);

}  // namespace fastsim::documents
