// A list of words, and a table from a word's hash to its place in the list.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/compiler.hpp"
#include "base/span.hpp"
#include "base/table.hpp"
#include "text/hash.hpp"

namespace fastsim {

// The table is built on load, so files hold only the words. A look-up reads one cache line and
// compares no bytes: an unknown word passes for a known one about once in 10^12 look-ups.
class Vocabulary {
  public:
    static constexpr int32_t kUnknown = -1;

    Vocabulary() : slots_(1) {}
    // Each word ends with '\n'; `words` must outlive this. A repeated word keeps its first id.
    explicit Vocabulary(Span<uint8_t> words);

    size_t size() const { return offsets_.size() - 1; }

    std::string_view word(size_t id) const {
        return {words_ + offsets_[id], offsets_[id + 1] - offsets_[id] - 1};
    }

    int32_t find(uint64_t hash) const {
        for (size_t at = hash & mask_;; at = (at + 1) & mask_) {
            const uint64_t slot = slots_[at];
            if (slot == 0 || (slot ^ hash) <= kIdMask)
                return static_cast<int32_t>(slot & kIdMask) - 1;
        }
    }
    int32_t find(std::string_view word) const { return find(hash_word(word)); }

    void prefetch(uint64_t hash) const { prefetch_line(&slots_[hash & mask_]); }
    template <class Tokens>
    void prefetch_all(const Tokens& tokens) const {
        for (const auto& token : tokens) prefetch(token.hash);
    }

  private:
    static constexpr uint64_t kIdMask = (1 << 24) - 1;

    const char* words_ = nullptr;
    std::vector<uint32_t> offsets_{0};
    Table<uint64_t> slots_;  // the hash's top 40 bits, then id + 1; 0 is empty
    size_t mask_ = 0;
};

}  // namespace fastsim
