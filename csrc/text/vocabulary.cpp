#include "text/vocabulary.hpp"

#include "base/arrays.hpp"

namespace fastsim {

Vocabulary::Vocabulary(Span<uint8_t> words) : words_(reinterpret_cast<const char*>(words.data())) {
    check(words.empty() || words.back() == '\n', "a word list does not end with a line break");
    check(words.size() < UINT32_MAX, "a word list is over 4 GB");
    for (size_t at = 0; at < words.size(); ++at) {
        if (words[at] == '\n') offsets_.push_back(static_cast<uint32_t>(at + 1));
    }
    check(size() < kIdMask, "a word list has over 16 million words");

    size_t capacity = 1;
    while (capacity <= 2 * size()) capacity *= 2;
    slots_.resize(capacity);
    mask_ = capacity - 1;
    for (size_t id = 0; id < size(); ++id) {
        const bool padded = offsets_[id + 1] + size_t{16} <= words.size();
        const uint64_t hash = padded ? hash_padded(word(id)) : hash_word(word(id));
        size_t at = hash & mask_;
        while (slots_[at] != 0 && (slots_[at] ^ hash) > kIdMask) at = (at + 1) & mask_;
        if (slots_[at] == 0) slots_[at] = (hash & ~kIdMask) | (id + 1);
    }
}

}  // namespace fastsim
