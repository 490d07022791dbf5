// Finds the stretches of a text that have many of an item's telling terms, in any order.
// A term that many items have is left out, so the cost hardly grows with the number of items.
#pragma once

#include "leaks/items.hpp"

namespace fastsim::leaks {

// The terms [first, last) of a text.
struct Stretch {
    uint32_t item, first, last;
};

class StretchFinder {
  public:
    // What one thread has seen. Places count terms through all its texts, so nothing is cleared.
    struct Scratch {
        // The weight of an item's terms in the last two blocks of text, each of its reach.
        struct Tally {
            uint64_t start = 0, previous_start = 0, examined_until = 0;
            float weight = 0, previous_weight = 0;
        };
        struct Hit {
            uint32_t place, key;
        };
        std::vector<Tally> tallies;
        std::vector<uint64_t> last_seen;  // of each posting
        std::vector<uint32_t> keys;       // of the text's terms
        std::vector<float> weights;       // of each key in the item at hand; else 0
        std::vector<uint32_t> counts;     // of each key in the stretch at hand; else 0
        std::vector<Hit> hits;
        uint64_t place = 1;
    };

    explicit StretchFinder(const Items& items);

    // Appends them. An item may have several.
    void find(Terms text, Scratch& scratch, std::vector<Stretch>& out) const;

  private:
    struct Weighted {
        uint32_t id;  // of a key, or in a posting of an item
        float weight;
    };
    struct Item {
        std::vector<Weighted> keys;
        uint32_t reach;  // the most terms that a rewording is taken to have
        float least_weight, least_indexed_weight;
    };

    // Appends the best stretch within `region`, if it is good enough.
    void examine(Terms text, Stretch region, Scratch& scratch, std::vector<Stretch>& out) const;

    const Items& items_;
    std::vector<Item> profiles_;
    std::vector<size_t> offsets_;  // of each key's postings
    std::vector<Weighted> postings_;
};

}  // namespace fastsim::leaks
