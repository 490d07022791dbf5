// The tokenisers that sacreBLEU uses by default. Words come out as hashes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/span.hpp"

namespace fastsim {

// Takes valid UTF-8. A result lasts until the next call on the same object.
class WordSplitter {
  public:
    // mteval-v13a, for BLEU and NIST: case is kept and most ASCII marks are words.
    Span<uint64_t> split_13a(std::string_view text);
    // Tercom's default, for TER: lower-cased, and split at white space only.
    Span<uint64_t> split_tercom(std::string_view text);

    Span<uint64_t> words() const { return {words_.data(), count_}; }

  private:
    template <bool Is13a>
    bool split(std::string_view text, bool simplified);

    std::vector<char> padded_;
    std::string simplified_, spare_;
    std::vector<uint64_t> words_;
    size_t count_ = 0;
};

}  // namespace fastsim
