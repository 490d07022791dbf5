// For each character, the bit mask of the places where a pattern has it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace fastsim {

// Latin-1 indexes the table directly; other characters are hashed into the rest of it.
// It holds at most kMaxCharacters distinct ones at a time.
template <typename Mask, size_t kMaxCharacters>
class MatchMasks {
  public:
    const Mask& operator[](char32_t character) const { return masks_[slot_of(character)]; }

    Mask& insert(char32_t character) {
        const size_t slot = slot_of(character);
        if (slot >= kDirect && keys_[slot - kDirect] == kEmpty) {
            keys_[slot - kDirect] = character;
            hashed_slots_[hashed_count_++] = static_cast<uint16_t>(slot);
        }
        return masks_[slot];
    }

    // Empties the table, given all that was inserted. Costs only as much as inserting did.
    template <typename Char>
    void clear(const Char* inserted, size_t count) {
        for (size_t i = 0; i < count; ++i) masks_[inserted[i] % kDirect] = Mask{};
        while (hashed_count_ > 0) {
            const size_t slot = hashed_slots_[--hashed_count_];
            masks_[slot] = Mask{};
            keys_[slot - kDirect] = kEmpty;
        }
    }

  private:
    static constexpr size_t kDirect = 256;
    static constexpr size_t kHashed = 2 * kMaxCharacters;
    static constexpr char32_t kEmpty = 0;

    // An absent character gets an empty slot, whose mask is zero.
    size_t slot_of(char32_t character) const {
        if (character < kDirect) return character;
        size_t slot = (character * 0x9E3779B1u >> 16) % kHashed;
        while (keys_[slot] != kEmpty && keys_[slot] != character) slot = (slot + 1) % kHashed;
        return kDirect + slot;
    }

    std::array<Mask, kDirect + kHashed> masks_{};
    std::array<char32_t, kHashed> keys_{};
    std::array<uint16_t, kMaxCharacters> hashed_slots_{};
    size_t hashed_count_ = 0;
};

}  // namespace fastsim
