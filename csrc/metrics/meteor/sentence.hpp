// All that METEOR works out once a text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "metrics/meteor/lexicon.hpp"

namespace fastsim::meteor {

// Texts are compared a block of words at a time, so that positions fit in a bit mask.
constexpr uint32_t kBlockWords = 64;

struct Word {
    uint64_t hash;
    int32_t id;
    bool is_function_word;
};

// Something by which a word or a phrase can match: a stem, a synset or a phrase of the table.
template <class Key>
struct Keyed {
    Key key;
    uint16_t start, length;  // in words; the start counts from that of the block
};

struct Sentence {
    // Where a block's items begin in `synsets` and `phrases`.
    struct Block {
        uint32_t synset, phrase;
    };

    size_t block_count() const { return blocks.size() - 1; }
    Span<Keyed<uint64_t>> stems_in(size_t block) const {
        return Span(stems).slice(block * kBlockWords,
                                 std::min(stems.size(), (block + 1) * kBlockWords));
    }
    Span<Keyed<uint32_t>> synsets_in(size_t block) const {
        return Span(synsets).slice(blocks[block].synset, blocks[block + 1].synset);
    }
    Span<Keyed<uint32_t>> phrases_in(size_t block) const {
        return Span(phrases).slice(blocks[block].phrase, blocks[block + 1].phrase);
    }

    std::vector<Word> words;
    std::vector<Keyed<uint64_t>> stems;
    std::vector<Keyed<uint32_t>> synsets, phrases;  // with spare room after the last block
    std::vector<Block> blocks;                      // and one more, for the end
};

// Holds only scratch memory.
class Analyser {
  public:
    // The tokens must be readable 16 bytes past their ends. `likely` are words whose ids are known
    // already, and that mostly come in the same order.
    void analyse(const std::vector<std::string_view>& tokens, const Lexicon& lexicon, Sentence& out,
                 Span<Word> likely = {});

  private:
    void look_up(const std::string_view* tokens, size_t first, size_t count, const Lexicon& lexicon,
                 Sentence& out);
    void add_synsets(size_t count, const Lexicon& lexicon, Sentence& out) const;
    void add_phrases(size_t first, size_t count, const Lexicon& lexicon, Sentence& out) const;

    std::string buffer_;
    Lexicon::Entry entries_[kBlockWords];  // of one block
};

}  // namespace fastsim::meteor
