// The distinct words of a text, and the passages that hold each.
#pragma once

#include <vector>

#include "documents/passages.hpp"

namespace fastsim::documents {

// Meant to be reused.
class Terms {
  public:
    static constexpr uint32_t kNone = UINT32_MAX;

    struct Term {
        uint64_t identity;
        uint32_t last_unit;  // where it last occurs
        uint32_t count;
    };
    struct Occurrence {
        uint32_t term, passage;
        uint32_t previous_unit;  // of the same term, or kNone
    };

    void assign(const Words& words, Span<Passage> passages);

    size_t size() const { return terms_.size(); }
    const Term& operator[](size_t term) const { return terms_[term]; }
    const Occurrence& at_unit(size_t unit) const { return occurrences_[unit]; }
    uint32_t find(uint64_t identity) const { return slots_[slot_of(identity)]; }

  private:
    // Linear probing: the slot that holds the term, or the empty one where it belongs.
    size_t slot_of(uint64_t identity) const {
        size_t slot = identity * 0x9E3779B97F4A7C15 >> 32 & (slots_.size() - 1);
        while (slots_[slot] != kNone && terms_[slots_[slot]].identity != identity)
            slot = (slot + 1) & (slots_.size() - 1);
        return slot;
    }
    void make_slots(size_t count);

    std::vector<Term> terms_;
    std::vector<Occurrence> occurrences_;
    std::vector<uint32_t> slots_;
};

}  // namespace fastsim::documents
