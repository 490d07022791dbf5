#include "search/phrases.hpp"

#include <algorithm>

#include "text/hash.hpp"

namespace fastsim::search {
namespace {

constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;

// The weight that a rolling hash has given to the word that leaves the phrase.
constexpr uint64_t leaving_weight() {
    uint64_t weight = 1;
    for (size_t k = 0; k < kPhraseWords; ++k) weight *= kMultiplier;
    return weight;
}

bool is_space(char c) { return static_cast<uint8_t>(c) <= ' '; }

// Whether three bytes of Thai, Lao, kana or a Chinese character start here.
bool starts_unspaced(std::string_view text, size_t at) {
    const uint8_t lead = text[at];
    if (lead < 0xE0 || at + 3 > text.size()) return false;
    const uint8_t next = text[at + 1];
    return (lead >= 0xE3 && lead <= 0xE9) || (lead == 0xE0 && next >= 0xB8 && next <= 0xBB);
}

bool ends_sentence(std::string_view word) {
    if (word == "。") return true;
    while (word.size() > 1 && (word.back() == '"' || word.back() == ')')) word.remove_suffix(1);
    const char last = word.back();
    return last == '.' || last == '?' || last == '!' || last == ':';
}

}  // namespace

void Phrases::assign(std::string_view text) {
    text_ = text;
    words_.clear();
    for (size_t at = 0; at < text.size();) {
        if (is_space(text[at])) {
            if (text[at++] == '\n' && !words_.empty()) words_.back().ends_sentence = true;
            continue;
        }
        const size_t begin = at, limit = starts_unspaced(text, at) ? at + 3 : text.size();
        uint64_t hash = 0;
        do {
            const uint8_t byte = text[at++];
            hash = (hash + (byte >= 'A' && byte <= 'Z' ? byte + 32 : byte)) * kMultiplier;
        } while (at < limit && !is_space(text[at]) && !starts_unspaced(text, at));
        words_.push_back(
            {hash_mix(hash, 0), begin, at, ends_sentence(text.substr(begin, at - begin))});
    }

    hashes_.clear();
    uint64_t rolling = 0;
    for (size_t w = 0; w < words_.size(); ++w) {
        rolling = rolling * kMultiplier + words_[w].hash;
        if (w >= kPhraseWords) rolling -= words_[w - kPhraseWords].hash * leaving_weight();
        if (w + 1 >= kPhraseWords) hashes_.push_back(rolling);
    }
}

}  // namespace fastsim::search
