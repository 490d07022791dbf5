// Sparse word vectors from co-occurrence counts. Twin: tests/reference/macro.py.
#pragma once

#include <cstdint>

#include "base/table.hpp"
#include "lexical/terms.hpp"

namespace fastsim {

// A term's row holds its strongest contexts, in order, each as (context << 8 | weight).
class CountVectors {
  public:
    static constexpr const char* kName = "count";
    static constexpr size_t kMaxContexts = 150'000;
    static constexpr size_t kMaxRowSize = 1024;

    struct Vector {
        const uint32_t* entries;
        uint32_t size;
        uint32_t square;  // of the norm
    };

    static uint32_t context(uint32_t entry) { return entry >> 8; }
    static uint32_t weight(uint32_t entry) { return entry & 0xFF; }

    explicit CountVectors(const Arrays& arrays)
        : CountVectors(arrays, arrays.get<uint32_t>("entries")) {}

    const Terms& terms() const { return terms_; }

    // An unknown word has no entries and a typical norm.
    const Vector& vector(uint32_t term) const { return vectors_[term]; }

  private:
    CountVectors(const Arrays& arrays, Span<uint32_t> entries)
        : vectors_(read_vectors(entries, arrays.offsets("offsets", Arrays::kAny, entries.size()))),
          terms_(arrays, vectors_.size() - 1) {
        align_entries();
    }

    // In the file, most rows straddle one cache line more than they need.
    void align_entries() {
        constexpr size_t kLine = 64 / sizeof(uint32_t);
        const auto padded = [](size_t size) { return (size + kLine - 1) / kLine * kLine; };
        size_t size = 1;
        for (const Vector& vector : vectors_) size += padded(vector.size);
        entries_.resize(size);
        uint32_t* at = entries_.data();
        for (Vector& vector : vectors_) {
            std::copy_n(vector.entries, vector.size, at);
            vector.entries = at;
            at += padded(vector.size);
        }
    }

    static Table<Vector> read_vectors(Span<uint32_t> entries, Span<uint32_t> offsets) {
        check(offsets.size() > 1, "there are no words");
        Table<Vector> vectors;
        uint64_t total = 0;
        for (size_t term = 0; term + 1 < offsets.size(); ++term) {
            const Span<uint32_t> row = entries.slice(offsets[term], offsets[term + 1]);
            check(row.size() <= kMaxRowSize, "a word has over 1,024 contexts");
            uint32_t least = 0, square = 0;
            for (uint32_t entry : row) {
                check(context(entry) >= least && context(entry) < kMaxContexts,
                      "'entries' is out of order or out of range");
                least = context(entry) + 1;
                square += weight(entry) * weight(entry);
            }
            check(square > 0, "a word has no context");
            vectors.push_back({row.data(), static_cast<uint32_t>(row.size()), square});
            total += square;
        }
        vectors.push_back({entries.data(), 0, static_cast<uint32_t>(total / vectors.size())});
        return vectors;
    }

    Table<Vector> vectors_;
    Terms terms_;
    Table<uint32_t> entries_;
};

}  // namespace fastsim
