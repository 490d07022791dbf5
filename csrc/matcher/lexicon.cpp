#include "matcher/lexicon.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace fastsim::matcher {
namespace {

constexpr float kLeastWeight = 1e-3f, kMostWeight = 16;
constexpr uint16_t kMostPhraseTokens = 8;

}  // namespace

Lexicon::Lexicon(const Arrays& arrays)
    : words(arrays.get<uint8_t>("words")),
      relations_(arrays.get<uint32_t>("relations")),
      slips_(arrays.get<uint32_t>("slips")),
      rare_words_(arrays.get<uint32_t>("rare_words")) {
    check(words.size() >= kFirstNoise + kNoiseCount && words.size() <= UINT16_MAX,
          "it has too few words, or too many");
    records_ = reinterpret_cast<const Record*>(
        arrays.matrix<uint64_t>("records", words.size(), sizeof(Record) / 8).data);
    Text phrase;
    for (size_t id = 0; id < words.size(); ++id) {
        const Record& record = records_[id];
        check(record.weight >= kLeastWeight && record.weight <= kMostWeight &&
                  record.phrase_tokens <= kMostPhraseTokens,
              "a record is out of range");
        const std::string_view word = words.word(id);
        known_.add(hash_word(word));
        if (std::all_of(word.begin(), word.end(), is_ascii_letter) || word[0] == '#') continue;
        if (phrase.assign(word) == TextStatus::ok && phrase.tokens().size() > 1)
            phrase_starts_.add(hash_of_two(phrase.tokens()[0], phrase.tokens()[1]));
    }
    const auto names_a_word = [&](uint32_t entry) { return (entry & 0xFFFF) < words.size(); };
    check(!slips_.empty() && std::all_of(slips_.begin(), slips_.end(), names_a_word),
          "its table of slips is empty, or out of range");
    const size_t slots = relations_.size();
    bool has_room = false;
    for (size_t end = kLine; end <= slots && !has_room; end += kLine)
        has_room = !relations_[end - 1];
    check(has_room && !(slots & (slots - 1)), "its table of relations has a bad size, or is full");
}

}  // namespace fastsim::matcher
