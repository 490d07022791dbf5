// What the aligner and the Micro features know of each word of a text.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/plan.hpp"
#include "lexical/lemmatizer.hpp"
#include "lexical/norms.hpp"
#include "lexical/probabilities.hpp"
#include "lexical/stop_words.hpp"
#include "syntax/tagger.hpp"
#include "syntax/tags.hpp"

namespace fastsim {

struct WordProfile {
    uint64_t hash;
    uint32_t token;         // its place among the text's tokens
    uint32_t length;        // in characters
    uint32_t unigram_cost;  // see Probabilities
    uint32_t bigram_cost;   // with the word before it
    Norms::Ratings ratings;
    uint8_t word_class;  // one of the 19
    Inflection inflection;
};

// One profile for each word that WordsLayer keeps, so there is always at least one.
class ProfileLayer {
  public:
    using Data = std::vector<WordProfile>;
    using Scratch = std::vector<uint32_t>;

    explicit ProfileLayer(Plan& plan);
    void prefetch(const Text& text) const { probabilities_.words().prefetch_all(text.tokens()); }
    void analyse(const Document& text, Scratch& ids, Data& words) const;

  private:
    Layer<TagLayer> tags_;
    Layer<WordsLayer> words_;
    const Probabilities& probabilities_;
    const Norms& norms_;
    Inflection inflections_[kPennTagCount];
    // The norms again, by the ids of Probabilities: one look-up serves both, and the frequent
    // words lie together.
    std::vector<Norms::Ratings> ratings_;
};

}  // namespace fastsim
