#include "languages/grammar.hpp"

#include <string>

#include "text/vocabulary.hpp"

namespace fastsim::languages {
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

bool is_question_tag(std::string_view text) {
    return starts_with(text, "chưa?") || starts_with(text, "chưa ?");
}

// As NEGATIVE_FORMS in recipes/multilingual/negation.py has it for the listed words.
size_t end_of_turkish_negation(std::string_view word) {
    for (size_t at = word.find('m', 2); at != word.npos; at = word.find('m', at + 1)) {
        if (word.substr(at) == "madir" || word.substr(at) == "medir") continue;  // "is a ...-ing"
        for (const std::string_view suffix :
             {"miyor", "muyor", "müyor", "madi", "medi", "maz", "mez", "mayaca", "meyece", "mamiș",
              "memiș", "mamali", "memeli", "mayan", "meyen", "mayin", "meyin"}) {
            if (starts_with(word.substr(at), suffix)) return at + suffix.size();
        }
    }
    return 0;
}

bool is_second_negation(std::string_view first, std::string_view second, Language language) {
    if (language == kCzech && starts_with(first, "ne") && starts_with(second, "ne")) return true;
    // Chinese has several, and never pairs them.
    const auto is_chinese = [](std::string_view word) {
        return starts_with(word, "不") || starts_with(word, "没") || starts_with(word, "沒");
    };
    if (is_chinese(first) && is_chinese(second)) return true;
    if (first.size() > second.size()) std::swap(first, second);
    return first == second || (first.size() > 1 && starts_with(second, first));
}

bool is_either_or(std::string_view text, size_t at) {
    return at >= 3 && starts_with(text.substr(at), "不") &&
           starts_with(text.substr(at + 3), text.substr(at - 3, 3));
}

size_t read_han_digits(std::string_view text, double& value) {
    constexpr std::string_view kDigits = "零一二三四五六七八九〇";
    constexpr size_t kBytes = 3, kFewest = 4, kMost = 12;
    size_t at = 0;
    for (value = 0; at + kBytes <= std::min(text.size(), kMost * kBytes); at += kBytes) {
        if (static_cast<uint8_t>(text[at]) < 0xE3) break;
        const size_t place = kDigits.find(text.substr(at, kBytes));
        if (place == kDigits.npos) break;
        value = 10 * value + static_cast<double>(place / kBytes % 10);
    }
    // "一三五" is a list of weekdays.
    const bool has_zero =
        std::min(text.substr(0, at).find("零"), text.substr(0, at).find("〇")) < at;
    return at < (kFewest - has_zero) * kBytes ? 0 : at;
}

std::string_view meaning_of_particle(std::string_view word, std::string_view before) {
    constexpr size_t kReach = 80;
    constexpr std::pair<std::string_view, std::string_view> kMeanings[] = {
        {"ein", "on"}, {"an", "on"},    {"aus", "off"},
        {"ab", "off"}, {"auf", "open"}, {"zu", "shut"}};
    before.remove_prefix(before.size() - std::min(before.size(), kReach));
    for (const auto& [particle, meaning] : kMeanings) {
        if (word != particle) continue;
        for (const std::string_view verb : {"schalt", "mach", "dreh", "meld", "logg"}) {
            if (starts_with(before, verb) || before.find(" " + std::string(verb)) != before.npos)
                return meaning;
        }
    }
    return {};
}

}  // namespace fastsim::languages
