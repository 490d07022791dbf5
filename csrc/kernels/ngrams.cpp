#include "kernels/ngrams.hpp"

#include <algorithm>
#include <limits>

#include "base/compiler.hpp"
#include "simd/level.hpp"

namespace fastsim {
namespace {

constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

// The one branch that can't be predicted is a collision, so short texts get a sparse table.
unsigned slot_bits_for(size_t length) {
    const size_t wanted = std::max(std::min<size_t>(32 * length, 4096), 2 * length);
    unsigned bits = 8;
    while ((size_t{1} << bits) < wanted) ++bits;
    return bits;
}

// Sums over the distinct n-grams; Sum must hold the square of the length.
template <typename Sum>
FASTSIM_INLINE void sum_counts(const uint32_t* counts_a, const uint32_t* counts_b, size_t size,
                               NgramOverlap& out) {
    Sum distinct_a = 0, distinct_b = 0, shared = 0, matches = 0;
    Sum dot = 0, squares_a = 0, squares_b = 0;
    for (size_t i = 0; i < size; ++i) {
        const Sum a = counts_a[i], b = counts_b[i], both = std::min(a, b);
        distinct_a += a != 0;
        distinct_b += b != 0;
        shared += both != 0;
        matches += both;
        dot += a * b;
        squares_a += a * a;
        squares_b += b * b;
    }
    out.distinct_a = distinct_a, out.distinct_b = distinct_b;
    out.shared = shared, out.matches = matches;
    out.dot = dot, out.squares_a = squares_a, out.squares_b = squares_b;
}

#if defined(FASTSIM_X86)
FASTSIM_TARGET_AVX2 void sum_counts_avx2(const uint32_t* counts_a, const uint32_t* counts_b,
                                         size_t size, NgramOverlap& out) {
    sum_counts<uint32_t>(counts_a, counts_b, size, out);
}
#endif

void sum_counts_best(const uint32_t* counts_a, const uint32_t* counts_b, size_t size,
                     NgramOverlap& out) {
    if (size > std::numeric_limits<uint16_t>::max()) {
        return sum_counts<uint64_t>(counts_a, counts_b, size, out);
    }
#if defined(FASTSIM_X86)
    if (simd::has_avx2()) return sum_counts_avx2(counts_a, counts_b, size, out);
#endif
    sum_counts<uint32_t>(counts_a, counts_b, size, out);
}

// Zero counts past the end let the sums run in whole vectors.
size_t padded(size_t length) { return (length + 7) / 8 * 8; }

}  // namespace

void NgramCounter::reserve(size_t length) {
    if (keys_.size() < padded(length)) {
        keys_.resize(padded(length));
        for (auto* places : {&names_, &symbol_names_, &counts_a_, &counts_b_, &losers_}) {
            places->resize(padded(length));
        }
    }
    slot_bits_ = slot_bits_for(length);
    if (slots_.size() < size_t{1} << slot_bits_) slots_.resize(size_t{1} << slot_bits_);
}

// Gives each of these places the first place that has its key. All write themselves into the
// table, last to first, and then all read it: no probing, no clearing, and no load that waits
// for a store. Those that lost their slot to another key are left in losers_, and counted.
template <typename PlaceAt>
size_t NgramCounter::name_places(size_t count, PlaceAt place_at, uint64_t multiplier) {
    const uint64_t* keys = keys_.data();
    uint32_t *slots = slots_.data(), *names = names_.data(), *losers = losers_.data();
    const unsigned shift = 64 - slot_bits_;
    for (size_t i = count; i-- > 0;) slots[keys[place_at(i)] * multiplier >> shift] = place_at(i);

    size_t lost = 0;
    for (size_t i = 0; i < count; ++i) {
        const uint32_t place = place_at(i);
        const uint32_t name = slots[keys[place] * multiplier >> shift];
        if (FASTSIM_UNLIKELY(keys[name] != keys[place])) losers[lost++] = place;
        names[place] = name;
    }
    return lost;
}

// An n-gram that runs from a into b is named like any other, but is not counted.
void NgramCounter::count_order(size_t total_a, size_t start_b, size_t total_b, NgramOverlap& out) {
    const size_t end = total_b ? start_b + total_b : total_a;
    uint64_t multiplier = kGoldenRatio;
    size_t lost = name_places(end, [](size_t i) { return static_cast<uint32_t>(i); }, multiplier);
    while (lost > 0) {
        multiplier *= kGoldenRatio;
        lost = name_places(
            lost, [losers = losers_.data()](size_t i) { return losers[i]; }, multiplier);
    }

    const uint32_t* names = names_.data();
    uint32_t *counts_a = counts_a_.data(), *counts_b = counts_b_.data();
    std::fill_n(counts_a, padded(end), 0);
    std::fill_n(counts_b, padded(end), 0);
    for (size_t place = 0; place < total_a; ++place) ++counts_a[names[place]];
    for (size_t place = start_b; place < end; ++place) ++counts_b[names[place]];
    sum_counts_best(counts_a, counts_b, padded(end), out);
}

template <typename Symbol>
void NgramCounter::overlap(const Symbol* a, size_t length_a, const Symbol* b, size_t length_b,
                           size_t max_order, NgramOverlap* out) {
    const size_t length = length_a + length_b;
    reserve(length);
    std::copy_n(b, length_b, std::copy_n(a, length_a, keys_.begin()));

    bool has_repeats = true;
    for (size_t extra = 0; extra < max_order; ++extra) {
        NgramOverlap& counts = out[extra] = NgramOverlap{};
        counts.total_a = length_a - std::min(length_a, extra);
        counts.total_b = length_b - std::min(length_b, extra);
        // If no n-gram occurs twice, no longer one does.
        if (!has_repeats) {
            counts.distinct_a = counts.squares_a = counts.total_a;
            counts.distinct_b = counts.squares_b = counts.total_b;
            continue;
        }
        if (extra == 1) std::copy_n(names_.begin(), length, symbol_names_.begin());
        for (size_t place = 0; extra > 0 && place + extra < length; ++place) {
            keys_[place] = uint64_t{names_[place]} << 32 | symbol_names_[place + extra];
        }
        count_order(counts.total_a, length_a, counts.total_b, counts);
        has_repeats =
            counts.distinct_a + counts.distinct_b - counts.shared < counts.total_a + counts.total_b;
    }
}

#define FASTSIM_NGRAM_SYMBOL(Symbol)                                                          \
    template void NgramCounter::overlap(const Symbol*, size_t, const Symbol*, size_t, size_t, \
                                        NgramOverlap*)
FASTSIM_NGRAM_SYMBOL(char);
FASTSIM_NGRAM_SYMBOL(char32_t);
FASTSIM_NGRAM_SYMBOL(uint32_t);
FASTSIM_NGRAM_SYMBOL(uint64_t);

}  // namespace fastsim
