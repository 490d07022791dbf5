// Pairs the terms of two passages that name the same thing. Cost: the product of their sizes.
#pragma once

#include "same/terms.hpp"

namespace fastsim::same {

// From the closest.
enum class Match : uint8_t {
    equal,
    respelt,  // a typo, other spacing, or a fixed abbreviation
    alike,    // another form of the word, initials, or an alias
    opposite,
    lookalike,  // other words with the same letters: "re-sign" and "resign"
    none
};

// Some consecutive terms of a text, and their partners in the other.
struct Passage {
    struct Partner {
        uint32_t place = 0;
        Match match = Match::none;
        uint64_t shared_key = 0;
    };

    size_t size() const { return terms.size(); }
    const Term& operator[](size_t i) const { return terms[i]; }
    bool is_matched(size_t i) const { return partners[i].match <= Match::alike; }
    bool is_free(size_t i) const { return partners[i].match == Match::none; }
    // Equal for a term and its partner.
    uint64_t shared_key(size_t i) const {
        return is_matched(i) ? partners[i].shared_key : terms[i].key;
    }
    const values::Value& value(size_t i) const { return text->values[terms[i].value]; }
    // The terms [first, last), as the lexicon spells phrases.
    std::string spelling(size_t first, size_t last) const;
    std::string spelling(size_t i) const { return spelling(i, i + 1); }

    const Terms* text = nullptr;
    Span<Term> terms;
    std::vector<Partner> partners;
    std::vector<int32_t> lemma_phrases;  // scratch
    std::string initials;                // scratch: the first byte of each term, in lower case
};

std::string cased_letters(std::string_view text);

// Fills in the partners of both.
void match_terms(const Lexicon& lexicon, Passage& a, Passage& b);

}  // namespace fastsim::same
