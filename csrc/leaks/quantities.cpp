#include "leaks/quantities.hpp"

#include "leaks/scales.hpp"

namespace fastsim::leaks {
namespace {

constexpr size_t kReach = 6;  // terms on each side
constexpr float kLightestWord = 0.3f, kLightestStated = 0.4f;
// Keeps a table of one number from taking quadratic time.
constexpr ptrdiff_t kMostCompared = 8;

}  // namespace

void Quantities::assign(Terms text) {
    mentions_.clear();
    for (size_t at = 0; at < text.size(); ++at) {
        const Term& number = text[at];
        if (number.kind != Kind::number) continue;
        Mention mention{number.key, number.weight,
                        !number.vector && number.weight >= kLightestStated};
        const auto add = [&](const Term& term, size_t distance) {
            if (term.kind != Kind::word || term.weight < kLightestWord || mention.size == kContext)
                return;
            mention.words[mention.size] = term.key;
            mention.nearness[mention.size++] = 1 / static_cast<float>(distance);
        };
        bool goes_on = true, goes_back = true;
        for (size_t k = 1; k <= kReach; ++k) {
            goes_on &= at + k < text.size() && text[at + k].before < Break::sentence;
            goes_back &= k <= at && text[at - k + 1].before < Break::sentence;
            if (goes_on) add(text[at + k], k);
            if (goes_back) add(text[at - k], k + 1);
        }
        mentions_.push_back(mention);
    }
    std::stable_sort(mentions_.begin(), mentions_.end(),
                     [](const Mention& a, const Mention& b) { return a.key < b.key; });
}

float Quantities::likeness(const Mention& own, const Mention& other) {
    float shared = 0, total = 0;
    const uint64_t* const end = other.words + other.size;
    for (size_t k = 0; k < own.size; ++k) {
        total += own.nearness[k];
        if (std::find(other.words, end, own.words[k]) != end) shared += own.nearness[k];
    }
    return share(shared, total);
}

void Quantities::measure(const Quantities& other, std::vector<float>& out) const {
    float total = 0, shared = 0, stated = 0, stated_missing = 0, contexts = 0;
    auto first = other.mentions_.begin(), last = first;  // the other's mentions of this number
    const auto end = other.mentions_.end();
    ptrdiff_t repeats = 0;
    bool is_counted = false;
    for (size_t at = 0; at < mentions_.size(); ++at, ++repeats) {
        const Mention& own = mentions_[at];
        if (at == 0 || own.key != mentions_[at - 1].key) {
            first = std::find_if(last, end, [&](const Mention& m) { return m.key >= own.key; });
            last = std::find_if(first, end, [&](const Mention& m) { return m.key > own.key; });
            repeats = 0, is_counted = false;
        }
        total += own.weight;
        if (repeats < last - first) shared += own.weight;
        if (own.is_stated && !is_counted)
            is_counted = true, ++stated, stated_missing += first == last;
        float best = 0;
        for (auto same = first; same != last && same - first < kMostCompared; ++same)
            best = std::max(best, likeness(own, *same));
        contexts += own.weight * best;
    }
    out.insert(out.end(), {share(shared, total), squeezed(2 * (total - shared)),
                           1 - share(stated_missing, stated), squeezed(4 * stated_missing),
                           share(contexts, total), squeezed(2 * contexts)});
}

}  // namespace fastsim::leaks
