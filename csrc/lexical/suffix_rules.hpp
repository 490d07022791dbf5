// The suffix rules of WordNet's Morphy, in NLTK's order.
#pragma once

#include <string>
#include <string_view>

namespace fastsim {

struct SuffixRule {
    std::string_view suffix;
    std::string_view replacement;

    bool matches(std::string_view word) const {
        return word.size() >= suffix.size() && word.back() == suffix.back() &&
               word.substr(word.size() - suffix.size()) == suffix;
    }

    // Precondition: matches(word). The result views `word` or `buffer`.
    std::string_view apply(std::string_view word, std::string& buffer) const {
        word.remove_suffix(suffix.size());
        if (replacement.empty()) return word;
        return buffer.assign(word).append(replacement);
    }
};

inline constexpr SuffixRule kNounRules[] = {
    {"s", ""},      {"ses", "s"},   {"ves", "f"},   {"xes", "x"}, {"zes", "z"},
    {"ches", "ch"}, {"shes", "sh"}, {"men", "man"}, {"ies", "y"},
};
inline constexpr SuffixRule kVerbRules[] = {
    {"s", ""},   {"ies", "y"}, {"es", "e"},  {"es", ""},
    {"ed", "e"}, {"ed", ""},   {"ing", "e"}, {"ing", ""},
};
inline constexpr SuffixRule kAdjectiveRules[] = {
    {"er", ""}, {"est", ""}, {"er", "e"}, {"est", "e"}};

}  // namespace fastsim
