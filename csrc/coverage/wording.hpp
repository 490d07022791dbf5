// Finds which of many parts share much of their wording with one stretch of a text, in one pass.
// Wording is pairs of neighbouring words. A pair that many parts have tells them apart too little,
// and is left out, so the cost of a text hardly grows with the number of parts.
#pragma once

#include <vector>

#include "base/symbol_ids.hpp"
#include "text/text.hpp"

namespace fastsim::coverage {

struct WordPair {
    uint64_t hash;
    uint32_t weight;  // its letters, up to a limit: long words are the rare ones
};

// Replaces `out` with the text's pairs, in order.
void list_word_pairs(const Text& text, std::vector<WordPair>& out);

class WordingFinder {
  public:
    // What one thread has seen. Places count pairs through all its texts, so nothing is cleared.
    struct Scratch {
        // The weight of a part's pairs in the last two blocks of text, each a little longer than
        // it.
        struct Tally {
            uint32_t start = 0, previous_start = 0, weight = 0, previous_weight = 0;
            uint32_t found_at = 0;
        };
        std::vector<Tally> tallies;
        std::vector<uint32_t> last_seen;  // for each posting
        std::vector<WordPair> pairs;
        uint32_t place = 1;
    };

    explicit WordingFinder(std::vector<std::vector<WordPair>> parts);

    // Appends the number of each part that is found, once.
    void find(const Text& text, Scratch& scratch, std::vector<uint32_t>& out) const;

  private:
    struct Part {
        uint32_t block_size, least_weight;
    };
    struct Posting {
        uint32_t part, weight;
    };

    std::vector<Part> parts_;
    SymbolIds pairs_;
    std::vector<size_t> offsets_;  // of each pair's postings
    std::vector<Posting> postings_;
};

}  // namespace fastsim::coverage
