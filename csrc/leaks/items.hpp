// A test set as terms, and how much each term tells its items apart.
#pragma once

#include "base/symbol_ids.hpp"
#include "leaks/demands.hpp"
#include "terms/reader.hpp"

namespace fastsim::leaks {

using terms::Break;
using terms::Kind;
using terms::Term;
using Terms = Span<Term>;

class Items {
  public:
    Items(std::vector<std::vector<Term>> items, const terms::Reader& reader);

    size_t size() const { return items_.size(); }
    Terms operator[](size_t item) const { return items_[item]; }

    const Demands& demands() const { return demands_; }

    // The distinct keys are numbered. A key that no item has is SymbolIds::kAbsent.
    size_t key_count() const { return holders_.size(); }
    uint32_t id(uint64_t key) const { return keys_.find(key); }
    uint32_t holders(uint32_t id) const { return holders_[id]; }

    // The term's weight, less the more items have it. A prompt that all of them share weighs
    // nearly nothing. The item that is being compared is not counted.
    float weight(const Term& term, bool is_in_item) const {
        const uint32_t key = id(term.key);
        const float own =
            task_words_.find(term.key) == SymbolIds::kAbsent ? term.weight : kTaskWordWeight;
        return own * discounts_[key == SymbolIds::kAbsent ? 0 : holders_[key] - is_in_item];
    }

  private:
    static constexpr float kTaskWordWeight = 0.12f;

    std::vector<std::vector<Term>> items_;
    Demands demands_;
    SymbolIds keys_, task_words_;
    std::vector<uint32_t> holders_;  // how many items have each key
    std::vector<float> discounts_;   // by the number of other holders
};

}  // namespace fastsim::leaks
