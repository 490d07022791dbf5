#include "aligner/languages/grammar.hpp"

#include "text/vocabulary.hpp"

namespace fastsim::aligner {
namespace {

// Vietnamese, Indonesian, Turkish, Hungarian, Ukrainian and Bulgarian.
constexpr std::string_view kNegativeWords =
    "chưa\nchẳng\nbelum\nbukan\njangan\nyok\nyoktu\nyoktur\nnincs\nnincsen\nnincsenek\n"
    "немає\nнема\nнямам\nнямаш\nняма\nнямаме\nнямате\nнямат\nнямах\nнямаше\nнямаха\n";
const Vocabulary kNegativeVocabulary({reinterpret_cast<const uint8_t*>(kNegativeWords.data()),
                                      kNegativeWords.size()});

bool starts_with(std::string_view word, std::string_view start) {
    return word.substr(0, start.size()) == start;
}

}  // namespace

bool is_negative_word(uint64_t hash) { return kNegativeVocabulary.find(hash) >= 0; }

// As NEGATIVE_FORMS in recipes/multilingual/negation.py has it for the listed words.
size_t end_of_turkish_negation(std::string_view word) {
    for (size_t at = word.find('m', 2); at != word.npos; at = word.find('m', at + 1)) {
        for (const std::string_view suffix :
             {"miyor", "muyor", "müyor", "madi", "medi", "maz", "mez", "mayaca", "meyece", "mamiș",
              "memiș", "mamali", "memeli", "mayan", "meyen", "mayin", "meyin"}) {
            if (starts_with(word.substr(at), suffix)) return at + suffix.size();
        }
    }
    return 0;
}

bool is_second_negation(std::string_view first, std::string_view second) {
    // Chinese has several, and never pairs them.
    const auto is_chinese = [](std::string_view word) {
        return starts_with(word, "不") || starts_with(word, "没") || starts_with(word, "沒");
    };
    if (is_chinese(first) && is_chinese(second)) return true;
    if (first.size() > second.size()) std::swap(first, second);
    return first == second || (first.size() > 1 && starts_with(second, first));
}

size_t read_han_digits(std::string_view text, double& value) {
    constexpr std::string_view kDigits = "零一二三四五六七八九〇";
    constexpr size_t kBytes = 3, kFewest = 3, kMost = 12;
    size_t at = 0;
    for (value = 0; at + kBytes <= std::min(text.size(), kMost * kBytes); at += kBytes) {
        if (static_cast<uint8_t>(text[at]) < 0xE3) break;
        const size_t place = kDigits.find(text.substr(at, kBytes));
        if (place == kDigits.npos) break;
        value = 10 * value + static_cast<double>(place / kBytes % 10);
    }
    return at < kFewest * kBytes ? 0 : at;
}

std::string_view meaning_of_particle(std::string_view word) {
    if (word == "ein" || word == "an") return "on";
    if (word == "aus" || word == "ab") return "off";
    return word == "auf" ? "up" : word == "zu" ? "shut" : "";
}

}  // namespace fastsim::aligner
