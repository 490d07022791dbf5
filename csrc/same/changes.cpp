#include "same/changes.hpp"

#include <unordered_map>

#include "same/guards.hpp"

namespace fastsim::same {
namespace {

// In terms.
constexpr size_t kAnchor = 8;  // so many equal terms end a change
constexpr size_t kLeastContext = 3, kMostContext = 12;

struct Position {
    size_t left, right;
};

uint64_t anchor_hash(const std::vector<Term>& terms, size_t first) {
    uint64_t hash = 0;
    for (size_t i = first; i < first + kAnchor; ++i) hash = hash_mix(hash, terms[i].key);
    return hash;
}

// The nearest places after `from` at which the texts agree again, or their ends.
Position next_anchor(const std::vector<Term>& a, const std::vector<Term>& b, Position from) {
    std::unordered_map<uint64_t, size_t> in_left, in_right;
    for (size_t step = 0;; ++step) {
        const size_t left = from.left + step, right = from.right + step;
        const bool has_left = left + kAnchor <= a.size(), has_right = right + kAnchor <= b.size();
        if (!has_left && !has_right) return {a.size(), b.size()};
        const uint64_t x = has_left ? anchor_hash(a, left) : 0;
        const uint64_t y = has_right ? anchor_hash(b, right) : 0;
        // The two may differ in letter case alone, so `from` itself is no anchor.
        if (step > 0 && has_left && has_right && x == y) return {left, right};
        if (has_left) {
            if (const auto found = in_right.find(x); found != in_right.end())
                return {left, found->second};
            in_left.emplace(x, left);
        }
        if (has_right) {
            const auto found = in_left.find(y);
            if (step > 0 && found != in_left.end()) return {found->second, right};
            in_right.emplace(y, right);
        }
    }
}

}  // namespace

void find_changes(const Terms& left, const Terms& right, std::vector<Change>& changes) {
    const std::vector<Term>&a = left.all, &b = right.all;
    changes.clear();
    if (std::max(a.size(), b.size()) <= kLongestWhole) return changes.push_back({a, b});
    const auto equal_from = [&](Position at, size_t most) {
        size_t count = 0;
        for (; count < most && at.left + count < a.size() && at.right + count < b.size(); ++count) {
            const Term &x = a[at.left + count], &y = b[at.right + count];
            if (x.key != y.key || may_differ_in_form(left, x, right, y)) break;
        }
        return count;
    };
    for (Position at{0, 0};;) {
        const size_t equal = equal_from(at, SIZE_MAX);
        const Position first{at.left + equal, at.right + equal};
        if (first.left == a.size() && first.right == b.size()) return;
        at = next_anchor(a, b, first);
        // A comma that moved by a word is one change.
        if (at.left < a.size() && equal_from(at, 1) == 0) ++at.left, ++at.right;
        // The context reaches to the ends of the sentence, but not into another change.
        size_t before = std::min(kLeastContext, equal);
        while (before < std::min(kMostContext, equal) &&
               !a[first.left - before].is(Term::kSentence))
            ++before;
        const size_t room = equal_from(at, kMostContext);
        size_t after = std::min(kLeastContext, room);
        while (after < room && !a[at.left + after].is(Term::kSentence)) ++after;
        changes.push_back({Span<Term>(a).slice(first.left - before, at.left + after),
                           Span<Term>(b).slice(first.right - before, at.right + after)});
    }
}

}  // namespace fastsim::same
