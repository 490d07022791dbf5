// A text's character trigrams, weighed as their words are, and hashed into a short signed vector.
#pragma once

#include <algorithm>
#include <cmath>

#include "text/utf8.hpp"

namespace fastsim::languages {

class Trigrams {
  public:
    void clear() { std::fill_n(buckets_, kBuckets, int16_t{0}); }

    // The shares of a text's words add up to 1.
    void add(std::string_view word, float share) {
        constexpr size_t kLongest = 48;  // bytes, so that no sum overflows
        // From here on a character is a word or a syllable, not a letter.
        constexpr char32_t kFirstIdeograph = 0x3400;
        const auto weight = static_cast<int32_t>(share * 500 + 0.5f);
        const auto add_gram = [&](uint32_t gram) {
            const uint32_t hash = gram * 0x9E3779B1u;
            int16_t& bucket = buckets_[hash >> (32 - kBucketBits)];
            bucket = static_cast<int16_t>(bucket + (hash >> 16 & 1 ? weight : -weight));
        };
        uint32_t window = 0;  // ten bits of each of the last three characters
        for (size_t at = 0; at < std::min(word.size(), kLongest);) {
            const bool is_first = at == 0;
            const char32_t code = utf8::next(word, at);
            window = (window << 10 | (code & 1023)) & 0x3FFFFFFF;
            if (code >= kFirstIdeograph) {
                add_gram(code), add_gram(window & 0xFFFFF);
            } else if (!is_first || at == word.size()) {
                add_gram(window);
            }
        }
    }

    void finish() { scale_ = 1 / std::sqrt(dot(*this) + 1); }

    // Precondition: both are finished.
    float cosine(const Trigrams& other) const { return dot(other) * (scale_ * other.scale_); }

  private:
    static constexpr size_t kBucketBits = 9, kBuckets = 1 << kBucketBits;

    float dot(const Trigrams& other) const {
        uint32_t sum = 0;
        for (size_t k = 0; k < kBuckets; ++k)
            sum += static_cast<uint32_t>(buckets_[k] * other.buckets_[k]);
        return static_cast<float>(static_cast<int32_t>(sum));
    }

    alignas(32) int16_t buckets_[kBuckets];
    float scale_;  // to unit length
};

}  // namespace fastsim::languages
