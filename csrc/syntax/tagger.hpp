// The part-of-speech tagger. Twin: tests/reference/syntax.py.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/plan.hpp"
#include "syntax/classifier.hpp"
#include "syntax/tags.hpp"
#include "syntax/words.hpp"
#include "text/word_numbers.hpp"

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
    void tag(syntax::Words& first, syntax::Words& second) const;

  private:
    // A word's three commonest tags (kPennTagCount for none), a byte each; its tag if that is sure.
    struct Entry {
        uint32_t usual_tags;
        uint8_t tag;
    };

    WordNumbers read_lexicon(const Arrays& arrays);

    std::vector<Entry> entries_;  // that of unknown words, then the few distinct ones
    WordNumbers vocabulary_;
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
    void analyse_both(const Document& a, Data& of_a, const Document& b, Data& of_b) const;

  private:
    const Tagger& tagger_;
};

}  // namespace fastsim
