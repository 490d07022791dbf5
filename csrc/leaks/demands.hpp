// What a question asks to be done: "before" or "after", "the most" or "how many". These words
// weigh little, yet they are often all that tells two items apart.
#pragma once

#include "base/symbol_ids.hpp"
#include "terms/reader.hpp"

namespace fastsim::leaks {

class Demands {
  public:
    // A bit for each group of words that can stand for each other.
    using Set = uint32_t;

    static constexpr const char* kMeasures[] = {"demands_shared", "demands_missing",
                                                "stretch_demands_missing", "demands_opposed",
                                                "negation_differs"};

    explicit Demands(const terms::Reader& reader);

    Set of(Span<terms::Term> text) const;
    // Appends the `kMeasures`.
    static void measure(Set item, Set stretch, std::vector<float>& out);

  private:
    SymbolIds phrases_;        // of one or two terms, by spelling
    std::vector<Set> groups_;  // of each phrase
};

}  // namespace fastsim::leaks
