// What the aligner and the Micro features know of each word of a text.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/word_index.hpp"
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

// The id in Probabilities of the start of the text, and then of each word that WordsLayer keeps.
// It is a layer of its own so that what it prefetches arrives while the text is tagged.
class WordIdsLayer {
  public:
    using Data = std::vector<uint32_t>;

    explicit WordIdsLayer(Plan& plan);
    void analyse(const Document& text, Data& ids) const;

    Norms::Ratings ratings(uint32_t id, uint64_t hash) const {
        return id < ratings_.size() ? ratings_[id] : norms_.ratings(hash);
    }

  private:
    Layer<WordsLayer> words_;
    const Probabilities& probabilities_;
    const Norms& norms_;
    WordColumn ids_;
    // The norms again, by the ids of Probabilities: one look-up serves both, and the frequent
    // words lie together.
    std::vector<Norms::Ratings> ratings_;
};

// One profile for each word that WordsLayer keeps, so there is always at least one.
class ProfileLayer {
  public:
    using Data = std::vector<WordProfile>;

    explicit ProfileLayer(Plan& plan);
    void analyse(const Document& text, Data& words) const;

  private:
    Layer<WordIdsLayer> ids_;
    Layer<TagLayer> tags_;
    Layer<WordsLayer> words_;
    const Probabilities& probabilities_;
    Inflection inflections_[kPennTagCount];
};

}  // namespace fastsim
