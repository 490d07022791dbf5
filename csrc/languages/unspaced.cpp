// The parts of Splitter that find words in a run of letters: the Viterbi path of a unigram model.
#include "languages/grammar.hpp"
#include "languages/splitter.hpp"

namespace fastsim::languages {
namespace {

// In letters. Thai writes its vowels and tones as letters, so its words are longer.
constexpr size_t kLongestWord = 8, kLongestThaiWord = 14;
constexpr uint32_t kUnknownCost = 160;

}  // namespace

void Splitter::add_unspaced(uint32_t begin, uint32_t end) {
    while (begin < end) {
        const Folded run(glossary_, text_.lower(), begin, end);
        if (run.size == 0) return;
        begin = add_cheapest_words(run, run.origins[run.size] == end);
    }
}

// Returns the byte after the last word. Unless the run `is_whole`, its end is left for the next.
uint32_t Splitter::add_cheapest_words(const Folded& run, bool is_whole) {
    struct Path {  // the cheapest way from a letter to the end
        uint32_t cost, size;
        const Entry* entry;
    } paths[Folded::kMost + 1];
    const size_t longest = run.bytes[0] == '\xE0' ? kLongestThaiWord : kLongestWord;
    uint64_t hashes[Folded::kMost][kLongestThaiWord];
    const Entry* entries[Folded::kMost][kLongestThaiWord];
    const auto for_each_word = [&](auto visit) {
        for (size_t first = run.size; first-- > 0;) {
            for (size_t k = 0; k < std::min(longest, run.size - first); ++k) visit(first, k);
        }
    };
    // Three passes, so that the cache misses of each overlap.
    for_each_word([&](size_t first, size_t k) {
        glossary_.prefetch(hashes[first][k] = run.hash(first, first + k + 1));
    });
    for_each_word(
        [&](size_t first, size_t k) { entries[first][k] = glossary_.find(hashes[first][k]); });
    paths[run.size] = {0, 0, nullptr};
    for_each_word([&](size_t first, size_t k) {
        if (k == 0) paths[first] = {paths[first + 1].cost + kUnknownCost, 1, nullptr};
        const Entry* entry = glossary_.in_language(entries[first][k], hashes[first][k], language_);
        if (!entry) return;
        const uint32_t cost = paths[first + k + 1].cost + entry->cost;
        if (cost < paths[first].cost || k == 0)
            paths[first] = {cost, static_cast<uint32_t>(k + 1), entry};
    });

    size_t at = 0;
    while (at < run.size - (is_whole ? 0 : longest)) {
        // Digits that are spelt one by one form no word with what follows.
        double unused;
        const size_t digits = read_han_digits(
            {run.bytes + run.starts[at], size_t{run.starts[run.size]} - run.starts[at]}, unused);
        for (const size_t end = run.starts[at] + digits; run.starts[at] < end; ++at)
            add(entries[at][0], hashes[at][0], run.origins[at], run.origins[at + 1]);
        if (digits) continue;
        const size_t last = at + paths[at].size;
        add(paths[at].entry, hashes[at][last - at - 1], run.origins[at], run.origins[last]);
        at = last;
    }
    return run.origins[at];
}

}  // namespace fastsim::languages
