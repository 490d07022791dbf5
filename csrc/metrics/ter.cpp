#include "metrics/ter.hpp"

#include <algorithm>
#include <tuple>

namespace fastsim {
namespace {

constexpr int kMaxShiftLength = 10;
constexpr int kMaxShiftDistance = 50;
constexpr int kMaxShiftsTried = 1000;
constexpr int kNowhere = 1 << 28;

// Moves words [start, start + length) to before `target`. Tercom reads a target inside or just
// after the phrase as the place where the phrase should start.
void shift(WordIds& words, int start, int length, int target) {
    const auto at = words.begin();
    const int end = start + length;
    if (target < start) {
        std::rotate(at + target, at + start, at + end);
    } else {
        const int stop = target > end ? target : std::min<int>(target + length, words.size());
        std::rotate(at + start, at + end, at + stop);
    }
}

}  // namespace

double Ter::rate(Span<uint64_t> hypothesis, Span<uint64_t> reference) {
    if (hypothesis.empty() || reference.empty()) return hypothesis.size() != reference.size();
    return static_cast<double>(edits(hypothesis, reference)) /
           static_cast<double>(reference.size());
}

size_t Ter::edits(Span<uint64_t> hypothesis, Span<uint64_t> reference) {
    if (hypothesis.empty() || reference.empty()) return hypothesis.size() + reference.size();
    ids_.reset(reference.size());
    reference_.resize(reference.size());
    hypothesis_.resize(hypothesis.size());
    // Adding 1 turns SymbolIds::kAbsent into 0.
    for (size_t j = 0; j < reference.size(); ++j) reference_[j] = ids_.add(reference[j]) + 1;
    for (size_t i = 0; i < hypothesis.size(); ++i) hypothesis_[i] = ids_.find(hypothesis[i]) + 1;

    first_place_.assign(ids_.size() + 1, kNowhere);
    next_place_.resize(reference.size());
    for (int j = static_cast<int>(reference.size()) - 1; j >= 0; --j) {
        next_place_[j] = first_place_[reference_[j]];
        first_place_[reference_[j]] = j;
    }
    return count_edits();
}

// Greedy: makes the shift that lowers the edit distance most, until none does.
int Ter::count_edits() {
    distance_.set_reference(reference_, static_cast<int>(hypothesis_.size()));
    shifts_tried_ = 0;
    for (int shifts = 0;; ++shifts) {
        distance_.trace(hypothesis_, path_);
        const Shift best = best_shift();
        if (best.gain <= 0 || shifts_tried_ >= kMaxShiftsTried) return shifts + path_.cost;
        shift(hypothesis_, best.start, best.length, best.target);
    }
}

// A phrase may move if the reference has it nearby, and it holds an error in both places.
Ter::Shift Ter::best_shift() {
    const int rows = static_cast<int>(hypothesis_.size());
    const int columns = static_cast<int>(reference_.size());
    Shift best;
    for (int i = 0; i < rows; ++i) {
        for (int j = first_place_[hypothesis_[i]]; j <= i + kMaxShiftDistance; j = next_place_[j]) {
            const int facing = path_.facing[j];
            if (j < i - kMaxShiftDistance || facing == i) continue;
            int longest = std::min({kMaxShiftLength, rows - i, columns - j});
            if (facing > i) longest = std::min(longest, facing - i);  // not into itself
            bool hypothesis_wrong = false, reference_wrong = false;
            for (int n = 0; n < longest && hypothesis_[i + n] == reference_[j + n]; ++n) {
                hypothesis_wrong |= path_.hypothesis_wrong[i + n];
                reference_wrong |= path_.reference_wrong[j + n];
                if (hypothesis_wrong && reference_wrong) try_targets(i, j, n + 1, best);
                if (shifts_tried_ >= kMaxShiftsTried) return best;
            }
        }
    }
    return best;
}

void Ter::try_targets(int start, int reference_start, int length, Shift& best) {
    const auto rank = [](const Shift& s) {
        return std::tuple(s.gain, s.length, -s.start, -s.target);
    };
    int last_target = -1;
    for (int j = reference_start - 1; j < reference_start + length; ++j) {
        const int target = j < 0 ? 0 : path_.facing[j] + 1;
        if (target == last_target) continue;
        last_target = target;
        ++shifts_tried_;
        shifted_ = hypothesis_;
        shift(shifted_, start, length, target);
        const int cost = distance_.cost_of_variant(shifted_, std::min(start, target));
        const Shift candidate{path_.cost - cost, length, start, target};
        if (rank(candidate) > rank(best)) best = candidate;
    }
}

}  // namespace fastsim
