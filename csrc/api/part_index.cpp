#include "api/part_index.hpp"

#include <algorithm>

#include "text/refusal.hpp"

namespace fastsim {

PartIndex::PartIndex(const Plan& plan, Texts parts, const RunOptions& options)
    : tokenizer_(plan.tokenizer()), limits_(plan.limits()) {
    std::vector<std::string> strings(parts.size());
    std::vector<std::vector<coverage::WordPair>> pairs(parts.size());
    const auto bytes = [&](size_t i) { return parts[i].size(); };
    parallel_for<Text>(parts.size(), options, bytes, [&](Text& text, size_t i) {
        if (!accept(text.assign(parts[i], limits_, tokenizer_), i, Side::left, options.lenient,
                    limits_))
            return;
        strings[i] = text.lower();
        coverage::list_word_pairs(text, pairs[i]);
    });
    copies_.emplace(std::move(strings));
    wording_.emplace(std::move(pairs));
}

std::vector<PartInText> PartIndex::find(Texts texts, size_t most, const RunOptions& options) const {
    struct Scratch {
        Text text;
        coverage::CopyFinder::Scratch copies;
        coverage::WordingFinder::Scratch wording;
        std::vector<uint32_t> parts;
    };
    std::vector<std::vector<PartInText>> by_text(texts.size());
    std::atomic<size_t> count = 0;
    const auto bytes = [&](size_t j) { return texts[j].size(); };
    parallel_for<Scratch>(texts.size(), options, bytes, [&](Scratch& own, size_t j) {
        if (count > most || !accept(own.text.assign(texts[j], limits_, tokenizer_), j, Side::right,
                                    options.lenient, limits_))
            return;
        own.parts.clear();
        copies_->find(own.text.lower(), own.copies, own.parts);
        const size_t copies = own.parts.size();
        wording_->find(own.text, own.wording, own.parts);
        std::vector<PartInText>& found = by_text[j];
        for (size_t k = 0; k < own.parts.size(); ++k)
            found.push_back({own.parts[k], static_cast<uint32_t>(j), k < copies});
        // Of a part that both found, the copy stays.
        std::stable_sort(found.begin(), found.end(),
                         [](PartInText a, PartInText b) { return a.part < b.part; });
        const auto same = [](PartInText a, PartInText b) { return a.part == b.part; };
        found.erase(std::unique(found.begin(), found.end(), same), found.end());
        count += found.size();
    });
    std::vector<PartInText> all;
    for (const auto& found : by_text) all.insert(all.end(), found.begin(), found.end());
    return all;
}

}  // namespace fastsim
