// A user's own terms. Each becomes the units of the first term of its group, so that the rest of
// the model sees the same words on both sides.
#pragma once

#include <unordered_map>

#include "aligner/records.hpp"

namespace fastsim::aligner {

class Synonyms {
  public:
    // Reads "synonym_terms", and for each the place of its group's first term in "synonym_leads".
    // A file without the switch "synonyms" has none.
    static constexpr size_t kMostUnits = 16;  // of a term
    struct Lists {
        explicit Lists(const Arrays& arrays);

        Vocabulary terms;
        Span<uint32_t> leads;
    };

    Synonyms(const Lists& lists, const Records& records, const UnitSource& source,
             Tokenizer tokenizer);

    bool empty() const { return terms_.empty(); }
    // Replaces the longest term at each place. `spare` is working memory.
    void apply(const Text& text, Units& units, Units& spare) const;

  private:
    struct Term {
        Units units;
        uint32_t lead;
        bool needs_capitals;  // "IT" is not "it"
    };

    uint64_t key(const Units& units, const Unit& unit) const;
    const Term* longest_at(const Text& text, const Units& units, size_t first) const;

    const Records& records_;
    std::vector<Term> terms_;
    std::unordered_multimap<uint64_t, uint32_t> by_first_unit_;
};

}  // namespace fastsim::aligner
