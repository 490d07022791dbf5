// Asiya's lexical overlap (Giménez and Màrquez 2007), by type: the items that two texts share over
// the items in either, counting repeats. It is 0 when neither text has any.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/symbol_ids.hpp"
#include "syntax/segmenting.hpp"
#include "text/text.hpp"

namespace fastsim::syntax {

// Add the items of one text, then match those of the other. An item is a hash and a type.
template <size_t Types>
class TypedOverlap {
  public:
    // `capacity` bounds the number of items to be added.
    void reset(size_t capacity) {
        ids_.reset(capacity);
        unmatched_.assign(capacity, 0);
        shared_ = either_ = {};
    }

    void add(uint64_t hash, uint8_t type) {
        ++unmatched_[ids_.add(hash + type)];
        ++either_[type];
    }

    void match(uint64_t hash, uint8_t type) {
        const uint32_t id = ids_.find(hash + type);
        if (id != SymbolIds::kAbsent && unmatched_[id] > 0) {
            --unmatched_[id];
            ++shared_[type];
        } else {
            ++either_[type];
        }
    }

    // Takes the words of two texts as the items, each with the type of its segment.
    void compare_words(Span<Token> a, const Labels& a_labels, Span<Token> b,
                       const Labels& b_labels) {
        reset(a.size());
        for (size_t i = 0; i < a.size(); ++i) add(a[i].hash, type_of(a_labels[i]));
        for (size_t i = 0; i < b.size(); ++i) match(b[i].hash, type_of(b_labels[i]));
    }

    float of_type(size_t type) const { return ratio(shared_[type], either_[type]); }

    // Of the types from `first` on, pooled.
    float of_types_from(size_t first) const {
        int32_t shared = 0, either = 0;
        for (size_t type = first; type < Types; ++type) {
            shared += shared_[type];
            either += either_[type];
        }
        return ratio(shared, either);
    }

  private:
    static float ratio(int32_t shared, int32_t either) {
        return either == 0 ? 0.0f : static_cast<float>(shared) / static_cast<float>(either);
    }

    SymbolIds ids_;
    std::vector<uint32_t> unmatched_;
    std::array<int32_t, Types> shared_{}, either_{};
};

}  // namespace fastsim::syntax
