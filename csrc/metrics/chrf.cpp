#include "metrics/chrf.hpp"

#include "base/ascii.hpp"
#include "metrics/word_splitter.hpp"
#include "text/hash.hpp"
#include "text/utf8.hpp"

namespace fastsim {
namespace {

bool is_ascii_mark(uint32_t code) {
    const char c = static_cast<char>(code);
    return code > ' ' && code < 127 && !is_digit(c) && !is_ascii_letter(c);
}

uint64_t hash_of(const uint32_t* begin, const uint32_t* end) {
    uint64_t hash = 0;
    for (; begin != end; ++begin) hash = hash_mix(hash, *begin);
    return hash;
}

void add_word(const uint32_t* begin, const uint32_t* end, std::vector<uint64_t>& words) {
    if (begin == end) return;
    const uint32_t* cut = is_ascii_mark(end[-1]) ? end - 1 : begin + is_ascii_mark(*begin);
    if (cut != begin) words.push_back(hash_of(begin, cut));
    words.push_back(hash_of(cut, end));
}

// In sacreBLEU's order of operations, so that the same reference wins a near tie.
double percent_f_score(const ChrfCounts& counts, const ChrfOptions& options) {
    double precision = 0, recall = 0, orders = 0;
    for (size_t n = 0; n < options.orders(); ++n) {
        const auto [hypothesis, reference, matches] = counts.orders[n];
        if (hypothesis == 0) continue;
        precision += static_cast<double>(matches) / static_cast<double>(hypothesis);
        recall += static_cast<double>(matches) / static_cast<double>(reference);
        ++orders;
    }
    if (precision == 0) return 0;
    precision /= orders, recall /= orders;
    const double weight = options.beta * options.beta;
    return 100 * ((1 + weight) * precision * recall / (weight * precision + recall));
}

}  // namespace

void ChrfText::assign(std::string_view text, const ChrfOptions& options) {
    characters.resize(text.size());
    words.clear();
    uint32_t *out = characters.data(), *word = out;
    for (size_t at = 0; at < text.size();) {
        const uint8_t byte = text[at];
        const char32_t code = byte < 0x80 ? (++at, byte) : utf8::next(text, at);
        const bool space = is_python_space(code);
        *out = code, out += !space;
        if (options.word_orders && space) add_word(word, out, words), word = out;
    }
    if (options.word_orders) add_word(word, out, words);
    characters.resize(out - characters.data());
}

ChrfCounts count_chrf(const ChrfText& hypothesis, Span<ChrfText> references,
                      const ChrfOptions& options, NgramCounter& scratch) {
    ChrfCounts best{};
    double best_percent = -1;
    for (const ChrfText& reference : references) {
        NgramOverlap overlaps[kChrfCharacterOrders + kMaxNgramOrder];
        scratch.overlap(hypothesis.characters.data(), hypothesis.characters.size(),
                        reference.characters.data(), reference.characters.size(),
                        kChrfCharacterOrders, overlaps);
        if (options.word_orders) {
            scratch.overlap(hypothesis.words.data(), hypothesis.words.size(),
                            reference.words.data(), reference.words.size(), options.word_orders,
                            overlaps + kChrfCharacterOrders);
        }
        ChrfCounts counts{};
        for (size_t n = 0; n < options.orders(); ++n) {
            const NgramOverlap& overlap = overlaps[n];
            // An order that the reference is too short for doesn't count against the hypothesis.
            if (overlap.total_b)
                counts.orders[n] = {overlap.total_a, overlap.total_b, overlap.matches};
        }
        const double percent = percent_f_score(counts, options);
        if (percent > best_percent) best = counts, best_percent = percent;
    }
    best.score = best_percent / 100;
    return best;
}

}  // namespace fastsim
