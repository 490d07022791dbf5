// Looks a token up once for all the resources of a plan. In a hash table of its own, each would
// cost every token a cache line and a page; here the common words' numbers lie together.
#pragma once

#include <functional>

#include "engine/plan.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

class WordIndex {
  public:
    // A word's number in each column, plus 1, in three bytes; 0 where that resource lacks it.
    struct alignas(32) Row {
        static constexpr size_t kColumns = 8;

        int32_t number(size_t column) const {
            uint32_t bytes;
            std::memcpy(&bytes, reinterpret_cast<const char*>(this) + 3 * column, sizeof bytes);
            return static_cast<int32_t>(bytes & kNumberMask) - 1;
        }

        uint8_t numbers[3 * kColumns];
        uint64_t hash;
    };
    using Data = std::vector<const Row*>;  // of each token

    explicit WordIndex(Plan&) : slots_(1), rows_(1) {}

    void prefetch(const Text& text) const {
        for (const Token& token : text.tokens())
            prefetch_line(&slots_[token.hash & (slots_.size() - 1)]);
    }
    void analyse(const Document& text, Data& rows) const;
    void analyse_both(const Document& a, Data& of_a, const Document& b, Data& of_b) const;

  private:
    friend class WordColumn;
    static constexpr uint64_t kNumberMask = (1 << 24) - 1;

    // An array that a column's numbers lead into.
    struct Target {
        size_t column;
        const char* items;
        size_t item_size;
    };

    size_t add_column(const Vocabulary& words, const std::function<uint32_t(size_t)>& number_of);
    void make_slots(size_t rows);
    size_t slot_of(uint64_t hash) const;
    void find_rows(const Text& text, Data& rows) const;
    void prefetch_targets(const Data& rows) const;

    Table<uint32_t> slots_;  // the hash's top bits, then a row; 0 is empty
    uint32_t row_mask_ = 0;
    Table<Row> rows_;  // that of unknown words, then the words in order of first sight
    std::vector<Target> targets_;
    size_t columns_ = 0;
};

// One resource's numbers in the plan's WordIndex. For the constructors of layers.
class WordColumn {
  public:
    // number_of(id) must be under 2^24 - 1. A repeated word keeps its first number.
    WordColumn(
        Plan& plan, const Vocabulary& words,
        const std::function<uint32_t(size_t id)>& number_of = [](size_t id) { return id; })
        : index_(plan.layer<WordIndex>()), column_(unfinished().add_column(words, number_of)) {}

    // Has items[number] of every token fetched, before the layers that follow the index run.
    template <class Item>
    void prefetch_from(const Item* items) {
        unfinished().targets_.push_back(
            {column_, reinterpret_cast<const char*>(items), sizeof(Item)});
    }

    // Vocabulary::kUnknown if the resource lacks the token.
    int32_t find(const Document& text, size_t token) const {
        return text[index_][token]->number(column_);
    }
    // With `unknown`, which must be above every number, for such a token.
    uint32_t find(const Document& text, size_t token, uint32_t unknown) const {
        return std::min(static_cast<uint32_t>(find(text, token)), unknown);
    }

  private:
    // Nothing reads the index until the plan is complete.
    WordIndex& unfinished() { return const_cast<WordIndex&>(*index_); }

    Layer<WordIndex> index_;
    size_t column_;
};

}  // namespace fastsim
