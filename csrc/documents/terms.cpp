#include "documents/terms.hpp"

namespace fastsim::documents {

void Terms::make_slots(size_t count) {
    slots_.assign(count, kNone);
    for (uint32_t term = 0; term < terms_.size(); ++term)
        slots_[slot_of(terms_[term].identity)] = term;
}

void Terms::assign(const Words& words, Span<Passage> passages) {
    terms_.clear();
    occurrences_.resize(words.size());
    // A long text has few terms for its size, so its table starts small and grows.
    size_t slots = 16;
    while (slots < 2 * words.size() && slots < 4096) slots *= 2;
    make_slots(slots);
    for (uint32_t passage = 0; passage < passages.size(); ++passage) {
        for (uint32_t unit = passages[passage].first; unit < passages[passage].last; ++unit) {
            if (2 * terms_.size() > slots_.size()) make_slots(4 * slots_.size());
            const uint64_t identity = words[unit].identity;
            uint32_t& id = slots_[slot_of(identity)];
            if (id == kNone) {
                id = static_cast<uint32_t>(terms_.size());
                terms_.push_back({identity, kNone, 0});
            }
            Term& term = terms_[id];
            occurrences_[unit] = {id, passage, term.last_unit};
            term.last_unit = unit;
            ++term.count;
        }
    }
}

}  // namespace fastsim::documents
