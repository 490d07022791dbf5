#include "lexical/paraphrase.hpp"

#include <algorithm>

#include "base/compiler.hpp"

namespace fastsim {

Paraphrases::Paraphrases(const Arrays& arrays)
    : entries_(arrays.get<uint32_t>("entries")),
      offsets_(arrays.offsets("offsets", Arrays::kAny, entries_.size())),
      terms_(arrays, offsets_.size() - 1),
      filters_(terms_.unknown() + 1) {
    for (uint32_t term = 0; term < terms_.unknown(); ++term) {
        uint32_t least = 0;
        for (uint32_t entry : entries_.slice(offsets_[term], offsets_[term + 1])) {
            const uint32_t partner = entry >> 8;
            check(least <= partner && partner <= term, "'entries' is out of order");
            least = partner + 1;
            filters_[term].add(partner);
            filters_[partner].add(term);
        }
    }
}

float Paraphrases::look_up(uint32_t a, uint32_t b) const {
    const auto [lower, higher] = std::minmax(a, b);
    const uint32_t* at = entries_.data() + offsets_[higher];
    size_t size = offsets_[higher + 1] - offsets_[higher];
    if (size == 0) return 0;
    // A binary search whose steps are selected, not branched on.
    for (; size > 1; size -= size / 2) at += at[size / 2] >> 8 <= lower ? size / 2 : 0;
    return *at >> 8 == lower ? static_cast<float>(*at & 0xFF) / 255 : 0;
}

ParaphraseLayer::ParaphraseLayer(Plan& plan)
    : table_(plan.resource<Paraphrases>()), terms_(table_.terms().column(plan)) {
    terms_.prefetch_from(table_.offsets());
}

void ParaphraseLayer::analyse(const Document& text, Data& data) const {
    data.ids.resize(text.tokens().size());
    for (size_t i = 0; i < data.ids.size(); ++i)
        table_.prefetch(data.ids[i] = terms_.find(text, i, table_.terms().unknown()));
}

}  // namespace fastsim
