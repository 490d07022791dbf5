// The base form of a tagged word: irregular forms, then suffix rules checked against a dictionary,
// then a guess from the spelling. Twin: tests/reference/lemmatizer.py.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/arrays.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

// What a tag says about a word's form. All but `none` are columns of the table of irregular forms.
// A `closed` word changes only if it is listed there: am, an, n't, them.
enum class Inflection : uint8_t { closed, plural, verb, adjective, adverb, none };

Inflection inflection_of(std::string_view penn_tag);

class Lemmatizer {
  public:
    static constexpr const char* kName = "lemmas";

    explicit Lemmatizer(const Arrays& arrays);

    // `word` is lower-cased and `hash` is its token hash. The result views `word`, the resource
    // or `buffer`, and is empty only if `word` is.
    std::string_view lemma(std::string_view word, uint64_t hash, Inflection inflection,
                           std::string& buffer) const;

    void prefetch(uint64_t hash) const { irregular_forms_.prefetch(hash); }

    // The token hash of lemma().
    uint64_t lemma_hash(std::string_view word, uint64_t hash, Inflection inflection,
                        std::string& buffer) const;

  private:
    static constexpr size_t kInflections = 5;

    bool is_base_form(uint64_t hash, Inflection inflection) const;

    template <class Rules>
    std::string_view regular_lemma(std::string_view word, uint64_t hash, Inflection inflection,
                                   const Rules& rules, std::string& buffer) const;

    Vocabulary words_;
    Span<uint8_t> classes_;  // bit i: the word is a base form for Inflection i
    Vocabulary irregular_forms_;
    Span<int32_t> irregular_lemmas_;  // forms x inflections: a row of words_, or -1
};

}  // namespace fastsim
