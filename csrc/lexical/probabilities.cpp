#include "lexical/probabilities.hpp"

namespace fastsim {

Probabilities::Probabilities(const Arrays& arrays)
    : words_(arrays.get<uint8_t>("words")),
      unigram_costs_(arrays.get<uint16_t>("unigram_costs", words_.size() + 1)) {
    const auto seconds = arrays.indices<uint32_t>("bigram_words", words_.size());
    const auto offsets = arrays.offsets("bigram_offsets", words_.size(), seconds.size());
    const auto costs = arrays.get<uint16_t>("bigram_costs", seconds.size());
    unknown_ = static_cast<uint32_t>(words_.size());
    start_ = id(hash_word("<s>"));
    unseen_cost_ = arrays.scalar<uint16_t>("unseen_bigram_cost");

    while (size_t{1} << (63 - shift_) < seconds.size()) --shift_;
    bigrams_.assign(size_t{1} << (64 - shift_), 0);
    for (uint32_t first = 0; first < words_.size(); ++first) {
        for (size_t i = offsets[first]; i < offsets[first + 1]; ++i) {
            check(i == offsets[first] || seconds[i - 1] < seconds[i],
                  "'bigram_words' is out of order");
            const uint64_t key = key_of(first, seconds[i]);
            size_t slot = slot_of(key);
            while (bigrams_[slot]) slot = (slot + 1) & (bigrams_.size() - 1);
            bigrams_[slot] = key << kCostBits | costs[i];
        }
    }
}

}  // namespace fastsim
