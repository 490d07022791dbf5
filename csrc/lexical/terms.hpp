// From a word to its term: a row of a resource, which the forms of one stem may share.
#pragma once

#include <cstdint>
#include <vector>

#include "base/arrays.hpp"
#include "text/text.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

class Terms {
  public:
    Terms(const Arrays& arrays, size_t count)
        : words_(arrays.get<uint8_t>("words")), terms_{static_cast<uint32_t>(count)} {
        check(count <= words_.size(), "there are more terms than words");
        const Span<uint32_t> terms = arrays.indices<uint32_t>("terms", count, words_.size());
        terms_.insert(terms_.end(), terms.begin(), terms.end());
    }

    // One past the last term.
    uint32_t unknown() const { return terms_[0]; }

    uint32_t find(uint64_t hash) const { return terms_[words_.find(hash) + 1]; }

    void prefetch(const Text& text) const { words_.prefetch_all(text.tokens()); }
    // The term of every token. No branch waits for a term, so the cache misses overlap.
    void find_all(Span<Token> tokens, std::vector<uint32_t>& terms) const {
        terms.resize(tokens.size());
        for (size_t i = 0; i < tokens.size(); ++i) terms[i] = find(tokens[i].hash);
    }

  private:
    static_assert(Vocabulary::kUnknown == -1);

    Vocabulary words_;
    std::vector<uint32_t> terms_;  // of unknown words, and then of each word
};

}  // namespace fastsim
