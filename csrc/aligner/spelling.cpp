#include "aligner/spelling.hpp"

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "text/utf8.hpp"

namespace fastsim::aligner {
namespace {

constexpr size_t kLongestTypo = 24;
// Nearly every shorter string is one edit from some word.
constexpr size_t kShortestSwapped = 3, kShortestTypo = 4, kShortestReplaced = 5;
// Keeps a look-up short, even in a file whose words all look alike.
constexpr size_t kMostProbes = 64;

// The hashes of the word less each letter in turn, then of the whole word; returns their number.
// A polynomial hash gives each from the one before in a few steps.
size_t deletion_hashes(std::string_view word, uint64_t* out) {
    constexpr uint64_t kBase = 0x100000001B3, kSpread = 0x9E3779B97F4A7C15;
    uint64_t starts[kLongestTypo + 1] = {}, end = 0, power = 1;
    for (size_t i = 0; i < word.size(); ++i)
        starts[i + 1] = starts[i] * kBase + static_cast<uint8_t>(word[i]);
    size_t count = 0;
    for (size_t i = word.size(); i-- > 0; power *= kBase) {
        out[count++] = (starts[i] * power + end) * kSpread;
        end += static_cast<uint8_t>(word[i]) * power;
    }
    out[count++] = end * kSpread;
    return count;
}

// The upper bits of a product are the well mixed ones.
size_t slot_of(uint64_t hash) { return hash >> 24; }
uint32_t check_of(uint64_t hash) { return static_cast<uint32_t>(hash >> 48); }

}  // namespace

uint64_t spelling_signature(std::string_view word) {
    uint64_t bits = 0;
    uint32_t previous = 0;
    size_t length = 0;
    const auto add = [&](uint32_t code) {
        bits |= uint64_t{1} << ((previous * 0x9E3779B1u + code) * 0x85EBCA6Bu >> 26);
        previous = code;
    };
    for (size_t at = 0; at < word.size(); ++length) {
        if (is_digit(word[at]) || length == 20) return 0;
        add(utf8::next(word, at));
    }
    add(0);
    return length < 3 ? 0 : bits;
}

TypoIndex::TypoIndex(const Vocabulary& words, Span<uint16_t> targets) : words_(&words) {
    check(targets.size() <= words.size(), "it has too many targets of typos");
    size_t keys = 0, capacity = 1;
    for (const uint16_t record : targets) keys += std::min(words.word(record).size(), kLongestTypo);
    while (capacity <= 2 * keys) capacity *= 2;
    slots_.resize(capacity);
    mask_ = capacity - 1;
    uint64_t hashes[kLongestTypo + 1];
    for (const uint16_t record : targets) {
        if (words.word(record).size() > kLongestTypo) continue;
        for (const uint64_t hash : Span(hashes, deletion_hashes(words.word(record), hashes))) {
            for (size_t probe = 0; probe < kMostProbes; ++probe) {
                uint32_t& slot = slots_[(slot_of(hash) + probe) & mask_];
                if (slot) continue;
                slot = check_of(hash) << 16 | record;
                break;
            }
        }
    }
}

TypoIndex::Correction TypoIndex::correct(std::string_view string) const {
    Correction best;
    if (string.size() < kShortestSwapped || string.size() > kLongestTypo) return best;
    uint64_t buffer[kLongestTypo + 1];
    const Span hashes(buffer, deletion_hashes(string, buffer));
    for (const uint64_t hash : hashes) prefetch_line(&slots_[slot_of(hash) & mask_]);
    for (const uint64_t hash : hashes) {
        for (size_t probe = 0; probe < kMostProbes; ++probe) {
            const uint32_t slot = slots_[(slot_of(hash) + probe) & mask_], record = slot & 0xFFFF;
            if (!slot) break;
            if (slot >> 16 != check_of(hash)) continue;
            const Slip slip = slip_between(string, words_->word(record));
            if (std::pair(slip, record) < std::pair(best.slip, best.record)) best = {slip, record};
        }
    }
    const size_t shortest = best.slip == Slip::replaced  ? kShortestReplaced
                            : best.slip == Slip::swapped ? kShortestSwapped
                                                         : kShortestTypo;
    return string.size() < shortest ? Correction{} : best;
}

}  // namespace fastsim::aligner
