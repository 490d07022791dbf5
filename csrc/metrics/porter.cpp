#include "metrics/porter.hpp"

#include <string_view>

namespace fastsim {
namespace {

struct Rule {
    std::string_view suffix, replacement;
};

constexpr Rule kWholeWords[] = {
    {"sky", "sky"},       {"skies", "sky"},       {"dying", "die"},       {"lying", "lie"},
    {"tying", "tie"},     {"news", "news"},       {"inning", "inning"},   {"innings", "inning"},
    {"outing", "outing"}, {"outings", "outing"},  {"canning", "canning"}, {"cannings", "canning"},
    {"howe", "howe"},     {"proceed", "proceed"}, {"exceed", "exceed"},   {"succeed", "succeed"}};
constexpr Rule kPlurals[] = {{"sses", "ss"}, {"ies", "i"}, {"ss", "ss"}, {"s", ""}};
constexpr Rule kStep2[] = {
    {"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"},   {"anci", "ance"},
    {"izer", "ize"},    {"bli", "ble"},     {"entli", "ent"},   {"eli", "e"},
    {"ousli", "ous"},   {"ization", "ize"}, {"ation", "ate"},   {"ator", "ate"},
    {"alism", "al"},    {"iveness", "ive"}, {"fulness", "ful"}, {"ousness", "ous"},
    {"aliti", "al"},    {"iviti", "ive"},   {"biliti", "ble"},  {"fulli", "ful"}};
constexpr Rule kStep3[] = {{"icate", "ic"}, {"ative", ""}, {"alize", "al"}, {"iciti", "ic"},
                           {"ical", "ic"},  {"ful", ""},   {"ness", ""}};
constexpr Rule kStep4[] = {{"al", ""},   {"ance", ""}, {"ence", ""}, {"er", ""},    {"ic", ""},
                           {"able", ""}, {"ible", ""}, {"ant", ""},  {"ement", ""}, {"ment", ""},
                           {"ent", ""},  {"ou", ""},   {"ism", ""},  {"ate", ""},   {"iti", ""},
                           {"ous", ""},  {"ive", ""},  {"ize", ""}};

bool is_vowel_letter(char c) { return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u'; }

bool ends_with(std::string_view word, std::string_view suffix) {
    return word.size() >= suffix.size() && word.back() == suffix.back() &&
           word.substr(word.size() - suffix.size()) == suffix;
}

// The vowels and consonants of a word without its last `cut` letters.
struct Shape {
    Shape(std::string_view word, size_t cut) : stem(word.substr(0, word.size() - cut)) {
        for (size_t i = 0; i < stem.size(); ++i) {
            // "y" is a vowel after a consonant.
            const bool vowel =
                is_vowel_letter(stem[i]) || (stem[i] == 'y' && i > 0 && !(vowels & 1));
            measure += !vowel && vowels & 1;
            has_vowel |= vowel;
            vowels = vowels << 1 | vowel;
        }
    }

    bool ends_in_consonant() const { return !stem.empty() && !(vowels & 1); }
    bool ends_in_short_syllable() const {
        if (stem.size() < 2 || (vowels & 7) != 2) return false;
        return stem.size() == 2 || (stem.back() != 'w' && stem.back() != 'x' && stem.back() != 'y');
    }

    std::string_view stem;
    int measure = 0;      // how often a consonant follows a vowel
    unsigned vowels = 0;  // a bit for each of the last letters, the very last lowest
    bool has_vowel = false;
};

void replace_end(std::string& word, size_t cut, std::string_view replacement = "") {
    word.resize(word.size() - cut);
    word += replacement;
}

// Only the first rule whose suffix fits is tried.
template <size_t kCount>
void apply(const Rule (&rules)[kCount], int least_measure, std::string& word) {
    for (const auto& [suffix, replacement] : rules) {
        if (!ends_with(word, suffix)) continue;
        if (Shape(word, suffix.size()).measure >= least_measure) {
            replace_end(word, suffix.size(), replacement);
        }
        return;
    }
}

void remove_ed_or_ing(std::string& word) {
    if (ends_with(word, "ied")) return replace_end(word, word.size() == 4 ? 1 : 2);
    if (ends_with(word, "eed")) return replace_end(word, Shape(word, 3).measure > 0);
    const size_t cut = ends_with(word, "ed") ? 2 : ends_with(word, "ing") ? 3 : 0;
    if (cut == 0 || !Shape(word, cut).has_vowel) return;
    replace_end(word, cut);
    const Shape shape(word, 0);
    const char last = word.back();
    if (ends_with(word, "at") || ends_with(word, "bl") || ends_with(word, "iz")) {
        word += 'e';
    } else if (word.size() > 1 && word[word.size() - 2] == last && shape.ends_in_consonant()) {
        if (last != 'l' && last != 's' && last != 'z') word.pop_back();
    } else if (shape.measure == 1 && shape.ends_in_short_syllable()) {
        word += 'e';
    }
}

}  // namespace

void stem_porter1980(std::string& word) {
    for (const auto& [whole, stem] : kWholeWords) {
        if (word.size() == whole.size() && ends_with(word, whole)) {
            word = stem;
            return;
        }
    }
    if (word.size() == 4 && ends_with(word, "ies")) {
        word.pop_back();
    } else {
        apply(kPlurals, 0, word);
    }
    remove_ed_or_ing(word);
    if (word.size() > 2 && word.back() == 'y' && Shape(word, 1).ends_in_consonant())
        word.back() = 'i';

    if (ends_with(word, "alli") && Shape(word, 4).measure > 0) replace_end(word, 2);
    if (ends_with(word, "logi")) {
        replace_end(word, Shape(word, 3).measure > 0);
    } else {
        apply(kStep2, 1, word);
    }
    apply(kStep3, 1, word);
    if (ends_with(word, "sion") || ends_with(word, "tion")) {
        if (Shape(word, 3).measure > 1) replace_end(word, 3);
    } else {
        apply(kStep4, 2, word);
    }

    if (ends_with(word, "e")) {
        const Shape shape(word, 1);
        if (shape.measure > 1 || (shape.measure == 1 && !shape.ends_in_short_syllable()))
            word.pop_back();
    }
    if (ends_with(word, "ll") && Shape(word, 1).measure > 1) word.pop_back();
}

}  // namespace fastsim
