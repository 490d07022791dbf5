#include "same/lexicon.hpp"

namespace fastsim::same {

Lexicon::Lexicon(const Arrays& arrays)
    : words_(arrays.get<uint8_t>("words")),
      names_(arrays.get<uint8_t>("two_word_names")),
      phrases_(arrays.get<uint8_t>("phrases")),
      respelt_(arrays.get<uint8_t>("respelt")),
      traits_(arrays.get<uint16_t>("traits", words_.size())),
      lemmas_(arrays.indices<uint32_t>("lemmas", words_.size(), words_.size())),
      shortest_(arrays.indices<uint32_t>("shortest", respelt_.size(), respelt_.size())),
      relatives_(arrays.get<uint32_t>("relatives")),
      relations_(arrays.get<uint8_t>("relations", relatives_.size())) {
    first_relative_ = arrays.offsets("first_relative", phrases_.size(), relatives_.size());
    if (!arrays.has("synonym_terms")) return;
    synonyms_ = Vocabulary(arrays.get<uint8_t>("synonym_terms"));
    synonym_groups_ = arrays.get<uint32_t>("synonym_groups", synonyms_.size());
}

Relation Lexicon::relate(int32_t phrase, int32_t other) const {
    if (phrase < 0 || other < 0) return Relation::none;
    for (uint32_t i = first_relative_[phrase]; i < first_relative_[phrase + 1]; ++i) {
        if (relatives_[i] == static_cast<uint32_t>(other)) return Relation{relations_[i]};
    }
    return Relation::none;
}

}  // namespace fastsim::same
