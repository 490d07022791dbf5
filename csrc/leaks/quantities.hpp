// Each mention of a number, with the words around it. Two problems often have the same small
// numbers by chance, but seldom as often and of the same things.
#pragma once

#include "leaks/items.hpp"

namespace fastsim::leaks {

class Quantities {
  public:
    static constexpr const char* kMeasures[] = {"mention_share", "mentions_missing",
                                                "stated_share",  "stated_missing",
                                                "context_share", "contexts_shared"};

    void assign(Terms text);
    // Appends the `kMeasures` of how far `other` has these.
    void measure(const Quantities& other, std::vector<float>& out) const;

  private:
    static constexpr size_t kContext = 6;

    struct Mention {
        uint64_t key;
        float weight;
        bool is_stated;  // not "twice", "third" or "one", which come and go in a rewording
        uint32_t size = 0;
        uint64_t words[kContext] = {};
        float nearness[kContext] = {};
    };

    static float likeness(const Mention& own, const Mention& other);

    std::vector<Mention> mentions_;  // by key
};

}  // namespace fastsim::leaks
