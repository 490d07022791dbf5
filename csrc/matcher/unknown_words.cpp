#include "matcher/unknown_words.hpp"

#include "matcher/evidence.hpp"
#include "text/utf8.hpp"

namespace fastsim::matcher {
namespace {

constexpr size_t kShortestInnerWord = 4, kShortestSlip = 4;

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

inline void PartSearch::Candidates::offer(const Lexicon& lexicon, uint64_t hash, size_t letters) {
    const size_t at = count;
    hashes[at] = hash, sizes[at] = uint8_t(letters);
    count = at + lexicon.may_have(hash);
}

inline void PartSearch::Candidates::prefetch_best(const Lexicon& lexicon) const {
    for (size_t k = 1; k <= 2; ++k) lexicon.words.prefetch(hashes[std::max(count, k) - k]);
}

inline size_t PartSearch::Candidates::take(const Lexicon& lexicon, size_t most,
                                           uint16_t& out) const {
    for (size_t k = count; k--;) {
        const int32_t id = sizes[k] <= most ? lexicon.words.find(hashes[k]) : kEdge;
        if (id <= kEdge) continue;
        out = static_cast<uint16_t>(id);
        return sizes[k];
    }
    return 0;
}

// Two words that are one slip apart are equal once at most a letter is left out of each.
// Twin: recipes/matcher/lexicon.py.
inline void PartSearch::list_slips(const Lexicon& lexicon) {
    constexpr uint32_t kBase = 0x01000193;
    const size_t size = word_.size();
    slip_count_ = size < kShortestSlip || size > kLongestPiece ? 0 : size + 1;
    if (!slip_count_) return;
    uint32_t starts[kLongestPiece + 1] = {};
    for (size_t k = 0; k < size; ++k) starts[k + 1] = starts[k] * kBase + uint8_t(word_[k]);
    lexicon.prefetch_slip(slips_[0] = starts[size]);
    uint32_t power = 1;
    for (size_t k = size; k; --k, power *= kBase)
        lexicon.prefetch_slip(slips_[k] = starts[size] + (starts[k - 1] - starts[k]) * power);
}

inline void PartSearch::list_pieces(const Lexicon& lexicon) {
    using detail::hash_block;
    const size_t size = word_.size(), longest = std::min(size, kLongestPiece);
    const char* end = word_.data() + size;
    char marked[kLongestPiece][2 + 16];  // an ending's name starts with ##
    starts_.count = endings_.count = starts_.hashes[0] = endings_.hashes[0] = 0;
    for (size_t k = 1; k <= longest; ++k) {
        std::memcpy(marked[k - 1], "##", 2);
        std::memcpy(marked[k - 1] + 2, end - k, 16);
        starts_.offer(lexicon, hash_block(word_.data(), k, 0), k);
    }
    for (size_t k = 1; k <= longest; ++k) {
        if (k >= kShortestInnerWord) endings_.offer(lexicon, hash_block(end - k, k, 0), k);
        endings_.offer(lexicon, hash_block(marked[k - 1], k + 2, 0), k);
    }
    starts_.prefetch_best(lexicon), endings_.prefetch_best(lexicon);
}

inline uint16_t PartSearch::meant_word(const Lexicon& lexicon) const {
    uint16_t commonest = kEdge;
    for (size_t k = 0; k < slip_count_; ++k) {
        const uint16_t id = lexicon.word_of_slip(slips_[k]);
        if (FASTSIM_LIKELY(id == kEdge) || (commonest && id >= commonest)) continue;
        const std::string_view known = lexicon.words.word(id);
        // A first letter is seldom a slip, and may be a prefix: "asocial".
        if (known.substr(0, 1) == word_.substr(0, 1) &&
            evidence_of_letters(word_, known, true) & kOneSlip) {
            commonest = id;
        }
    }
    return commonest;
}

void PartSearch::start(const Lexicon& lexicon, std::string_view word) {
    word_ = word;
    list_slips(lexicon);
    list_pieces(lexicon);
}

Parts PartSearch::finish(const Lexicon& lexicon, uint16_t* parts) const {
    const uint16_t meant = meant_word(lexicon);
    if (meant && !lexicon.is_rare_word(slips_[0])) return parts[0] = meant, Parts{1, false};
    const size_t start = starts_.take(lexicon, word_.size(), parts[0]), count = start > 0;
    return {count + (endings_.take(lexicon, word_.size() - start, parts[count]) > 0), meant != 0};
}

}  // namespace fastsim::matcher
