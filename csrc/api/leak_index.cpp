#include "api/leak_index.hpp"

#include "leaks/copies.hpp"
#include "leaks/measures.hpp"
#include "leaks/stretches.hpp"
#include "text/refusal.hpp"

namespace fastsim {
namespace {

using terms::Reader;
using terms::Term;

std::vector<std::vector<Term>> read_items(const Reader& reader, Texts items,
                                          const RunOptions& options) {
    std::vector<std::vector<Term>> read(items.size());
    const auto bytes = [&](size_t i) { return items[i].size(); };
    parallel_for<Text>(items.size(), options, bytes, [&](Text& line, size_t i) {
        accept(reader.read(items[i], line, read[i]), i, Side::left, options.lenient,
               Reader::kLimits);
    });
    return read;
}

struct Scratch {
    Text line;
    std::vector<Term> terms;
    std::vector<leaks::Copy> copies;
    leaks::StretchFinder::Scratch search;
    std::vector<leaks::Stretch> stretches;
    leaks::Bag bag;
    leaks::Measurer measurer;
};

}  // namespace

std::vector<std::string> leak_measure_names() { return leaks::measure_names(); }

struct LeakIndex::Parts {
    Parts(const Reader& reader, std::vector<std::vector<Term>> terms)
        : reader(reader), items(std::move(terms), reader), copies(items), stretches(items) {
        bags.resize(items.size());
        for (size_t i = 0; i < items.size(); ++i) bags[i].assign(items[i], true, items, reader);
    }

    // The text is in `own.terms`.
    void search(uint32_t text, Scratch& own, LeakCandidates& out) const {
        using leaks::Copy;
        std::vector<Copy>& found = own.copies;
        copies.find(own.terms, found);
        for (const Copy copy : found) {
            const auto form =
                copy.is_renumbered ? LeakCandidate::kRenumbered : LeakCandidate::kCopied;
            out.pairs.push_back({copy.item, text, form});
        }

        own.stretches.clear();
        stretches.find(own.terms, own.search, own.stretches);
        std::pair<uint32_t, uint32_t>
            in_bag;  // many items have the same stretch, often a whole line
        for (const auto [item, first, last] : own.stretches) {
            const auto copy = std::lower_bound(found.begin(), found.end(), Copy{item, false});
            if (copy != found.end() && copy->item == item) continue;
            const bool ends_line =
                last == own.terms.size() || own.terms[last].before == terms::Break::line;
            if (in_bag != std::pair(first, last))
                own.bag.assign({&own.terms[first], last - first}, ends_line, items, reader);
            in_bag = {first, last};
            own.measurer.measure(bags[item], own.bag, items, reader, out.measures);
            out.pairs.push_back({item, text, LeakCandidate::kMeasured});
        }
    }

    const Reader& reader;
    leaks::Items items;
    leaks::CopyFinder copies;
    leaks::StretchFinder stretches;
    std::vector<leaks::Bag> bags;  // of each item
};

LeakIndex::LeakIndex(const Reader& reader, Texts items, const RunOptions& options)
    : parts_(std::make_unique<Parts>(reader, read_items(reader, items, options))) {}

LeakIndex::~LeakIndex() = default;

LeakCandidates LeakIndex::find(Texts texts, size_t most, const RunOptions& options) const {
    std::vector<LeakCandidates> by_text(texts.size());
    std::atomic<size_t> count = 0;
    const auto bytes = [&](size_t j) { return texts[j].size(); };
    parallel_for<Scratch>(texts.size(), options, bytes, [&](Scratch& own, size_t j) {
        if (count > most || !accept(parts_->reader.read(texts[j], own.line, own.terms), j,
                                    Side::right, options.lenient, Reader::kLimits))
            return;
        parts_->search(static_cast<uint32_t>(j), own, by_text[j]);
        count += by_text[j].pairs.size();
    });
    LeakCandidates all;
    all.is_complete = count <= most;
    if (!all.is_complete) return all;
    for (const LeakCandidates& found : by_text) {
        all.pairs.insert(all.pairs.end(), found.pairs.begin(), found.pairs.end());
        all.measures.insert(all.measures.end(), found.measures.begin(), found.measures.end());
    }
    return all;
}

}  // namespace fastsim
