// A user's own terms. A text is read as if it had the lead of each term's group in that term's
// place, so the rest of the model sees the same words on both sides.
// fastsim/_scoring/synonyms.py writes the arrays.
#pragma once

#include <string>
#include <unordered_map>

#include "matcher/units.hpp"

namespace fastsim::matcher {

struct Reading;
class Translator;

class Synonyms {
  public:
    // A term in a text, in bytes of its normal().
    struct Found {
        uint32_t begin, end, lead;
    };

    // A file without the switch "synonyms" has none. `lexicon` must outlive this.
    Synonyms(const Arrays& arrays, const Lexicon& lexicon);

    bool empty() const { return terms_.empty(); }
    // The longest term at each place, from the left. A part of a value is no term.
    std::vector<Found> find(const Text& text) const;
    // Reads the text again if it has a term. Each unit of a lead takes the whole place of the term.
    void apply(const Translator& translator, const Text& text, Reading& reading) const;

  private:
    struct Term {
        std::vector<uint64_t> keys;  // of its tokens, but for hyphens
        uint32_t lead;
        bool is_acronym;      // its key is its spelling, since "AIDS" is no form of "aid"
        bool needs_capitals;  // "IT" is not "it"
    };
    struct Spelling {
        std::string text;
        size_t tokens;
    };

    void add(Term term);
    uint64_t key_of(uint64_t hash) const;
    // The token after the term, or `first` if the term does not start there.
    size_t end_of(const Term& term, const Text& text, size_t first) const;

    const Lexicon& lexicon_;
    std::vector<Term> terms_;
    std::vector<Spelling> spellings_;  // in the file's order
    std::unordered_multimap<uint64_t, uint32_t> by_first_key_;
};

}  // namespace fastsim::matcher
