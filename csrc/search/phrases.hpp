// A text as words between spaces, and the hashes of its phrases of kPhraseWords words.
// This is far cheaper than the tokeniser, and keeps punctuation in its word: "-5" is not "5".
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace fastsim::search {

constexpr size_t kPhraseWords = 8;

class Phrases {
  public:
    struct Word {
        uint64_t hash;  // ignores the case of ASCII letters
        size_t begin, end;
        bool ends_sentence;
    };

    // Takes any bytes. In a script without spaces, each character is a word.
    void assign(std::string_view text);

    const std::vector<Word>& words() const { return words_; }
    // The phrase that starts at each word, as far as one fits.
    const std::vector<uint64_t>& hashes() const { return hashes_; }
    // Words [first, last], as they were written.
    std::string_view text(size_t first, size_t last) const {
        return text_.substr(words_[first].begin, words_[last].end - words_[first].begin);
    }

  private:
    std::string_view text_;
    std::vector<Word> words_;
    std::vector<uint64_t> hashes_;
};

}  // namespace fastsim::search
