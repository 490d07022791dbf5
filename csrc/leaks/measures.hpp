// What an item and a stretch of text have in common, as the inputs of a small network.
// recipes/leaks/ trains it, and must run again after any change here.
#pragma once

#include <string>

#include "leaks/items.hpp"
#include "leaks/quantities.hpp"

namespace fastsim::leaks {

// The measures of the item, then the same of the stretch, then those of the pair.
std::vector<std::string> measure_names();

// The distinct terms of an item or a stretch.
struct Bag {
    std::vector<Term> terms;  // by key
    // The hashes of neighbouring terms, sorted: with any name or number alike, and as they are.
    std::vector<uint64_t> frames, pairs;
    // The same of each number with each word near it.
    std::vector<uint64_t> counted;
    // The same of telling words that stand near each other, in either order.
    std::vector<uint64_t> neighbours;
    Quantities quantities;
    Demands::Set demands = 0;
    bool is_whole_lines = false;
    std::vector<int8_t> values;  // the vector of its words
    float scale = 0;
    size_t length = 0;

    void assign(Terms text, bool ends_line, const Items& items, const terms::Reader& reader);
};

class Measurer {
  public:
    // Appends the measures.
    void measure(const Bag& item, const Bag& stretch, const Items& items,
                 const terms::Reader& reader, std::vector<float>& out);

  private:
    struct Weighed {
        const Term* term;
        float weight;
        bool is_shared;
    };

    void measure_side(size_t side, const terms::Reader& reader, std::vector<float>& out) const;

    std::vector<Weighed> sides_[2];  // the heaviest first
};

}  // namespace fastsim::leaks
