#include "lexical/lemmatizer.hpp"

#include "lexical/suffix_rules.hpp"

namespace fastsim {
namespace {

// For words outside the dictionary: the first rule that leaves a stem of three letters applies.
constexpr SuffixRule kGuesses[] = {
    {"sses", "ss"}, {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"},
    {"ies", "y"},   {"ss", "ss"},   {"us", "us"},   {"s", ""},
};
constexpr SuffixRule kVerbGuesses[] = {
    {"ied", "y"},     {"ized", "ize"},  {"ised", "ise"},  {"ated", "ate"}, {"ed", ""},
    {"izing", "ize"}, {"ising", "ise"}, {"ating", "ate"}, {"ing", ""},
};
constexpr size_t kShortestGuess = 3;

template <class Rules>
std::string_view guess(std::string_view word, const Rules& rules, std::string& buffer) {
    for (const SuffixRule& rule : rules) {
        if (rule.matches(word) &&
            word.size() - rule.suffix.size() + rule.replacement.size() >= kShortestGuess) {
            return rule.apply(word, buffer);
        }
    }
    return word;
}

}  // namespace

Inflection inflection_of(std::string_view tag) {
    if (tag == "NNS" || tag == "NNPS") return Inflection::plural;
    if (tag == "VBD" || tag == "VBG" || tag == "VBN" || tag == "VBZ") return Inflection::verb;
    if (tag == "JJR" || tag == "JJS") return Inflection::adjective;
    if (tag == "RBR" || tag == "RBS") return Inflection::adverb;
    for (const std::string_view closed : {"DT", "MD", "PRP", "RB", "VB", "VBP", "WP"}) {
        if (tag == closed) return Inflection::closed;
    }
    return Inflection::none;
}

Lemmatizer::Lemmatizer(const Arrays& arrays)
    : words_(arrays.get<uint8_t>("words")),
      classes_(arrays.get<uint8_t>("classes", words_.size())),
      irregular_forms_(arrays.get<uint8_t>("irregular_forms")),
      irregular_lemmas_(
          arrays.get<int32_t>("irregular_lemmas", irregular_forms_.size() * kInflections)) {
    for (const int64_t lemma : irregular_lemmas_) {
        check(lemma >= -1 && lemma < static_cast<int64_t>(words_.size()),
              "an irregular form points outside 'words'");
    }
}

bool Lemmatizer::is_base_form(uint64_t hash, Inflection inflection) const {
    const auto row = words_.find(hash);
    return row != Vocabulary::kUnknown && (classes_[row] >> static_cast<int>(inflection) & 1);
}

template <class Rules>
std::string_view Lemmatizer::regular_lemma(std::string_view word, uint64_t hash,
                                           Inflection inflection, const Rules& rules,
                                           std::string& buffer) const {
    for (const SuffixRule& rule : rules) {
        if (!rule.matches(word)) continue;
        const std::string_view base = rule.apply(word, buffer);
        if (base.size() > 1 && is_base_form(hash_word(base), inflection)) return base;
    }
    if (inflection == Inflection::adjective || is_base_form(hash, inflection)) return word;
    if (inflection == Inflection::verb && word.back() != 's') {
        return guess(word, kVerbGuesses, buffer);
    }
    return guess(word, kGuesses, buffer);
}

std::string_view Lemmatizer::lemma(std::string_view word, uint64_t hash, Inflection inflection,
                                   std::string& buffer) const {
    if (inflection == Inflection::none || word.empty()) return word;
    if (const auto form = irregular_forms_.find(hash); form != Vocabulary::kUnknown) {
        const auto row = irregular_lemmas_[form * kInflections + static_cast<int>(inflection)];
        if (row >= 0) return words_.word(row);
    }
    switch (inflection) {
        case Inflection::plural:
            return regular_lemma(word, hash, inflection, kNounRules, buffer);
        case Inflection::verb:
            return regular_lemma(word, hash, inflection, kVerbRules, buffer);
        case Inflection::adjective:
        case Inflection::adverb:
            // Adverbs that inflect (faster, longest) have the forms of adjectives.
            return regular_lemma(word, hash, Inflection::adjective, kAdjectiveRules, buffer);
        default:
            return word;
    }
}

uint64_t Lemmatizer::lemma_hash(std::string_view word, uint64_t hash, Inflection inflection,
                                std::string& buffer) const {
    const std::string_view base = lemma(word, hash, inflection, buffer);
    const bool unchanged = base.data() == word.data() && base.size() == word.size();
    return unchanged ? hash : hash_word(base);
}

}  // namespace fastsim
