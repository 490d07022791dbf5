// What a word that has no record can borrow. Each `word` is in lower case, and 16 bytes past its
// end can be read.
#pragma once

#include "matcher/lexicon.hpp"

namespace fastsim::matcher {

constexpr size_t kLongestSpelt = 32;

// The word without its accents, in `buffer`. It is empty unless that leaves only ASCII.
std::string_view without_accents(std::string_view word, char (&buffer)[kLongestSpelt + 16]);

struct Parts {
    size_t count;
    bool is_spelt_right;  // "manger" is no slip for "manager"
};

// In two steps, so that the tables which the first one asks for can load during other work.
class PartSearch {
  public:
    // `word` must outlive the search.
    void start(const Lexicon& lexicon, std::string_view word);
    // Writes the id of a common word that is one slip away; or else those of the longest known
    // start, and of the longest known ending after it.
    Parts finish(const Lexicon& lexicon, uint16_t* parts) const;

  private:
    static constexpr size_t kLongestPiece = 14;

    // Strings that may be known, the best last.
    struct Candidates {
        void offer(const Lexicon& lexicon, uint64_t hash, size_t letters);
        void prefetch_best(const Lexicon& lexicon) const;
        // Writes the id of the best that is known and has at most `most` letters, and returns how
        // many it has.
        size_t take(const Lexicon& lexicon, size_t most, uint16_t& out) const;

        uint64_t hashes[2 * kLongestPiece + 1];
        uint8_t sizes[2 * kLongestPiece + 1];
        size_t count;
    };

    void list_slips(const Lexicon& lexicon);
    void list_pieces(const Lexicon& lexicon);
    uint16_t meant_word(const Lexicon& lexicon) const;

    std::string_view word_;
    uint32_t slips_[kLongestPiece + 1];  // the hashes of the word, and of it less each letter
    size_t slip_count_;
    Candidates starts_, endings_;
};

}  // namespace fastsim::matcher
