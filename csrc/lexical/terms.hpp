// From a word to its term: a row of a resource, which the forms of one stem may share.
#pragma once

#include <cstdint>

#include "storage/arrays.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

class Terms {
  public:
    Terms(const Arrays& arrays, size_t count)
        : words_(arrays.get<uint8_t>("words")),
          terms_(arrays.indices<uint32_t>("terms", count, words_.size())),
          unknown_(static_cast<uint32_t>(count)) {
        check(count <= words_.size(), "there are more terms than words");
    }

    // One past the last term.
    uint32_t unknown() const { return unknown_; }

    uint32_t find(uint64_t hash) const {
        const int32_t word = words_.find(hash);
        return word == Vocabulary::kUnknown ? unknown_ : terms_[word];
    }

    void prefetch(uint64_t hash) const { words_.prefetch(hash); }

  private:
    Vocabulary words_;
    Span<uint32_t> terms_;
    uint32_t unknown_;
};

}  // namespace fastsim
