#include "values/lexicon.hpp"

#include <algorithm>
#include <bitset>
#include <iterator>
#include <vector>

#include "text/hash.hpp"
#include "values/numbers.hpp"
#include "values/values.hpp"

namespace fastsim::values {
namespace {

using Role = Word::Role;

constexpr std::string_view kMonths[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};

constexpr NumberWord kOrdinals[] = {
    {"first", 1},        {"second", 2},      {"third", 3},       {"fourth", 4},
    {"fifth", 5},        {"sixth", 6},       {"seventh", 7},     {"eighth", 8},
    {"ninth", 9},        {"tenth", 10},      {"eleventh", 11},   {"twelfth", 12},
    {"thirteenth", 13},  {"fourteenth", 14}, {"fifteenth", 15},  {"sixteenth", 16},
    {"seventeenth", 17}, {"eighteenth", 18}, {"nineteenth", 19}, {"twentieth", 20},
    {"thirtieth", 30},   {"fortieth", 40},   {"fiftieth", 50},   {"sixtieth", 60},
    {"seventieth", 70},  {"eightieth", 80},  {"ninetieth", 90},  {"hundredth", 100},
    {"thousandth", 1e3}, {"millionth", 1e6}};

// A single letter is a label, whatever it stands for.
constexpr NumberWord kRomans[] = {{"ii", 2},   {"iii", 3}, {"iv", 4},   {"vi", 6},    {"vii", 7},
                                  {"viii", 8}, {"ix", 9},  {"xi", 11},  {"xii", 12},  {"xiii", 13},
                                  {"xiv", 14}, {"xv", 15}, {"xvi", 16}, {"xvii", 17}, {"xviii", 18},
                                  {"xix", 19}, {"xx", 20}};

constexpr NumberWord kMoreScales[] = {{"lakh", 1e5},   {"lakhs", 1e5}, {"crore", 1e7},
                                      {"crores", 1e7}, {"mn", 1e6},    {"mln", 1e6},
                                      {"bn", 1e9},     {"bln", 1e9},   {"trn", 1e12}};

// Hours ahead of UTC.
constexpr NumberWord kZones[] = {{"utc", 0},  {"gmt", 0},   {"bst", 1},  {"cet", 1},   {"cest", 2},
                                 {"eet", 2},  {"ist", 5.5}, {"jst", 9},  {"aest", 10}, {"est", -5},
                                 {"edt", -4}, {"cst", -6},  {"cdt", -5}, {"mst", -7},  {"mdt", -6},
                                 {"pst", -8}, {"pdt", -7}};

// Endings that are also words ("it", "in", "so") are left out: a space after a stop is often lost.
constexpr std::string_view kDomains =
    "com org net edu gov mil int io co ai app dev info biz tv uk de fr es nl ru cn jp kr br au ca "
    "eu ch se dk fi pl nz za mx ly";
constexpr std::string_view kExtensions =
    "txt md rst pdf doc docx xls xlsx ppt pptx odt rtf csv tsv json jsonl xml yaml yml toml ini "
    "cfg conf log html htm css js jsx ts tsx py ipynb java cpp hpp cs rb rs php sh bat sql exe dll "
    "jar apk dmg iso zip gz tar rar png jpg jpeg gif svg bmp webp mp3 mp4 wav avi mov mkv bak tmp";
constexpr std::string_view kSymbolStarts = "< > = ! & | + - * : ; ≤ ≥ ≠ ⩽ ⩾ ≈ ± → ← ⇒ ☺ 🙂 ☹ 🙁 😉";
constexpr std::string_view kOtherTriggers =
    "a b c d e f g h j k l m n o p q r s t u v w x y z ab an half quarter minus negative noon "
    "midday midnight version ver . ( ~";

// Words of four letters or more that may follow a number within a value, and are in no list above.
constexpr std::string_view kFollowers =
    "square cubic point past o'clock oclock daily weekly monthly yearly annually halves thirds "
    "quarters fourths fifths sixths sevenths eighths ninths tenths";

template <class Visit>
void for_each_word(std::string_view words, Visit visit) {
    while (!words.empty()) {
        const size_t size = std::min(words.find(' '), words.size());
        visit(words.substr(0, size));
        words.remove_prefix(std::min(size + 1, words.size()));
    }
}

class Lexicon {
  public:
    Lexicon() {
        for (const auto& [word, value] : number_words()) {
            start(word, value >= 100 || word == "dozen" ? Role::scale : Role::cardinal, value);
        }
        for (const auto& [word, value] : kOrdinals) start(word, Role::ordinal, value);
        for (const auto& [word, value] : kRomans) start(word, Role::roman, value);
        for (const auto& [word, value] : kMoreScales) define(word, Role::scale, value);
        for (const auto& [word, value] : kZones) define(word, Role::zone, value * 60);
        for (int month = 1; month <= 12; ++month) {
            start(month_name(month), Role::month, month);
            start(month_name(month).substr(0, 3), Role::month, month);
        }
        start("sept", Role::month, 9);
        for (const UnitName& name : kUnitNames) add(name);
        for_each_word(kDomains, [&](auto word) { entry(hash_word(word)).flags |= Word::kDomain; });
        for_each_word(kExtensions,
                      [&](auto word) { entry(hash_word(word)).flags |= Word::kExtension; });
        for_each_word(kSymbolStarts, [&](auto mark) { trigger(mark).flags |= Word::kSymbol; });
        for_each_word(kFollowers, [&](auto word) { entry(hash_word(word)); });
        for_each_word(kOtherTriggers, [&](auto word) { trigger(word); });
    }

    const Word& find(uint64_t key) const {
        return words_[may_have_[key >> kFilterShift] ? slots_[slot_of(key)] : 0];
    }
    Span<std::string_view> triggers() const { return triggers_; }

  private:
    static constexpr size_t kSlots = 8192, kFilterShift = 48;

    size_t slot_of(uint64_t key) const {
        size_t slot = key % kSlots;
        while (slots_[slot] && words_[slots_[slot]].key != key) slot = (slot + 1) % kSlots;
        return slot;
    }

    Word& entry(uint64_t key) {
        uint16_t& index = slots_[slot_of(key)];
        if (!index) {
            index = static_cast<uint16_t>(words_.size());
            words_.push_back({key});
            may_have_.set(key >> kFilterShift);
        }
        return words_[index];
    }

    Word& trigger(std::string_view spelling) {
        Word& word = entry(hash_word(spelling));
        if (!(word.flags & Word::kTrigger)) triggers_.push_back(spelling);
        word.flags |= Word::kTrigger;
        return word;
    }

    void define(std::string_view spelling, Role role, double value) {
        Word& word = entry(hash_word(spelling));
        word.role = role, word.value = value;
    }

    void start(std::string_view spelling, Role role, double value) {
        define(spelling, role, value);
        trigger(spelling);
    }

    // Precondition: names that differ only in case come one after another.
    void add(const UnitName& name) {
        uint64_t key = 0;
        for_each_word(name.lower, [&](std::string_view piece) {
            if (key) entry(key).flags |= Word::kContinues;
            if (!key && name.flags & kGoesBefore) trigger(piece).flags |= Word::kCurrency;
            key = key ? hash_mix(key, hash_word(piece)) : hash_word(piece);
        });
        Word& word = entry(key);
        if (word.name_count++ == 0) word.first_name = static_cast<uint16_t>(&name - kUnitNames);
    }

    std::bitset<size_t{1} << (64 - kFilterShift)> may_have_;  // spares most words the larger tables
    uint16_t slots_[kSlots] = {};
    std::vector<Word> words_ = {Word{}};  // the first stands for every unknown key
    std::vector<std::string_view> triggers_;
};

const Lexicon kLexicon;

}  // namespace

const Word& look_up(uint64_t key) { return kLexicon.find(key); }

Span<std::string_view> trigger_words() { return kLexicon.triggers(); }

std::string_view month_name(int month) { return kMonths[month - 1]; }

std::string_view ordinal_name(double rank) {
    for (const NumberWord& ordinal : kOrdinals) {
        if (ordinal.value == rank) return ordinal.word;
    }
    return {};
}

}  // namespace fastsim::values
