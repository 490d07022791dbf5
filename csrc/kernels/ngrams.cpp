#include "kernels/ngrams.hpp"

#include <algorithm>
#include <limits>

#include "simd/level.hpp"

namespace fastsim {
namespace {

// The one branch that can't be predicted is a collision, so short texts get a sparse table.
unsigned slot_bits_for(size_t length) {
    const size_t wanted = std::max(std::min<size_t>(32 * length, 8192), 3 * length / 2);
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
        for (auto* places : {&names_, &symbol_names_, &counts_a_, &counts_b_}) {
            places->resize(padded(length));
        }
    }
    slot_bits_ = slot_bits_for(length);
    if (slots_.size() < size_t{1} << slot_bits_) slots_.resize(size_t{1} << slot_bits_);
}

// Names the keys of a's and b's n-grams, and counts them under their names.
void NgramCounter::count_order(size_t total_a, size_t start_b, size_t total_b, NgramOverlap& out) {
    const size_t end = start_b + total_b;
    if (end > std::numeric_limits<uint32_t>::max() - epoch_) {
        std::fill(slots_.begin(), slots_.end(), 0);
        epoch_ = 1;
    }
    const uint32_t epoch = epoch_;
    epoch_ += static_cast<uint32_t>(end);
    std::fill_n(counts_a_.begin(), padded(end), 0);
    std::fill_n(counts_b_.begin(), padded(end), 0);

    const uint64_t* keys = keys_.data();
    uint32_t *slots = slots_.data(), *names = names_.data();
    const unsigned shift = 64 - slot_bits_;
    const size_t last_slot = (size_t{1} << slot_bits_) - 1;
    const auto count_places = [=](uint32_t first, uint32_t last, uint32_t* counts) {
        for (uint32_t place = first; place < last; ++place) {
            const uint64_t key = keys[place];
            size_t slot = key * 0x9E3779B97F4A7C15u >> shift;
            // An empty slot wraps round to a huge number, and so names the place itself.
            uint32_t name = std::min(slots[slot] - epoch, place);
            while (__builtin_expect(keys[name] != key, false)) {
                slot = (slot + 1) & last_slot;
                name = std::min(slots[slot] - epoch, place);
            }
            slots[slot] = epoch + name;
            names[place] = name;
            ++counts[name];
        }
    };
    count_places(0, total_a, counts_a_.data());
    count_places(start_b, end, counts_b_.data());
    sum_counts_best(counts_a_.data(), counts_b_.data(), padded(end), out);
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
