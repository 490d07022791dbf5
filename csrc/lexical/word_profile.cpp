#include "lexical/word_profile.hpp"

#include <algorithm>

namespace fastsim {
namespace {

// Emoji and other symbols count as foreign words.
constexpr uint8_t kForeign = index_of(kWordClassNames, "FW");

uint32_t character_count(std::string_view utf8) {
    return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

WordIdsLayer::WordIdsLayer(Plan& plan)
    : words_(plan.layer<WordsLayer>()),
      probabilities_(plan.resource<Probabilities>()),
      norms_(plan.resource<Norms>()),
      ids_(plan, probabilities_.words()) {
    const Vocabulary& words = probabilities_.words();
    for (size_t id = 0; id < words.size(); ++id) {
        ratings_.push_back(norms_.ratings(hash_word(words.word(id))));
    }
}

void WordIdsLayer::analyse(const Document& text, Data& ids) const {
    const std::vector<uint32_t>& positions = text[words_].positions;
    ids.resize(positions.size() + 1);
    ids[0] = probabilities_.start();
    for (size_t i = 0; i < positions.size(); ++i) {
        const uint64_t hash = text.tokens()[positions[i]].hash;
        const uint32_t id = ids[i + 1] = ids_.find(text, positions[i], probabilities_.unknown());
        probabilities_.prefetch(ids[i], id);
        if (id < ratings_.size()) {
            prefetch_line(&ratings_[id]);
        } else {
            norms_.prefetch(hash);
        }
    }
}

ProfileLayer::ProfileLayer(Plan& plan)
    : ids_(plan.layer<WordIdsLayer>()),
      tags_(plan.layer<TagLayer>()),
      words_(plan.layer<WordsLayer>()),
      probabilities_(plan.resource<Probabilities>()) {
    for (uint8_t tag = 0; tag < kPennTagCount; ++tag) {
        inflections_[tag] = inflection_of(penn_name(tag));
    }
}

void ProfileLayer::analyse(const Document& text, Data& words) const {
    const std::vector<uint32_t>& ids = text[ids_];
    const std::vector<uint32_t>& positions = text[words_].positions;
    words.resize(positions.size());
    for (size_t i = 0; i < words.size(); ++i) {
        const Token& token = text.tokens()[positions[i]];
        const uint8_t tag = text[tags_].tags[positions[i]];
        WordProfile& word = words[i];
        word.hash = token.hash;
        word.token = positions[i];
        word.length = text.is_ascii() ? token.size : character_count(text.lower(token));
        word.word_class = word_class(tag) == kNoWordClass ? kForeign : word_class(tag);
        word.inflection = inflections_[tag];
        word.ratings = ids_->ratings(ids[i + 1], token.hash);
        word.unigram_cost = probabilities_.cost(ids[i + 1]);
        word.bigram_cost = probabilities_.cost(ids[i], ids[i + 1]);
    }
}

}  // namespace fastsim
