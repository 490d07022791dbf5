// A symmetric table of paraphrase scores between single words. Twin: tests/reference/macro.py.
#pragma once

#include <cstdint>
#include <vector>

#include "base/table.hpp"
#include "engine/plan.hpp"
#include "lexical/terms.hpp"

namespace fastsim {

// A pair is stored once, in the sorted row of its higher term, as (lower term << 8 | score * 255).
// A term paired with itself gives the score of two forms of one stem.
class Paraphrases {
  public:
    static constexpr const char* kName = "paraphrase";

    explicit Paraphrases(const Arrays& arrays);

    // Unknown words share one id, terms().unknown(), which scores 0 with everything.
    const Terms& terms() const { return terms_; }
    const uint32_t* offsets() const { return offsets_.data(); }
    // Starts to load what score() reads.
    void prefetch(uint32_t id) const {
        prefetch_line(&filters_[id]);
        prefetch_line(entries_.data() + offsets_[id]);
    }

    // In 0..1. Equal words are for the caller to notice.
    float score(uint32_t a, uint32_t b) const {
        return filters_[a].may_hold(b) & filters_[b].may_hold(a) ? look_up(a, b) : 0;
    }

  private:
    // One cache line for each term, with a bit for each partner: most pairs go no further.
    struct alignas(64) Filter {
        uint64_t bits[8] = {};

        void add(uint32_t term) { bits[term / 64 % 8] |= uint64_t{1} << term % 64; }
        unsigned may_hold(uint32_t term) const { return bits[term / 64 % 8] >> term % 64 & 1; }
    };

    float look_up(uint32_t a, uint32_t b) const;

    Span<uint32_t> entries_, offsets_;
    Terms terms_;
    Table<Filter> filters_;
};

// The paraphrase id of every token of a text.
class ParaphraseLayer {
  public:
    struct Data {
        std::vector<uint32_t> ids;
    };

    explicit ParaphraseLayer(Plan& plan);

    void analyse(const Document& text, Data& data) const;

  private:
    const Paraphrases& table_;
    WordColumn terms_;
};

}  // namespace fastsim
