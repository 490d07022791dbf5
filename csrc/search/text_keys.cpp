#include "search/text_keys.hpp"

#include "base/ascii.hpp"
#include "text/hash.hpp"

namespace fastsim::search {
namespace {

uint64_t number_key(std::string_view text) {
    const auto has_digit = [&](size_t at) { return at < text.size() && is_digit(text[at]); };
    uint64_t key = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        if (!has_digit(at)) continue;
        uint64_t number = 0;  // may wrap around
        while (has_digit(at)) {
            number = number * 10 + (text[at++] - '0');
            const bool splits_thousands =
                has_digit(at + 3) && has_digit(at + 2) && has_digit(at + 1) && text[at] == ',';
            at += splits_thousands;
        }
        key += hash_mix(number, 0);
    }
    return key;
}

}  // namespace

void first_equal(Texts texts, int64_t* firsts) {
    std::vector<int64_t> slots(2 * texts.size(), -1);
    for (size_t i = 0; i < texts.size(); ++i) {
        size_t at = hash_word(texts[i]) % slots.size();
        while (slots[at] >= 0 && texts[slots[at]] != texts[i]) at = (at + 1) % slots.size();
        if (slots[at] < 0) slots[at] = static_cast<int64_t>(i);
        firsts[i] = slots[at];
    }
}

void text_hashes(Texts texts, uint64_t* hashes) {
    for (size_t i = 0; i < texts.size(); ++i) hashes[i] = hash_word(texts[i]);
}

void number_keys(Texts texts, uint64_t* keys) {
    for (size_t i = 0; i < texts.size(); ++i) keys[i] = number_key(texts[i]);
}

}  // namespace fastsim::search
