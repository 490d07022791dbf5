// Which runs of four letters occur in any listed word, counting its two ends as letters.
// A string with other runs is no word, and this tells so without a look-up that misses the cache.
#pragma once

#include <vector>

#include "text/vocabulary.hpp"

namespace fastsim::aligner {

class LetterRuns {
  public:
    // What a string's unknown runs rule out.
    struct Bounds {
        size_t longest_start, longest_end;  // of the words that it may start and end with
        bool may_be_typo;                   // whether one slip could have made all of them
        bool may_be_word;                   // whether it has none
    };

    void add(const Vocabulary& words) {
        for (size_t id = 0; id < words.size(); ++id) {
            for_each_run(words.word(id),
                         [&](size_t, uint32_t run) { known_[run / 32] |= 1u << run % 32; });
        }
    }

    Bounds bounds(std::string_view string) const {
        const size_t size = string.size();
        size_t first = size, last = 0;
        for_each_run(string, [&](size_t at, uint32_t run) {
            const size_t unknown = size_t{known_[run / 32] >> run % 32 & 1} - 1;  // all ones, or 0
            first = std::min(first, at | ~unknown);
            last = std::max(last, at & unknown);
        });
        // Two swapped letters are in five runs.
        return {first + 2, size - last, last <= first + 4, first == size};
    }

  private:
    static constexpr uint32_t kRuns = 1 << 20;

    // Run `at` starts at letter `at - 1`. Five bits of a byte tell the ASCII letters apart.
    template <class Visit>
    static void for_each_run(std::string_view word, Visit visit) {
        if (word.size() < 2) return;
        uint32_t run = (word[0] & 31) << 5 | (word[1] & 31);
        for (size_t i = 2; i < word.size(); ++i) {
            run = (run << 5 | (word[i] & 31)) % kRuns;
            visit(i - 2, run);
        }
        visit(word.size() - 2, (run << 5) % kRuns);
    }

    std::vector<uint32_t> known_ = std::vector<uint32_t>(kRuns / 32);
};

}  // namespace fastsim::aligner
