#include "leaks/demands.hpp"

#include <bitset>

#include "leaks/scales.hpp"

namespace fastsim::leaks {
namespace {

// First come the pairs of opposites, then negation.
constexpr std::string_view kGroups[] = {
    "more, greater, higher, larger, bigger, above, after, later, longer, exceed, exceeds, at least",
    "less, fewer, lower, smaller, below, before, earlier, shorter, cheaper, at most",
    "most, maximum, max, highest, largest, greatest, biggest, longest, latest, top, best",
    "least, minimum, min, lowest, smallest, fewest, shortest, earliest, cheapest, worst",
    "ascending, increasing, alphabetical, alphabetically",
    "descending, decreasing, reverse, reversed",
    "both",
    "or, either",
    "not, no, never, without, except, excluding, neither, cannot, don't, doesn't, didn't, isn't, "
    "aren't, haven't, hasn't",
    "average, mean, averages",
    "total, sum, altogether, combined, in all",
    "many, number of, count, numbers of",
    "each, every, per, apiece",
    "distinct, different, unique",
    "order, ordered, sort, sorted"};
constexpr size_t kOpposedPairs = 4, kNegation = 2 * kOpposedPairs;

float count_of(Demands::Set set) {
    return squeezed(2 * static_cast<float>(std::bitset<32>(set).count()));
}

}  // namespace

Demands::Demands(const terms::Reader& reader) {
    phrases_.reset(256);
    Text line;
    std::vector<terms::Term> terms;
    Set group = 1;
    for (std::string_view rest : kGroups) {
        while (!rest.empty()) {
            const size_t size = std::min(rest.find(','), rest.size() - 1) + 1;
            reader.read(rest.substr(0, size), line, terms);
            rest.remove_prefix(size);
            const uint64_t first = terms[0].spelling;
            const uint32_t id =
                phrases_.add(terms.size() == 1 ? first : hash_mix(first, terms[1].spelling));
            groups_.resize(phrases_.size());
            groups_[id] |= group;
        }
        group <<= 1;
    }
}

Demands::Set Demands::of(Span<terms::Term> text) const {
    Set set = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        uint32_t id = at + 1 < text.size()
                          ? phrases_.find(hash_mix(text[at].spelling, text[at + 1].spelling))
                          : SymbolIds::kAbsent;
        if (id == SymbolIds::kAbsent) {
            id = phrases_.find(text[at].spelling);
        } else {
            ++at;
        }
        if (id != SymbolIds::kAbsent) set |= groups_[id];
    }
    return set;
}

void Demands::measure(Set item, Set stretch, std::vector<float>& out) {
    bool is_opposed = false;
    for (size_t pair = 0; pair < kOpposedPairs; ++pair) {
        const Set own = (item >> 2 * pair) & 3, other = (stretch >> 2 * pair) & 3;
        is_opposed |= own && other && own != other;
    }
    out.insert(out.end(), {count_of(item & stretch), count_of(item & ~stretch),
                           count_of(stretch & ~item), static_cast<float>(is_opposed),
                           static_cast<float>(((item ^ stretch) >> kNegation) & 1)});
}

}  // namespace fastsim::leaks
