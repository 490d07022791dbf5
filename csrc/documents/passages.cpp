#include "documents/passages.hpp"

#include <iterator>

#include "base/ascii.hpp"

namespace fastsim::documents {
namespace {

// A cut inside a long sentence is the strongest place within this many units either way.
constexpr uint32_t kCutReach = 10;

bool ends_with(std::string_view text, std::string_view end) {
    return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

// Whether a dot after `before` belongs to an initial or to a usual abbreviation.
bool is_abbreviated(std::string_view before) {
    constexpr std::string_view kWords[] = {"mr", "mrs", "ms",  "dr",  "prof", "st",  "jr",    "sr",
                                           "vs", "gen", "rep", "sen", "gov",  "fig", "approx"};
    size_t start = before.size();
    while (start > 0 && !is_one_of(before[start - 1], " .(\"")) --start;
    const std::string_view word = before.substr(start);
    return (word.size() == 1 && word[0] >= 'a' && word[0] <= 'z') ||
           std::find(std::begin(kWords), std::end(kWords), word) != std::end(kWords);
}

// Whether a sentence ends at the end of `before`, which is in lower case and is followed by a unit.
// Capitals are not asked for, since many texts have none.
bool ends_sentence(std::string_view before) {
    size_t mark_end = before.size();
    bool is_spaced = false;
    for (; mark_end > 0; --mark_end) {
        const char c = before[mark_end - 1];
        if (!is_one_of(c, " \"'()[]")) break;
        is_spaced |= c == ' ';
    }
    before = before.substr(0, mark_end);
    if (before.empty()) return false;
    if (before.back() == '.') {
        constexpr size_t kLongestAbbreviation = 8;
        const size_t size = std::min(mark_end - 1, kLongestAbbreviation);
        return is_spaced && !is_abbreviated(before.substr(mark_end - 1 - size, size));
    }
    if (before.back() == '!' || before.back() == '?') return is_spaced;
    if (static_cast<uint8_t>(before.back()) < 0x80) return false;
    constexpr std::string_view kStops[] = {"。", "！", "？", "。」", "।", "؟", "۔", "։", "።", "။"};
    return std::any_of(std::begin(kStops), std::end(kStops),
                       [&](std::string_view stop) { return ends_with(before, stop); });
}

// Most units follow a letter or a comma, and a space.
bool may_start_sentence(const char* lower, size_t byte) {
    if (byte < 2) return false;
    const auto before = static_cast<int8_t>(lower[byte - 2]);
    const bool goes_on = before >= 'a' || before == ',';
    return !goes_on || lower[byte - 1] != ' ';
}

// Semicolons beat commas, which beat no mark. Between equals the two words' hashes decide.
uint64_t cut_strength(const Text& text, const Words& words, size_t unit) {
    const Word &before = words[unit - 1], &after = words[unit];
    const char mark = text.lower().data()[before.end - words.style->has_marks];
    const uint64_t rank = mark == ';' || mark == ':' ? 2 : mark == ',';
    return rank << 62 | hash_mix(before.identity, after.identity) >> 2;
}

}  // namespace

bool starts_sentence(const Text& text, size_t byte) {
    if (!may_start_sentence(text.lower().data(), byte)) return false;
    // Only the last bytes count, or a run of quotes would be read again for each of them.
    const size_t size = std::min<size_t>(byte, 24);
    return ends_sentence(text.lower().substr(byte - size, size));
}

std::string_view text_of(const Text& text, const Words& words, Stretch stretch) {
    const std::string_view normal = text.normal();
    const auto boundary = [&](size_t unit) -> size_t {
        if (unit == 0 || unit == words.size()) return unit == 0 ? 0 : normal.size();
        constexpr size_t kMostMarks = 8;  // so that a long run of them is not read again and again
        const size_t begin = words[unit].begin;
        const size_t end =
            std::clamp<size_t>(words[unit - 1].end, begin - std::min(begin, kMostMarks), begin);
        const size_t space = normal.substr(end, begin - end).rfind(' ');
        return space == std::string_view::npos ? begin : end + space;
    };
    size_t begin = boundary(stretch.first);
    const size_t end = std::max(boundary(stretch.last), begin);
    begin += begin < end && normal[begin] == ' ';
    return normal.substr(begin, end - begin);
}

float sum_stretch(const Words& words, Stretch stretch, int8_t* values) {
    if (words.style->sum) return words.style->sum(words, stretch, values);
    return weighted_sum(&words.vectors[stretch.first], &words[stretch.first].vector_share,
                        sizeof(Word), stretch.size(), words.style->dimensions, values);
}

void Passages::cut_at(uint32_t unit) {
    const uint32_t first = passages_.empty() ? 0 : passages_.back().last;
    if (unit - first >= kShortestPassage) passages_.push_back({{first, unit}, 0});
}

// Content-defined chunking by local maxima (Bjørner, Blass and Gurevich 2010).
void Passages::add_sentence(const Text& text, const Words& words, Stretch sentence) {
    if (sentence.size() > kLongestPassage - kShortestPassage) {
        strengths_.assign(sentence.size(), 0);
        for (size_t i = 1; i < sentence.size(); ++i)
            strengths_[i] = cut_strength(text, words, sentence.first + i);
        for (uint32_t i = kCutReach, last_cut = 0; i + kCutReach <= sentence.size(); ++i) {
            const uint64_t* here = &strengths_[i];
            const auto is_weaker = [&](uint64_t other) { return other < *here; };
            // Text that repeats itself may have no strongest place.
            const bool is_due = i - last_cut + kCutReach + kShortestPassage >= kLongestPassage;
            if (is_due || (i - last_cut >= kShortestPassage &&
                           std::all_of(here + 1, here + kCutReach, is_weaker) &&
                           std::all_of(here - kCutReach + 1, here, is_weaker))) {
                cut_at(sentence.first + (last_cut = i));
            }
        }
    }
    cut_at(sentence.last);
}

void Passages::assign(const Text& text, const Words& words) {
    const auto count = static_cast<uint32_t>(words.size());
    passages_.clear();
    uint32_t first = 0;
    for (uint32_t unit = 1; unit < count; ++unit) {
        if (!starts_sentence(text, words[unit].begin)) continue;
        add_sentence(text, words, {first, unit});
        first = unit;
    }
    add_sentence(text, words, {first, count});
    if (passages_.empty()) passages_.push_back({{0, count}, 0});
    passages_.back().last = count;

    dimensions_ = words.style->dimensions;
    values_.resize(size() * dimensions_);
    scales_.resize(size());
    for (size_t i = 0; i < size(); ++i) {
        Passage& passage = passages_[i];
        scales_[i] = sum_stretch(words, passage, &values_[i * dimensions_]);
        float share = 0;
        for (size_t unit = passage.first; unit < passage.last; ++unit) share += words[unit].share;
        passage.share = share;
    }
}

}  // namespace fastsim::documents
