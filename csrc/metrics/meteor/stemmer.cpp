#include "metrics/meteor/stemmer.hpp"

#include <algorithm>
#include <string_view>

#include "base/ascii.hpp"

namespace fastsim::meteor {
namespace {

using std::string_view;

struct Rule {
    string_view suffix, replacement;
    string_view after = "";  // if any, one of these letters must come before the suffix
    bool needs_r2 = false;
};

constexpr Rule kWholeWords[] = {{"skis", "ski"},      {"skies", "sky"},    {"dying", "die"},
                                {"lying", "lie"},     {"tying", "tie"},    {"idly", "idl"},
                                {"gently", "gentl"},  {"ugly", "ugli"},    {"early", "earli"},
                                {"only", "onli"},     {"singly", "singl"}, {"sky", "sky"},
                                {"news", "news"},     {"howe", "howe"},    {"atlas", "atlas"},
                                {"cosmos", "cosmos"}, {"bias", "bias"},    {"andes", "andes"}};
constexpr string_view kDoneAfterPlural[] = {"inning",  "outing",  "canning", "herring",
                                            "earring", "proceed", "exceed",  "succeed"};

// In each step only the longest suffix counts, so longer ones come first.
constexpr Rule kStep2[] = {
    {"ational", "ate"}, {"fulness", "ful"}, {"iveness", "ive"}, {"ization", "ize"},
    {"ousness", "ous"}, {"biliti", "ble"},  {"lessli", "less"}, {"tional", "tion"},
    {"alism", "al"},    {"aliti", "al"},    {"ation", "ate"},   {"entli", "ent"},
    {"fulli", "ful"},   {"iviti", "ive"},   {"ousli", "ous"},   {"abli", "able"},
    {"alli", "al"},     {"anci", "ance"},   {"ator", "ate"},    {"enci", "ence"},
    {"izer", "ize"},    {"bli", "ble"},     {"ogi", "og", "l"}, {"li", "", "cdeghkmnrt"}};
constexpr Rule kStep3[] = {{"ational", "ate"},      {"tional", "tion"}, {"alize", "al"},
                           {"ative", "", "", true}, {"icate", "ic"},    {"iciti", "ic"},
                           {"ical", "ic"},          {"ness", ""},       {"ful", ""}};
constexpr Rule kStep4[] = {
    {"ement", ""}, {"able", ""}, {"ance", ""}, {"ence", ""},      {"ible", ""}, {"ment", ""},
    {"ant", ""},   {"ate", ""},  {"ent", ""},  {"ion", "", "st"}, {"ism", ""},  {"iti", ""},
    {"ive", ""},   {"ize", ""},  {"ous", ""},  {"al", ""},        {"er", ""},   {"ic", ""}};

bool is_vowel(char c) {
    return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y';
}
// While it works, a "y" that is a consonant is written "Y".
class Stemmer {
  public:
    explicit Stemmer(std::string& word) : word_(word) {}

    void run() {
        if (word_[0] == '\'') word_.erase(0, 1);
        for (size_t i = 0; i < word_.size(); ++i) {
            if (word_[i] == 'y' && (i == 0 || is_vowel(word_[i - 1]))) word_[i] = 'Y';
        }
        mark_regions();
        remove_plural();
        if (!std::count(std::begin(kDoneAfterPlural), std::end(kDoneAfterPlural), word_)) {
            remove_tense();
            const size_t n = word_.size();
            if (n > 2 && word_[n - 1] == 'y' && !is_vowel(word_[n - 2])) word_[n - 1] = 'i';
            apply(kStep2, r1_);
            apply(kStep3, r1_);
            apply(kStep4, r2_);
            remove_last_letter();
        }
        std::replace(word_.begin(), word_.end(), 'Y', 'y');
    }

  private:
    bool ends_with(string_view suffix) const {
        return word_.size() >= suffix.size() && word_.back() == suffix.back() &&
               string_view(word_).substr(word_.size() - suffix.size()) == suffix;
    }
    void drop(size_t letters) { word_.resize(word_.size() - letters); }
    bool has_vowel_before(size_t end) const {
        return std::any_of(word_.begin(), word_.begin() + end, is_vowel);
    }

    // The place after the first consonant that follows a vowel.
    size_t region_after(size_t start) const {
        for (size_t i = start + 1; i < word_.size(); ++i) {
            if (is_vowel(word_[i - 1]) && !is_vowel(word_[i])) return i + 1;
        }
        return word_.size();
    }

    void mark_regions() {
        r1_ = region_after(0);
        for (string_view prefix : {"gener", "commun", "arsen"}) {
            if (string_view(word_).substr(0, prefix.size()) == prefix) r1_ = prefix.size();
        }
        r2_ = region_after(r1_);
    }

    bool short_syllable_ends_at(size_t end) const {
        if (end < 2 || is_vowel(word_[end - 1]) || !is_vowel(word_[end - 2])) return false;
        return end == 2 || (!is_vowel(word_[end - 3]) && !is_one_of(word_[end - 1], "wxY"));
    }

    void remove_plural() {
        drop(ends_with("'s'") ? 3 : ends_with("'s") ? 2 : ends_with("'") ? 1 : 0);
        if (ends_with("sses")) {
            drop(2);
        } else if (ends_with("ied") || ends_with("ies")) {
            drop(word_.size() > 4 ? 2 : 1);
        } else if (ends_with("s") && !ends_with("us") && !ends_with("ss") && word_.size() > 2) {
            drop(has_vowel_before(word_.size() - 2));
        }
    }

    void remove_tense() {
        for (string_view suffix : {"eedly", "eed", "ingly", "edly", "ing", "ed"}) {
            if (!ends_with(suffix)) continue;
            const size_t start = word_.size() - suffix.size();
            if (suffix[1] == 'e') {
                if (start >= r1_) word_.resize(start + 2);
            } else if (has_vowel_before(start)) {
                word_.resize(start);
                mend_ending();
            }
            return;
        }
    }

    // "hopp" becomes "hop", and "hop" becomes "hope".
    void mend_ending() {
        const size_t n = word_.size();
        if (n > 1 && word_[n - 1] == word_[n - 2] && is_one_of(word_[n - 1], "bdfgmnprt")) {
            drop(1);
        } else if (ends_with("at") || ends_with("bl") || ends_with("iz") ||
                   (n == r1_ && short_syllable_ends_at(n))) {
            word_ += 'e';
        }
    }

    template <size_t N>
    void apply(const Rule (&rules)[N], size_t region) {
        if (word_.size() < region + 2) return;
        for (const Rule& rule : rules) {
            if (!ends_with(rule.suffix)) continue;
            const size_t start = word_.size() - rule.suffix.size();
            if (start >= (rule.needs_r2 ? r2_ : region) &&
                (rule.after.empty() || is_one_of(word_[start - 1], rule.after))) {
                word_.resize(start);
                word_ += rule.replacement;
            }
            return;
        }
    }

    void remove_last_letter() {
        const size_t last = word_.size() - 1;
        if (ends_with("e")) {
            drop(last >= r2_ || (last >= r1_ && !short_syllable_ends_at(last)));
        } else {
            drop(ends_with("ll") && last >= r2_);
        }
    }

    std::string& word_;
    size_t r1_ = 0, r2_ = 0;
};

}  // namespace

void stem_porter2002(std::string& word) {
    if (word.size() <= 2) return;
    for (const Rule& rule : kWholeWords) {
        if (word[0] == rule.suffix[0] && word == rule.suffix) {
            word = rule.replacement;
            return;
        }
    }
    Stemmer(word).run();
}

}  // namespace fastsim::meteor
