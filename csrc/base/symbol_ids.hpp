// Numbers the distinct symbols of one short-lived sequence 0, 1, 2... in order of first sight.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace fastsim {

class SymbolIds {
  public:
    static constexpr uint32_t kAbsent = UINT32_MAX;

    // Forgets every symbol. At most `capacity` distinct ones may be added afterwards.
    void reset(size_t capacity) {
        int bits = 6;
        while ((size_t{1} << bits) < 4 * capacity) ++bits;
        shift_ = 64 - bits;
        slots_.assign(size_t{1} << bits, kAbsent);
        if (symbols_.size() < capacity) symbols_.resize(capacity);
        size_ = 0;
    }

    uint32_t add(uint64_t symbol) {
        uint32_t& id = slots_[slot_of(symbol)];
        if (id == kAbsent) {
            symbols_[size_] = symbol;
            id = size_++;
        }
        return id;
    }

    uint32_t find(uint64_t symbol) const { return slots_[slot_of(symbol)]; }
    uint32_t size() const { return size_; }

  private:
    size_t slot_of(uint64_t symbol) const {
        size_t slot = (symbol * 0x9E3779B97F4A7C15u) >> shift_;
        while (slots_[slot] != kAbsent && symbols_[slots_[slot]] != symbol) {
            slot = (slot + 1) & (slots_.size() - 1);
        }
        return slot;
    }

    std::vector<uint32_t> slots_;
    std::vector<uint64_t> symbols_;
    uint32_t size_ = 0;
    int shift_ = 0;
};

}  // namespace fastsim
