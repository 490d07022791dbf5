// The part-of-speech tagger. Twin: tests/reference/syntax.py.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/word_index.hpp"
#include "syntax/classifier.hpp"
#include "syntax/tags.hpp"
#include "syntax/words.hpp"

namespace fastsim {

class Tagger {
  public:
    static constexpr const char* kName = "tagger";

    explicit Tagger(const Arrays& arrays);

    // Adds the lexicon to the plan's index.
    WordColumn column(Plan& plan) const;
    // Describes each token, and tags those words that have only one tag.
    void look_up(const Text& text, syntax::Words& words) const;
    void look_up(const Document& text, const WordColumn& column, syntax::Words& words) const;
    // Tags the rest, from their context.
    void tag(syntax::Words& words) const;
    void tag(syntax::Words& first, syntax::Words& second) const;

  private:
    // A word's three commonest tags (kPennTagCount for none), a byte each; its tag if that is sure.
    struct Entry {
        uint32_t usual_tags;
        uint8_t tag;
    };

    std::vector<uint32_t> read_lexicon(const Arrays& arrays);
    template <class EntryOf>
    void describe(const Text& text, EntryOf entry_of, syntax::Words& words) const;

    std::vector<Entry> entries_;  // that of unknown words, then the few distinct ones
    Vocabulary vocabulary_;
    std::vector<uint32_t> entry_of_word_;
    syntax::Classifier classifier_;
};

class TagLayer {
  public:
    struct Data {
        std::vector<uint8_t> tags;  // an index into kPennTags for each token
        syntax::Words words;
    };

    explicit TagLayer(Plan& plan)
        : tagger_(plan.resource<Tagger>()), entries_(tagger_.column(plan)) {}

    void analyse(const Document& document, Data& data) const;
    void analyse_both(const Document& a, Data& of_a, const Document& b, Data& of_b) const;

  private:
    const Tagger& tagger_;
    WordColumn entries_;
};

}  // namespace fastsim
