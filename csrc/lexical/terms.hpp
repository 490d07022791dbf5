// From a word to its term: a row of a resource, which the forms of one stem may share.
#pragma once

#include <cstdint>

#include "base/arrays.hpp"
#include "engine/word_index.hpp"

namespace fastsim {

class Terms {
  public:
    Terms(const Arrays& arrays, size_t count)
        : unknown_(static_cast<uint32_t>(count)), words_(arrays.get<uint8_t>("words")) {
        check(count <= words_.size(), "there are more terms than words");
        terms_ = arrays.indices<uint32_t>("terms", count, words_.size());
    }

    // One past the last term.
    uint32_t unknown() const { return unknown_; }

    // Adds each word's term to the plan's index.
    WordColumn column(Plan& plan) const {
        return {plan, words_, [this](size_t id) { return terms_[id]; }};
    }

  private:
    uint32_t unknown_;
    Vocabulary words_;
    Span<uint32_t> terms_;
};

}  // namespace fastsim
