#include "lexical/topic_dots.hpp"

#include <algorithm>

#include "simd/lanes.hpp"

namespace fastsim {
namespace {

using Row = TopicDots::Row;
constexpr size_t kSlots = TopicModels::kSlots, kLineModels = TopicModels::kLineModels;
constexpr uint16_t kWeightMask = TopicModels::kMaxWeight;
// In both texts together. Past this, comparing all pairs of terms is the slower way.
constexpr size_t kMostPairedTerms = 48;

static_assert(kMostPairedTerms * kSlots * kWeightMask <= INT16_MAX);
static_assert(2 * kSlots * kSlots * kWeightMask * kWeightMask * TextLimits().tokens <= UINT32_MAX);

#define FASTSIM_KERNELS "lexical/topic_dots.inc"
#include "simd/each_target.inc"

size_t topic_of(uint16_t slot) { return slot >> TopicModels::kWeightBits; }
uint64_t weight_of(uint16_t slot) { return slot & kWeightMask; }
uint64_t lower(uint64_t both) { return both & UINT32_MAX; }
uint64_t upper(uint64_t both) { return both >> 32; }

}  // namespace

Span<TopicDots::Dots> TopicDots::of(Span<Row> a, Span<Row> b, size_t models) {
    if (a.size() + b.size() <= kMostPairedTerms) {
        by_pairs_of_terms(a, b, models);
    } else {
        by_sums_of_topics(a, b, models);
    }
    return {dots_, models};
}

// With s the terms that the texts share, a = s + x and b = s + y, so s is compared only once.
void TopicDots::by_pairs_of_terms(Span<Row> a, Span<Row> b, size_t models) {
    Row shared[kMostPairedTerms], only_a[kMostPairedTerms], only_b[kMostPairedTerms];
    size_t shared_count = 0, a_count = 0, b_count = 0;
    uint64_t unpaired = (uint64_t{1} << b.size()) - 1;
    for (const Row row : a) {
        uint64_t equal = 0;
        for (size_t j = b.size(); j-- > 0;) equal = 2 * equal + (b[j] == row);
        equal &= unpaired;
        unpaired ^= equal & (0 - equal);
        shared[shared_count] = only_a[a_count] = row;
        shared_count += equal != 0;
        a_count += equal == 0;
    }
    for (; unpaired; unpaired &= unpaired - 1) only_b[b_count++] = b[trailing_zeros(unpaired)];

    const Span<Row> s(shared, shared_count), x(only_a, a_count), y(only_b, b_count);
    const auto sum_products = FASTSIM_DISPATCH(sum_products);
    for (size_t first = 0; first < models; first += kLineModels) {
        const size_t line = first / kLineModels * kSlots;
        int32_t ss[kLineModels], sx[kLineModels], sy[kLineModels];
        int32_t xx[kLineModels], xy[kLineModels], yy[kLineModels];
        sum_products(s, s, line, ss);
        sum_products(s, x, line, sx);
        sum_products(s, y, line, sy);
        sum_products(x, x, line, xx);
        sum_products(x, y, line, xy);
        sum_products(y, y, line, yy);
        for (size_t k = 0; k < std::min(kLineModels, models - first); ++k) {
            dots_[first + k] = {ss[k] + 2 * sx[k] + xx[k], ss[k] + sx[k] + sy[k] + xy[k],
                                ss[k] + 2 * sy[k] + yy[k]};
        }
    }
}

void TopicDots::by_sums_of_topics(Span<Row> a, Span<Row> b, size_t models) {
    merge(a, b);
    for (size_t model = 0; model < models; ++model) {
        const size_t line = model / kLineModels * kSlots, lane = model % kLineModels;
        int64_t twice_ab = 0, aa = 0, bb = 0;
        for (const Term term : terms_) {
            // Adding w to a sum s adds w (s + (s + w)) to its square.
            uint64_t dots = 0;
            for (const TopicModels::Line& each : Span(term.row + line, kSlots)) {
                const uint16_t slot = each.slots[lane];
                uint64_t& sum = sums_[topic_of(slot)];
                const uint64_t before = sum;
                sum += weight_of(slot) * term.counts;
                dots += weight_of(slot) * (before + sum);
            }
            aa += lower(term.counts) * lower(dots);
            bb += upper(term.counts) * upper(dots);
            twice_ab += lower(term.counts) * upper(dots) + upper(term.counts) * lower(dots);
        }
        for (const Term& term : terms_) {
            for (const TopicModels::Line& each : Span(term.row + line, kSlots)) {
                sums_[topic_of(each.slots[lane])] = 0;
            }
        }
        dots_[model] = {aa, twice_ab / 2, bb};
    }
}

void TopicDots::merge(Span<Row> a, Span<Row> b) {
    terms_.clear();
    for (const size_t side : {0, 1}) {
        for (const Row row : side ? b : a) {
            auto term = std::find_if(terms_.begin(), terms_.end(),
                                     [row](const Term& known) { return known.row == row; });
            if (term == terms_.end()) term = terms_.insert(term, {row, 0});
            term->counts += uint64_t{1} << 32 * side;
        }
    }
}

}  // namespace fastsim
