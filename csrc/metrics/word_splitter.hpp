// The tokenisers that sacreBLEU uses by default. Words come out as hashes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/span.hpp"

namespace fastsim {

// As Python's str.split() sees it.
inline bool is_python_space(char32_t code) {
    if (code < 0x80) return (code >= '\t' && code <= '\r') || (code >= 0x1C && code <= ' ');
    return code == 0x85 || code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) ||
           code == 0x2028 || code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000;
}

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
