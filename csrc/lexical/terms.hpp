// From a word to its term: a row of a resource, which the forms of one stem may share.
#pragma once

#include <cstdint>
#include <vector>

#include "base/arrays.hpp"
#include "text/text.hpp"
#include "text/word_numbers.hpp"

namespace fastsim {

class Terms {
  public:
    Terms(const Arrays& arrays, size_t count)
        : unknown_(static_cast<uint32_t>(count)), words_(read(arrays, count)) {}

    // One past the last term.
    uint32_t unknown() const { return unknown_; }

    uint32_t find(uint64_t hash) const { return words_.find(hash); }

    void prefetch(const Text& text) const { words_.prefetch_all(text.tokens()); }
    // The term of every token.
    void find_all(Span<Token> tokens, std::vector<uint32_t>& terms) const {
        terms.resize(tokens.size());
        for (size_t i = 0; i < tokens.size(); ++i) terms[i] = find(tokens[i].hash);
    }

  private:
    static WordNumbers read(const Arrays& arrays, size_t count) {
        const Vocabulary words(arrays.get<uint8_t>("words"));
        check(count <= words.size(), "there are more terms than words");
        const Span<uint32_t> terms = arrays.indices<uint32_t>("terms", count, words.size());
        return {words, static_cast<uint32_t>(count), [terms](size_t id) { return terms[id]; }};
    }

    uint32_t unknown_;
    WordNumbers words_;
};

}  // namespace fastsim
