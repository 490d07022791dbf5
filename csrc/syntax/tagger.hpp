// The part-of-speech tagger. Twin: tests/reference/syntax.py.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/plan.hpp"
#include "syntax/classifier.hpp"
#include "syntax/tags.hpp"
#include "syntax/words.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

class Tagger {
  public:
    static constexpr const char* kName = "tagger";

    explicit Tagger(const Arrays& arrays);

    void prefetch(const Text& text) const { vocabulary_.prefetch_all(text.tokens()); }
    // Describes each token, and tags those words that have only one tag.
    void look_up(const Text& text, syntax::Words& words) const;
    // Tags the rest, from their context.
    void tag(syntax::Words& words) const;

  private:
    Vocabulary vocabulary_;
    // A row a word: its three commonest tags (kPennTagCount for none), then 1 if the first is sure.
    MatrixView<uint8_t> lexicon_;
    syntax::Classifier classifier_;
};

class TagLayer {
  public:
    struct Data {
        std::vector<uint8_t> tags;  // an index into kPennTags for each token
        syntax::Words words;
    };

    explicit TagLayer(Plan& plan) : tagger_(plan.resource<Tagger>()) {}

    void prefetch(const Text& text) const { tagger_.prefetch(text); }
    void analyse(const Document& document, Data& data) const;

  private:
    const Tagger& tagger_;
};

}  // namespace fastsim
