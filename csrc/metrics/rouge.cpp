#include "metrics/rouge.hpp"

#include <cstring>

#include "base/compiler.hpp"
#include "metrics/porter.hpp"
#include "simd/bytes.hpp"
#include "text/hash.hpp"
#include "text/utf8.hpp"

namespace fastsim {
namespace {

constexpr size_t kBlock = 64;

// Two characters outside ASCII have ASCII in their lower case.
void simplify(std::string_view text, std::string& out) {
    out.clear();
    for (size_t at = 0; at < text.size();) {
        const char32_t code = utf8::next(text, at);
        if (code == U'İ') out += 'i';
        out += code < 0x80 ? static_cast<char>(code) : code == U'\u212A' ? 'k' : ' ';
    }
}

// One bit for each of 64 bytes. `unusual` ones start the characters that simplify() is for.
struct BlockClasses {
    uint64_t word = 0, unusual = 0;
};

BlockClasses classify_and_lower(char* block) {
    BlockClasses is;
    for (size_t i = 0; i < kBlock; i += 16) {
        const simd::Bytes bytes = simd::load_bytes(block + i),
                          next = simd::load_bytes(block + i + 1);
        const simd::Bytes lowered =
            bytes | (reinterpret_cast<simd::Bytes>((bytes - 'A') < 26) & 32);
        std::memcpy(block + i, &lowered, 16);
        is.word |= simd::lane_bits(((lowered - 'a') < 26) | ((bytes - '0') < 10)) << i;
        is.unusual |=
            simd::lane_bits(((bytes == 0xC4) & (next == 0xB0)) | ((bytes == 0xE2) & (next == 0x84)))
            << i;
    }
    return is;
}

RougeScores scores_of(size_t matches, size_t hypothesis, size_t reference) {
    if (matches == 0) return {};
    const double precision = static_cast<double>(matches) / static_cast<double>(hypothesis);
    const double recall = static_cast<double>(matches) / static_cast<double>(reference);
    return {precision, recall, 2 * precision * recall / (precision + recall)};
}

}  // namespace

// Finds the edges of words 64 bytes at a time. False if `text` must be simplified.
bool RougeText::add_words(std::string_view text, bool stem, bool simplified) {
    constexpr size_t kAfter = kBlock + 16;
    if (padded_.size() < text.size() + kAfter) padded_.resize(text.size() + kAfter);
    char* const bytes = padded_.data();
    std::copy(text.begin(), text.end(), bytes);
    std::memset(bytes + text.size(), ' ', kAfter);

    uint64_t* out = words_.data() + count_;
    uint64_t word_before = 0;
    size_t open_word = 0;  // the start of a word that runs into the next block
    for (size_t base = 0; base <= text.size(); base += kBlock) {
        const BlockClasses is = classify_and_lower(bytes + base);
        if (is.unusual && !simplified) return false;
        const uint64_t after_word = is.word << 1 | word_before;
        uint64_t starts = is.word & ~after_word;
        for (uint64_t ends = ~is.word & after_word; ends; ends &= ends - 1) {
            if (!word_before) open_word = base + trailing_zeros(starts), starts &= starts - 1;
            word_before = 0;
            const std::string_view word(bytes + open_word, base + trailing_zeros(ends) - open_word);
            if (stem && word.size() > 3) {
                stem_porter1980(stem_ = word);
                *out++ = hash_word(stem_);
            } else {
                *out++ = hash_padded(word);
            }
        }
        if (starts) open_word = base + trailing_zeros(starts);
        word_before = is.word >> 63;
    }
    count_ = out - words_.data();
    return true;
}

void RougeText::assign(std::string_view text, bool stem, bool by_lines) {
    if (words_.size() <= text.size() / 2) words_.resize(text.size() / 2 + 1);
    count_ = 0;
    line_ends_.clear();
    for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = by_lines ? std::min(text.find('\n', begin), text.size()) : text.size();
        const std::string_view line = text.substr(begin, end - begin);
        const size_t before = count_;
        if (!add_words(line, stem, false)) {
            simplify(line, simplified_);
            add_words(simplified_, stem, true);
        }
        if (count_ > before) line_ends_.push_back(count_);
    }
}

template <int kOrder>
RougeScores Rouge::score_ngrams(Span<uint64_t> hypothesis, Span<uint64_t> reference) {
    size_t matches = 0;
    ngrams_.match<kOrder>(hypothesis.data(), hypothesis.size(), reference.data(), reference.size(),
                          [&](const NgramMatch& match) { matches += match.order == kOrder; });
    return scores_of(matches, hypothesis.size() - (kOrder - 1), reference.size() - (kOrder - 1));
}

// The reference's words that are in the subsequence of their line and any line of the hypothesis,
// but no more of each than the hypothesis has.
size_t Rouge::count_by_lines(const RougeText& hypothesis, const RougeText& reference) {
    const Span<uint32_t> rows = reference_, columns = hypothesis_;
    in_union_.assign(rows.size(), 0);
    size_t top = 0;
    for (const size_t bottom : reference.line_ends()) {
        size_t left = 0;
        for (const size_t right : hypothesis.line_ends()) {
            subsequence_.mark(rows.slice(top, bottom), columns.slice(left, right), &in_union_[top]);
            left = right;
        }
        top = bottom;
    }
    unused_.assign(ids_.size() + 1, 0);
    for (const uint32_t word : columns) ++unused_[word];
    size_t matches = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
        if (in_union_[i] && unused_[rows[i]] > 0) --unused_[rows[i]], ++matches;
    }
    return matches;
}

RougeScores Rouge::score_subsequence(const RougeText& hypothesis, const RougeText& reference,
                                     bool by_lines) {
    const Span<uint64_t> said = hypothesis.words(), wanted = reference.words();
    ids_.reset(wanted.size());
    reference_.resize(wanted.size());
    hypothesis_.resize(said.size());
    // Adding 1 turns SymbolIds::kAbsent into 0.
    for (size_t j = 0; j < wanted.size(); ++j) reference_[j] = ids_.add(wanted[j]) + 1;
    for (size_t i = 0; i < said.size(); ++i) hypothesis_[i] = ids_.find(said[i]) + 1;
    subsequence_.allow_numbers(ids_.size() + 1);
    const bool several = hypothesis.line_ends().size() > 1 || reference.line_ends().size() > 1;
    const size_t matches = by_lines && several ? count_by_lines(hypothesis, reference)
                                               : subsequence_.length(reference_, hypothesis_);
    return scores_of(matches, said.size(), wanted.size());
}

RougeScores Rouge::score(const RougeText& hypothesis, Span<RougeText> references,
                         RougeVariant variant) {
    RougeScores best;
    for (const RougeText& reference : references) {
        const RougeScores scores =
            variant == RougeVariant::unigrams
                ? score_ngrams<1>(hypothesis.words(), reference.words())
            : variant == RougeVariant::bigrams
                ? score_ngrams<2>(hypothesis.words(), reference.words())
                : score_subsequence(hypothesis, reference,
                                    variant == RougeVariant::subsequence_by_lines);
        if (scores.f > best.f) best = scores;
    }
    return best;
}

}  // namespace fastsim
