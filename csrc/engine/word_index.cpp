#include "engine/word_index.hpp"

#include <stdexcept>

namespace fastsim {

// Linear probing: the slot that holds the word, or the empty one where it belongs.
inline size_t WordIndex::slot_of(uint64_t hash) const {
    const size_t mask = slots_.size() - 1;
    const auto top = static_cast<uint32_t>(hash >> 32);
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        const uint32_t slot = slots_[at];
        if (slot == 0 || ((slot ^ top) <= row_mask_ && rows_[slot & row_mask_].hash == hash))
            return at;
    }
}

// The first rows go in first, so that the common words are found at the first try.
void WordIndex::make_slots(size_t rows) {
    size_t size = slots_.size();
    while (size < 4 * rows) size *= 2;
    rows_.reserve(size / 2);
    slots_.assign(size, 0);
    row_mask_ = static_cast<uint32_t>(size / 2 - 1);
    for (uint32_t row = 1; row < rows_.size(); ++row) {
        const uint64_t hash = rows_[row].hash;
        slots_[slot_of(hash)] = (static_cast<uint32_t>(hash >> 32) & ~row_mask_) | row;
    }
}

size_t WordIndex::add_column(const Vocabulary& words,
                             const std::function<uint32_t(size_t)>& number_of) {
    if (columns_ == Row::kColumns) throw std::logic_error("the word index has no column left");
    for (size_t id = 0; id < words.size(); ++id) {
        if (rows_.size() > row_mask_) make_slots(std::max(rows_.size(), words.size()));
        const uint64_t hash = hash_word(words.word(id));
        uint32_t& slot = slots_[slot_of(hash)];
        if (slot == 0) {
            slot = (static_cast<uint32_t>(hash >> 32) & ~row_mask_) | uint32_t(rows_.size());
            rows_.push_back({{}, hash});
        }
        Row& row = rows_[slot & row_mask_];
        const uint32_t stored = number_of(id) + 1;
        if (row.number(columns_) == Vocabulary::kUnknown)
            std::memcpy(row.numbers + 3 * columns_, &stored, 3);
    }
    return columns_++;
}

void WordIndex::find_rows(const Text& text, Data& rows) const {
    const Span<Token> tokens = text.tokens();
    rows.resize(tokens.size());
    for (const Token& token : tokens)
        prefetch_line(&rows_[slots_[token.hash & (slots_.size() - 1)] & row_mask_]);
    for (size_t i = 0; i < tokens.size(); ++i)
        rows[i] = &rows_[slots_[slot_of(tokens[i].hash)] & row_mask_];
}

void WordIndex::prefetch_targets(const Data& rows) const {
    for (const Target target : targets_) {
        for (const Row* row : rows)
            prefetch_line(target.items +
                          std::max(row->number(target.column), 0) * target.item_size);
    }
}

void WordIndex::analyse(const Document& text, Data& rows) const {
    find_rows(text, rows);
    prefetch_targets(rows);
}

void WordIndex::analyse_both(const Document& a, Data& of_a, const Document& b, Data& of_b) const {
    find_rows(a, of_a), find_rows(b, of_b);
    prefetch_targets(of_a), prefetch_targets(of_b);
}

}  // namespace fastsim
