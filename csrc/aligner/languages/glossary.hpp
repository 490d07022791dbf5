// The aligner's glossary. A word's vector is that of its English record, moved by the same step up
// or down in each dimension. So a row takes 32 bytes, where a record takes 256.
#pragma once

#include "aligner/languages/offset.hpp"
#include "languages/glossary.hpp"

namespace fastsim::aligner {

// An entry's `step` is in 255ths, and the record has the rest. Its `weight` is times the record's
// weights, in 64ths. A common word's `detail` is the place of its finer signs, from 1.
class Glossary : public languages::Glossary {
  public:
    static constexpr const char* kName = "multilingual";
    static constexpr size_t kSignBytes = Offset::kDimensions / 8;

    explicit Glossary(const Arrays& arrays)
        : languages::Glossary(arrays, kSignBytes + sizeof(languages::Entry)),
          finer_signs_(arrays.matrix<uint8_t>("finer_signs", Arrays::kAny, kSignBytes)) {}

    static const uint8_t* signs(const languages::Entry& entry) {
        return reinterpret_cast<const uint8_t*>(&entry) - kSignBytes;
    }
    const uint8_t* finer_signs(const languages::Entry& entry) const {
        const size_t row = entry.detail - size_t{1};
        const bool has = row < finer_signs_.rows && !(entry.flags & languages::Entry::kNumeral);
        return has ? finer_signs_.row(row) : signs(entry);
    }

  private:
    MatrixView<uint8_t> finer_signs_;
};

}  // namespace fastsim::aligner
