// Cuts raw text into passages and sentences. It takes any bytes, and cuts no UTF-8 character.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace fastsim::retrieval {

// The bytes [begin, end) of a text.
struct Bytes {
    size_t begin, end;

    std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
};

// A text as long as an abstract is one passage. A longer one is cut into paragraphs' worth.
std::vector<Bytes> passages_of(std::string_view text);

// A sentence of more than `most` bytes is cut too.
std::vector<Bytes> sentences_of(std::string_view text, Bytes passage, size_t most);

}  // namespace fastsim::retrieval
