// Finds which of many strings stand in a text, byte for byte, in one pass (Karp and Rabin 1987).
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/symbol_ids.hpp"

namespace fastsim::coverage {

class CopyFinder {
  public:
    // A shorter string must not start or end inside a word: "art" is not in "party".
    static constexpr size_t kShortestAnywhere = 24;

    struct Scratch {
        std::vector<uint64_t> prefix_hashes;
        std::vector<bool> is_found;
    };

    // An empty string is never found.
    explicit CopyFinder(std::vector<std::string> strings);

    // Appends the number of each string that is in `text`, once. `text` is padded as a Text's are.
    void find(std::string_view text, Scratch& scratch, std::vector<uint32_t>& out) const;

  private:
    // Strings are looked up by their first bytes, then by each size that those begin, then by hash.
    struct Entry {
        uint64_t start, hash;
        uint32_t size, string;
    };
    struct SameSize {
        uint64_t power;        // of the hash's base, to this size
        uint32_t size, begin;  // in entries_
    };

    void check(std::string_view text, size_t at, uint32_t start, Scratch& scratch,
               std::vector<uint32_t>& out) const;

    std::vector<std::string> strings_;
    std::vector<Entry> entries_;
    std::vector<SameSize> sizes_;  // then one more, as an end
    SymbolIds starts_;
    std::vector<uint32_t> sizes_of_start_;  // bounds in sizes_
    std::vector<size_t> start_sizes_;       // that are in use
};

}  // namespace fastsim::coverage
