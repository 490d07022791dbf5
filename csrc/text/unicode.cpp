#include "text/unicode.hpp"

#include <algorithm>
#include <iterator>

namespace fastsim::unicode {
namespace {

struct Run {
    char32_t first;
    uint8_t traits;  // a Class, plus kUnstable
    uint8_t combining;
};
struct Decomposition {
    char32_t code, first, second;
};
struct Composition {
    char32_t first, second, code;
};
struct CaseMapping {
    char32_t code, lower;
};
constexpr uint8_t kUnstable = 8;  // NFC may change this character or its neighbour

#include "text/unicode_tables.inc"

constexpr char32_t kPlaneSize = 0x10000;

const Run& find_run(char32_t code) {
    return std::upper_bound(std::begin(kRuns), std::end(kRuns), code,
                            [](char32_t c, const Run& run) { return c < run.first; })[-1];
}

// Flat tables for the Basic Multilingual Plane; the rest is rare enough to search for.
struct BasicPlane {
    uint8_t traits[kPlaneSize];
    bool has_lower[kPlaneSize] = {};

    BasicPlane() {
        for (const Run* run = kRuns; run->first < kPlaneSize; ++run) {
            std::fill(traits + run->first, traits + std::min(run[1].first, kPlaneSize),
                      run->traits);
        }
        for (const CaseMapping& mapping : kLowerCase) {
            if (mapping.code < kPlaneSize) has_lower[mapping.code] = true;
        }
    }
};
const BasicPlane basic;

uint8_t traits(char32_t code) {
    return code < kPlaneSize ? basic.traits[code] : find_run(code).traits;
}

uint8_t combining(char32_t code) { return traits(code) & kUnstable ? find_run(code).combining : 0; }

template <class Row, size_t N>
const Row* find_row(const Row (&rows)[N], char32_t code) {
    const Row* row =
        std::lower_bound(rows, rows + N, code, [](const Row& r, char32_t c) { return r.code < c; });
    return row != rows + N && row->code == code ? row : nullptr;
}

// Hangul syllables are left whole: they would only be put together again.
void decompose(Character c, std::vector<Character>& out) {
    const Decomposition* parts = c.code < 0xC0 ? nullptr : find_row(kDecompositions, c.code);
    if (!parts) return out.push_back(c);
    decompose({parts->first, c.origin}, out);
    if (parts->second) decompose({parts->second, c.origin}, out);
}

void sort_marks(std::vector<Character>& text) {
    for (auto first = text.begin(); first != text.end();) {
        auto last = std::find_if(first, text.end(), [](Character c) { return !combining(c.code); });
        if (last - first > 1) {
            std::vector<char32_t> marks;
            std::transform(first, last, std::back_inserter(marks),
                           [](Character c) { return c.code; });
            std::stable_sort(marks.begin(), marks.end(),
                             [](char32_t a, char32_t b) { return combining(a) < combining(b); });
            for (char32_t mark : marks) (first++)->code = mark;
        }
        first = last == text.end() ? last : last + 1;
    }
}

// The character that stands for the two, or 0.
char32_t composite(char32_t first, char32_t second) {
    if (!(traits(second) & kUnstable)) return 0;
    constexpr char32_t kLead = 0x1100, kVowel = 0x1161, kTail = 0x11A7, kSyllable = 0xAC00;
    constexpr char32_t kLeads = 19, kVowels = 21, kTails = 28;
    if (first - kLead < kLeads && second - kVowel < kVowels) {
        return kSyllable + ((first - kLead) * kVowels + second - kVowel) * kTails;
    }
    if (first - kSyllable < kLeads * kVowels * kTails && (first - kSyllable) % kTails == 0 &&
        second - kTail - 1 < kTails - 1) {
        return first + second - kTail;
    }
    const Composition* row = std::partition_point(
        std::begin(kCompositions), std::end(kCompositions),
        [&](auto& r) { return r.first < first || (r.first == first && r.second < second); });
    const bool found =
        row != std::end(kCompositions) && row->first == first && row->second == second;
    return found ? row->code : 0;
}

}  // namespace

Class classify(char32_t code) { return static_cast<Class>(traits(code) & ~kUnstable); }

char32_t to_lower(char32_t code) {
    if (code < 0x80) return code - U'A' < 26 ? code + 32 : code;
    if (code < kPlaneSize && !basic.has_lower[code]) return code;
    const CaseMapping* mapping = find_row(kLowerCase, code);
    return mapping ? mapping->lower : code;
}

void compose(std::vector<Character>& text) {
    const auto unstable = [](Character c) { return traits(c.code) & kUnstable; };
    if (std::none_of(text.begin(), text.end(), unstable)) return;
    std::vector<Character> parts;
    for (Character c : text) decompose(c, parts);
    sort_marks(parts);

    text.clear();
    size_t starter = SIZE_MAX;
    for (Character c : parts) {
        const uint8_t rank = combining(c.code);
        if (starter != SIZE_MAX &&
            (starter + 1 == text.size() || combining(text.back().code) < rank)) {
            if (const char32_t whole = composite(text[starter].code, c.code)) {
                text[starter].code = whole;
                continue;
            }
        }
        if (rank == 0) starter = text.size();
        text.push_back(c);
    }
}

}  // namespace fastsim::unicode
