#include "matcher/unknown_words.hpp"

#include "matcher/evidence.hpp"
#include "text/utf8.hpp"

namespace fastsim::matcher {
namespace {

constexpr size_t kLongestPiece = 14, kShortestInnerWord = 4, kShortestSlip = 4;

// Strings that may be known, the best last.
struct Candidates {
    void offer(const Lexicon& lexicon, const char* start, size_t bytes, size_t letters) {
        hashes[count] = detail::hash_block(start, bytes, 0), sizes[count] = uint8_t(letters);
        count += lexicon.may_have(hashes[count]);
    }

    // Writes the id of the best that is known, and returns the number of its letters.
    size_t take(const Lexicon& lexicon, uint16_t& out) {
        while (count--) {
            const int32_t id = lexicon.words.find(hashes[count]);
            if (id <= kEdge) continue;
            lexicon.prefetch_record(out = static_cast<uint16_t>(id));
            return sizes[count];
        }
        return 0;
    }

    uint64_t hashes[2 * kLongestPiece + 1];
    uint8_t sizes[2 * kLongestPiece + 1];
    size_t count = 0;
};

size_t find_pieces(const Lexicon& lexicon, std::string_view word, uint16_t* pieces) {
    Candidates starts, endings;
    const size_t longest = std::min(word.size(), kLongestPiece);
    for (size_t k = 1; k <= longest; ++k) starts.offer(lexicon, word.data(), k, k);
    const size_t start = starts.take(lexicon, pieces[0]), count = start > 0;

    const size_t left = std::min(word.size() - start, kLongestPiece);
    const char* end = word.data() + word.size();
    char marked[kLongestPiece][2 + 16];  // an ending's name starts with ##
    for (size_t k = 1; k <= left; ++k) {
        std::memcpy(marked[k - 1], "##", 2);
        std::memcpy(marked[k - 1] + 2, end - k, 16);
    }
    for (size_t k = 1; k <= left; ++k) {
        if (k >= kShortestInnerWord) endings.offer(lexicon, end - k, k, k);
        endings.offer(lexicon, marked[k - 1], k + 2, k);
    }
    return count + (endings.take(lexicon, pieces[count]) > 0);
}

// Two words that are one slip apart are equal once at most a letter is left out of each.
// `whole` gets the word's hash. Twin: recipes/matcher/lexicon.py.
uint16_t find_meant_word(const Lexicon& lexicon, std::string_view word, uint32_t& whole) {
    constexpr uint32_t kBase = 0x01000193;
    if (word.size() < kShortestSlip || word.size() > kLongestPiece) return kEdge;
    uint32_t starts[kLongestPiece + 1] = {};
    for (size_t k = 0; k < word.size(); ++k) starts[k + 1] = starts[k] * kBase + uint8_t(word[k]);
    whole = starts[word.size()];
    uint16_t ids[kLongestPiece + 1] = {lexicon.word_of_slip(whole)};
    size_t count = ids[0] != kEdge;
    uint32_t power = 1;
    for (size_t k = word.size(); k--; power *= kBase) {
        ids[count] = lexicon.word_of_slip(whole + (starts[k] - starts[k + 1]) * power);
        count += ids[count] != kEdge;
    }
    uint16_t commonest = kEdge;
    for (size_t k = 0; k < count; ++k) {
        const std::string_view known = lexicon.words.word(ids[k]);
        // A first letter is seldom a slip, and may be a prefix: "asocial".
        if ((!commonest || ids[k] < commonest) && known.substr(0, 1) == word.substr(0, 1) &&
            evidence_of_letters(word, known, true) & kOneSlip) {
            commonest = ids[k];
        }
    }
    return commonest;
}

}  // namespace

std::string_view without_accents(std::string_view word, char (&buffer)[kLongestSpelt + 16]) {
    constexpr char32_t kFirstAccented = 0xE0;
    constexpr std::string_view kBare =
        "aaaaaa_ceeeeiiii_nooooo_ouuuuy_yaaaaaaccccccccdd_deeeeeeeeeegggggggghh__iiiiiiii"
        "ii__jjkk_llllll___lnnnnnn___oooooo__rrrrrrsssssssstttt__uuuuuuuuuuuuwwyyyzzzzzz_";
    size_t size = 0;
    for (size_t at = 0; at < word.size(); ++size) {
        const char32_t code = utf8::next(word, at), place = code - kFirstAccented;
        const char bare = code < 0x80 ? char(code) : place < kBare.size() ? kBare[place] : '_';
        if (bare == '_' || size == kLongestSpelt) return {};
        buffer[size] = bare;
    }
    return {buffer, size};
}

Parts find_parts(const Lexicon& lexicon, std::string_view word, uint16_t* parts) {
    uint32_t hash = 0;
    const uint16_t meant = find_meant_word(lexicon, word, hash);
    if (!meant || lexicon.is_rare_word(hash))
        return {find_pieces(lexicon, word, parts), meant != 0};
    parts[0] = meant;
    return {1, false};
}

}  // namespace fastsim::matcher
