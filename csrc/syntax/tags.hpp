// The Penn Treebank tags, and the 19 word classes (NLTK's simplified Brown set) that they map to.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace fastsim {

constexpr std::size_t kWordClassCount = 19;
constexpr std::array<std::string_view, kWordClassCount> kWordClassNames = {
    "ADJ", "ADV", "CNJ", "DET", "EX", "FW", "MOD", "N",  "NP", "NUM",
    "PRO", "P",   "TO",  "UH",  "V",  "VD", "VG",  "VN", "WH"};
// The class of punctuation and symbols.
constexpr std::uint8_t kNoWordClass = kWordClassCount;

// The position of `name`, or the size of `names` if it is not there.
template <std::size_t N>
constexpr std::uint8_t index_of(const std::array<std::string_view, N>& names,
                                std::string_view name) {
    std::uint8_t index = 0;
    while (index < N && names[index] != name) ++index;
    return index;
}

struct PennTag {
    constexpr PennTag(std::string_view penn, std::string_view simplified)
        : name(penn), word_class(index_of(kWordClassNames, simplified)) {}

    std::string_view name;
    std::uint8_t word_class;
};

// Saved taggers depend on this order.
// clang-format off
constexpr PennTag kPennTags[] = {
    {"CC", "CNJ"},  {"CD", "NUM"},  {"DT", "DET"},  {"EX", "EX"},    {"FW", "FW"},  {"IN", "P"},
    {"JJ", "ADJ"},  {"JJR", "ADJ"}, {"JJS", "ADJ"}, {"LS", "NUM"},   {"MD", "MOD"}, {"NN", "N"},
    {"NNP", "NP"},  {"NNPS", "NP"}, {"NNS", "N"},   {"PDT", "DET"},  {"POS", "P"},  {"PRP", "PRO"},
    {"PRP$", "PRO"}, {"RB", "ADV"}, {"RBR", "ADV"}, {"RBS", "ADV"},  {"RP", "P"},   {"TO", "TO"},
    {"UH", "UH"},   {"VB", "V"},    {"VBD", "VD"},  {"VBG", "VG"},   {"VBN", "VN"}, {"VBP", "V"},
    {"VBZ", "V"},   {"WDT", "WH"},  {"WP", "WH"},   {"WP$", "WH"},   {"WRB", "WH"}, {"SYM", ""},
    {"$", ""},      {"``", ""},     {"''", ""},     {",", ""},       {".", ""},     {":", ""},
    {"-LRB-", ""},  {"-RRB-", ""},  {"HYPH", ""},
};
// clang-format on
constexpr std::size_t kPennTagCount = std::size(kPennTags);

constexpr std::string_view penn_name(std::uint8_t tag) { return kPennTags[tag].name; }

constexpr std::uint8_t penn_tag(std::string_view name) {
    std::uint8_t tag = 0;
    while (penn_name(tag) != name) ++tag;
    return tag;
}

constexpr bool is_verb(std::uint8_t tag) {
    constexpr std::uint8_t kModal = penn_tag("MD"), kFirst = penn_tag("VB"),
                           kLast = penn_tag("VBZ");
    return tag == kModal || (tag >= kFirst && tag <= kLast);
}

// An index into kWordClassNames, or kNoWordClass.
constexpr std::uint8_t word_class(std::uint8_t tag) { return kPennTags[tag].word_class; }

}  // namespace fastsim
