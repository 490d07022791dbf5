#include "leaks/copies.hpp"

namespace fastsim::leaks {
namespace {

constexpr size_t kRun = 3;
// A shorter item often stands inside a sentence by chance: "what is the time" (in Rome).
constexpr size_t kShortestAnywhere = 8;

bool has_number(const Term& term) { return term.kind == Kind::number || term.code; }

// Equal for any two numbers, and for the forms of a word, since "1 egg is" becomes "3 eggs are".
uint64_t without_number(const Term& term) {
    return term.kind == Kind::number ? 1 : term.code ? uint64_t{term.code} << 1 : term.key;
}

uint64_t run_hash(const Term* first, size_t size) {
    uint64_t hash = 0;
    for (size_t k = 0; k < size; ++k) hash = hash_mix(hash, without_number(first[k]));
    return hash;
}

// Calls visit(offset, hash) for each run. An item shorter than a run is one.
template <class Visit>
void for_runs(Terms item, Visit visit) {
    const size_t size = std::min(kRun, item.size());
    for (size_t at = 0; size && at + size <= item.size(); ++at)
        visit(at, run_hash(&item[at], size));
}

void keep_best_of_each(std::vector<Copy>& copies) {
    std::sort(copies.begin(), copies.end());
    const auto same = [](Copy a, Copy b) { return a.item == b.item; };
    copies.erase(std::unique(copies.begin(), copies.end(), same), copies.end());
}

}  // namespace

CopyFinder::CopyFinder(const Items& items) : items_(items), shortest_run_(kRun) {
    size_t total = 0;
    for (size_t item = 0; item < items.size(); ++item) total += items[item].size();
    SymbolIds all_runs;
    all_runs.reset(total);
    std::vector<uint32_t> counts(total);
    for (size_t item = 0; item < items.size(); ++item)
        for_runs(items[item], [&](size_t, uint64_t hash) { ++counts[all_runs.add(hash)]; });

    runs_.reset(2 * items.size());
    for (uint32_t item = 0; item < items.size(); ++item) {
        const Terms terms = items[item];
        if (terms.empty()) continue;
        uint32_t fewest = UINT32_MAX, offset = 0;
        for_runs(terms, [&](size_t at, uint64_t hash) {
            const uint32_t count = counts[all_runs.find(hash)];
            if (count < fewest) fewest = count, offset = static_cast<uint32_t>(at);
        });
        const size_t size = std::min(kRun, terms.size());
        shortest_run_ = std::min(shortest_run_, size);
        const auto is_word = [](const Term& term) { return term.kind != Kind::number; };
        const Break least = terms.size() <= kRun               ? Break::sentence
                            : terms.size() < kShortestAnywhere ? Break::capital
                                                               : Break::none;
        const uint32_t run = runs_.add(run_hash(&terms[offset], size));
        anchors_.resize(runs_.size());
        anchors_[run].push_back({item, offset, terms.size() < kRun ? Break::line : least,
                                 std::any_of(terms.begin(), terms.end(), is_word)});
    }
}

void CopyFinder::find(Terms text, std::vector<Copy>& out) const {
    out.clear();
    for (size_t size = shortest_run_; size <= kRun; ++size) {
        for (size_t at = 0; at + size <= text.size(); ++at) {
            const uint32_t run = runs_.find(run_hash(&text[at], size));
            if (run == SymbolIds::kAbsent) continue;
            for (const Anchor& anchor : anchors_[run]) check(text, at, anchor, out);
            // Items of one template each stand wherever a long text has that template.
            if (out.size() > 2 * items_.size()) keep_best_of_each(out);
        }
    }
    keep_best_of_each(out);
}

void CopyFinder::check(Terms text, size_t at, const Anchor& anchor, std::vector<Copy>& out) const {
    const Terms item = items_[anchor.item];
    const size_t first = at - anchor.offset, last = first + item.size();
    if (at < anchor.offset || last > text.size()) return;
    if (text[first].before < anchor.least_break ||
        (last < text.size() && text[last].before < anchor.least_break))
        return;
    bool is_renumbered = false, is_inflected = false, has_same_marks = item.size() > 1;
    for (size_t k = 0; k < item.size(); ++k) {
        if (without_number(item[k]) != without_number(text[first + k])) return;
        (has_number(item[k]) ? is_renumbered : is_inflected) |=
            item[k].spelling != text[first + k].spelling;
        has_same_marks &= k == 0 || item[k].mark == text[first + k].mark;
    }
    // Without words, only the marks tell "12 - 7" from "10:30".
    if (is_renumbered ? anchor.has_words || has_same_marks : !is_inflected)
        out.push_back({anchor.item, is_renumbered});
}

}  // namespace fastsim::leaks
