#include "retrieval/cutting.hpp"

#include "base/ascii.hpp"

namespace fastsim::retrieval {
namespace {

constexpr size_t kLongestWhole = 2400, kLongestPassage = 1000, kShortestPassage = 400;

enum Strength { kInsideCharacter, kCharacter, kWord, kLine, kSentence, kParagraph };

// Of a cut before the byte `at`, which is neither the first nor past the last.
Strength strength_at(std::string_view text, size_t at) {
    if ((text[at] & 0xC0) == 0x80) return kInsideCharacter;
    const std::string_view before = text.substr(0, at);
    const auto follows = [&](std::string_view end) {
        return before.size() >= end.size() && before.substr(at - end.size()) == end;
    };
    if (!is_one_of(before.back(), " \n")) return follows("。") ? kSentence : kCharacter;
    if (follows("\n\n") || follows("\n\r\n")) return kParagraph;
    if (follows(".\r\n") || (at > 1 && is_one_of(before[at - 2], ".?!"))) return kSentence;
    return before.back() == '\n' ? kLine : kWord;
}

// The last of the strongest places in (first, last].
size_t best_cut(std::string_view text, size_t first, size_t last) {
    size_t best = last;
    Strength strongest = kInsideCharacter;
    for (size_t at = last; at > first && strongest < kParagraph; --at) {
        const Strength strength = strength_at(text, at);
        if (strength > strongest) strongest = strength, best = at;
    }
    return best;
}

}  // namespace

std::vector<Bytes> passages_of(std::string_view text) {
    std::vector<Bytes> passages;
    size_t begin = 0;
    while (text.size() > kLongestWhole &&
           text.size() - begin > kLongestPassage + kShortestPassage) {
        const size_t end = best_cut(text, begin + kShortestPassage, begin + kLongestPassage);
        passages.push_back({begin, end});
        begin = end;
    }
    passages.push_back({begin, text.size()});
    return passages;
}

std::vector<Bytes> sentences_of(std::string_view text, Bytes passage, size_t most) {
    std::vector<Bytes> sentences;
    for (size_t begin = passage.begin; begin < passage.end; begin = sentences.back().end) {
        size_t end = begin + 1;
        while (end < passage.end && end - begin < most && strength_at(text, end) < kSentence) ++end;
        const bool is_too_long = end < passage.end && end - begin == most;
        sentences.push_back({begin, is_too_long ? best_cut(text, begin + most / 2, end) : end});
    }
    return sentences;
}

}  // namespace fastsim::retrieval
