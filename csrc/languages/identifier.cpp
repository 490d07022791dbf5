#include "languages/identifier.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

#include "text/utf8.hpp"

namespace fastsim::languages {
namespace {

constexpr size_t kHalf = kMostLanguages / 2, kMostVoters = 128;
// In votes. A word as common as "the" has 24, and half of that with a capital.
constexpr int32_t kLeastLead = 7, kLeastEnglish = 14, kPlainLead = 20;

Span<Token> first_tokens(const Text& text) {
    return {text.tokens().data(), std::min(text.tokens().size(), kMostVoters)};
}

// The key of the word's first letter outside ASCII, or 0.
uint64_t letter_key(std::string_view word) {
    size_t begin = 0;
    while (begin < word.size() && static_cast<uint8_t>(word[begin]) < 0x80) ++begin;
    if (begin == word.size()) return 0;
    size_t end = begin;
    utf8::next(word, end);
    return variant_key(hash_padded(word.substr(begin, end - begin)), Identifier::kLetterVariant);
}

}  // namespace

Identifier::Identifier(const Arrays& arrays)
    : votes_(arrays.matrix<uint8_t>("votes", Arrays::kAny, kHalf)),
      keys_(arrays, votes_.rows),
      habits_(arrays.get<uint8_t>("habits", kMostLanguages)) {}

void Identifier::prefetch(const Text& text) const {
    for (const Token& token : first_tokens(text)) keys_.prefetch(token.hash);
}

Identifier::Tally Identifier::tally(const Text& text, bool once_a_word) const {
    int16_t sums[kMostLanguages] = {};
    int32_t voters = 0;
    std::bitset<512> has_voted;
    prefetch(text);
    for (const Token& token : first_tokens(text)) {
        if (!token.is_word()) continue;
        uint32_t row = keys_.find(token.hash);
        if (row == KeyTable::kUnknown) {
            const uint64_t letter = text.is_ascii() ? 0 : letter_key(text.lower(token));
            if (!letter || (row = keys_.find(letter)) == KeyTable::kUnknown) continue;
        }
        if (once_a_word) {
            if (has_voted[row % has_voted.size()]) continue;
            has_voted.set(row % has_voted.size());
        }
        // A name, as in "Los Angeles", says less about the text around it.
        const int16_t weight = token.is_capitalized() && token.begin > 2 ? 1 : 2;
        const uint8_t* votes = votes_.row(row);
        for (size_t k = 0; k < kHalf; ++k) {
            sums[k] += weight * (votes[k] & 15);
            sums[kHalf + k] += weight * (votes[k] >> 4);
        }
        ++voters;
    }
    const int16_t english = std::exchange(sums[kEnglish], -1);
    sums[kUndecided] = -1;
    int16_t most = 0;
    for (const int16_t sum : sums) most = std::max(most, sum);
    // Only a language that leads English is ever named.
    const auto leader = most < english ? 0 : std::find(sums, sums + kUndecided, most) - sums;
    return {static_cast<Language>(leader), most - english, english, voters};
}

Language Identifier::identify(const Text& text) const {
    const Tally found = tally(text);
    if (found.lead >= kLeastLead) return found.leader;
    return found.lead < 0 && found.english >= kLeastEnglish ? kEnglish : kUndecided;
}

bool Identifier::is_plainly_foreign(const Text& text) const {
    // Else a word that English shares, such as "pays", would add up by being repeated.
    const Tally found = tally(text, true);
    if (found.voters >= 2 && found.lead >= kPlainLead) return true;
    // Greek letters are symbols in English too, so one word tells only from Cyrillic on.
    return found.english == 0 && static_cast<uint8_t>(text.lower()[0]) >= 0xD0 && found.lead > 0;
}

int Identifier::lead_of_english(uint64_t hash) const {
    const uint32_t row = keys_.find(hash);
    if (row == KeyTable::kUnknown) return 0;
    const uint8_t* votes = votes_.row(row);
    int most = votes[kEnglish] >> 4;
    for (size_t k = 1; k < kHalf; ++k) most = std::max({most, votes[k] & 15, votes[k] >> 4});
    return (votes[kEnglish] & 15) - most;
}

}  // namespace fastsim::languages
