// The parts of Segmenter that give meaning to a word with no record. In order, they try it without
// accents, as a rare word, as camelCase, with a prefix, as a typo, and by the words at its ends.
#include "aligner/segmenter.hpp"
#include "base/ascii.hpp"
#include "text/folding.hpp"

namespace fastsim::aligner {
namespace {

constexpr size_t kShortestEnd = 4, kLongestEnd = 16, kShortestStem = 3, kLongestWord = 48;
// A short word in capitals is an acronym, where each letter counts.
constexpr size_t kLongestAcronym = 5;
constexpr size_t kShortestMisspeltRare = 8;

// The stops, commas and quotes of other scripts. Any two texts in such a script share them.
bool is_foreign_mark(std::string_view token) {
    constexpr std::string_view kMarks =
        "。、，．！？：；「」『』（）《》〈〉【】・।॥؟،؛۔։።፣។။«»‹›„¿¡";
    return token.size() > 1 && kMarks.find(token) != std::string_view::npos;
}

// As before the U of "getUser" and of "HTTPUser", but not the L of "URLs". `word` is padded.
bool starts_hump(std::string_view word, size_t at) {
    const char* c = word.data() + at;
    return is_upper(c[0]) && (is_lower(c[-1]) || (is_lower(c[1]) && is_lower(c[2])));
}

}  // namespace

void Segmenter::add_unlisted(const Text& text, const Token& token, Units& out) const {
    Spelt word = spelt(text, token);
    const auto has = [&](auto test) {
        return std::any_of(word.spelling.begin(), word.spelling.end(), test);
    };
    const auto add_generic = [&](Generic record) {
        add_noise(word.hash, record, word.begin, word.end, word.flags, out);
    };
    if (!token.is_word()) {
        if (!is_foreign_mark(word.spelling)) add_generic(kAnySymbol);
        return;
    }
    if (has(is_digit)) return add_generic(kAnyCode);

    char plain[kLongestWord + 16];
    if (lexicon_.is_present && !text.is_ascii() && token.size <= kLongestWord) {
        std::memset(plain, 0, sizeof plain);
        word.spelling = {plain, unicode::strip_accents(word.spelling, plain)};
        word.hash = hash_padded(word.spelling);
    }
    if (!has(is_lower)) return add_generic(kAnyForeign);
    if (!lexicon_.is_present) return add_by_ends(word, out);
    const LetterRuns::Bounds bounds = lexicon_.letter_runs.bounds(word.spelling);
    if ((bounds.may_be_word && add_listed(word, out)) || add_camel_case(text, token, out)) return;
    const bool is_acronym = token.size <= kLongestAcronym && is_upper(text.normal(token).back());
    add_unknown(word, bounds, !is_acronym, out);
}

bool Segmenter::add_listed(const Spelt& word, Units& out) const {
    const int32_t record = records_.words.find(word.hash);
    const uint32_t lemma = record >= 0 ? record : lexicon_.rare_lemma(word.hash);
    if (lemma == kAbsent) return false;
    if (lemma < records_.size()) {
        out.add({word.hash, lemma, word.begin, word.end, word.flags});
    } else {
        out.add({word.hash, kAnyWord, word.begin, word.end, word.flags, Kind::rare_word});
        out.blend_last(lexicon_.add_parts(lemma, 1, out), lemma, lemma);
    }
    return true;
}

bool Segmenter::add_camel_case(const Text& text, const Token& token, Units& out) const {
    const std::string_view normal = text.normal(token);
    if (normal.size() > kLongestWord || normal.substr(1) == text.lower(token).substr(1))
        return false;
    uint32_t cuts[kLongestWord + 1] = {0}, count = 0;
    for (uint32_t at = 1; at < normal.size(); ++at) {
        if (starts_hump(normal, at)) cuts[++count] = at;
    }
    cuts[++count] = token.size;
    // Random letters have short humps, and a text of nothing else would have too many units.
    const size_t tokens_so_far = &token - text.tokens().data() + 1;
    if (count == 1 || normal.size() < 3 * count - 1 || out.size() > 2 * tokens_so_far + 16)
        return false;
    for (size_t k = 0; k < count; ++k) {
        const std::string_view part = text.lower(token).substr(cuts[k], cuts[k + 1] - cuts[k]);
        const Spelt word{part, hash_padded(part), token.begin + cuts[k], token.begin + cuts[k + 1],
                         0};
        if (!add_listed(word, out)) add_by_ends(word, out);
    }
    return true;
}

bool Segmenter::add_prefixed(const Spelt& word, Units& out) const {
    for (size_t size = Lexicon::kLongestPrefix; size >= 2; --size) {
        if (word.spelling.size() < size + kShortestStem) continue;
        const std::string_view prefix = word.spelling.substr(0, size);
        const Prefix kind = lexicon_.prefix(prefix);
        const bool is_short = word.spelling.size() == size + kShortestStem;
        if (kind == Prefix::none || (is_short && kind != Prefix::negating)) continue;
        const uint64_t hash = hash_padded(word.spelling.substr(size));
        const int32_t record = records_.words.find(hash);
        const uint32_t stem = record >= 0 ? record : lexicon_.rare_lemma(hash);
        if (stem == kAbsent) continue;
        out.add({word.hash, kAnyWord, word.begin, word.end, word.flags, Kind::rare_word});
        lexicon_.add_parts(stem, 1, out);
        const int32_t sense = records_.words.find(kind == Prefix::negating ? "not" : prefix);
        if (sense != Vocabulary::kUnknown) out.add_part(records_.vector(sense), 0.4f);
        out.blend_last(0.6f, word.hash);
        return true;
    }
    return false;
}

// Rare words are too many for the index of typos, so only the two likeliest slips are tried.
bool Segmenter::add_misspelt_rare_word(const Spelt& word, Units& out) const {
    const size_t size = word.spelling.size();
    if (size < kShortestMisspeltRare || size > kLongestWord) return false;
    char letters[kLongestWord + 16] = {};
    word.spelling.copy(letters, size);
    uint64_t hashes[kLongestWord];
    for (size_t at = 1; at + 1 < size; ++at) {
        char edited[sizeof letters];
        std::memcpy(edited, letters, sizeof letters);
        const bool doubled = letters[at] == letters[at + 1];
        std::swap(edited[at], edited[at + 1]);
        if (doubled) std::memcpy(edited + at, letters + at + 1, size - at);
        lexicon_.prefetch_rare(hashes[at] = hash_padded({edited, size - doubled}));
    }
    for (size_t at = 1; at + 1 < size; ++at) {
        const uint32_t lemma = lexicon_.rare_lemma(hashes[at]);
        if (lemma == kAbsent) continue;
        const auto flags = static_cast<uint16_t>(word.flags | Unit::kMayBeTypo);
        out.add({word.hash, kAnyWord, word.begin, word.end, flags, Kind::non_word});
        out.blend_last(lexicon_.add_parts(lemma, 1, out), lemma, lemma);
        return true;
    }
    return false;
}

void Segmenter::add_unknown(const Spelt& word, LetterRuns::Bounds bounds, bool may_be_typo,
                            Units& out) const {
    const bool is_near_word = may_be_typo && bounds.may_be_typo;
    const auto typo =
        is_near_word ? lexicon_.typos.correct(word.spelling) : TypoIndex::Correction{};
    if (typo.slip > Slip::doubled && add_prefixed(word, out)) return;
    // Fingers seldom add a first letter: "jsmith" and "yaxis" are not "smith" and "axis".
    if (typo.slip == Slip::dropped_or_added &&
        word.spelling.substr(1) == records_.words.word(typo.record)) {
        out.add({word.hash, kAnyWord, word.begin, word.end, word.flags, Kind::non_word});
        out.add_part(records_.vector(typo.record), 1);
        return out.blend_last(1, word.hash);
    }
    if (typo.slip == Slip::none) {
        if (is_near_word && add_misspelt_rare_word(word, out)) return;
        add_by_ends(word, bounds, word.spelling.size() == word.end - word.begin, out);
        if (!may_be_typo) out.back().flags &= ~Unit::kMayBeTypo;
        return;
    }
    const auto flags = static_cast<uint16_t>(word.flags | Unit::kMayBeTypo);
    out.add({word.hash, typo.record, word.begin, word.end, flags, Kind::non_word});
}

// Its vector is that of the known words that it starts and ends with, and noise for the rest.
void Segmenter::add_by_ends(const Spelt& word, LetterRuns::Bounds bounds, bool may_split,
                            Units& out) const {
    const std::string_view whole = word.spelling;
    const auto part = [&](size_t size, bool suffix) {
        return std::string_view(whole.data() + (suffix ? whole.size() - size : 0), size);
    };
    size_t longest[] = {bounds.longest_start, bounds.longest_end};
    for (const bool suffix : {false, true}) {
        longest[suffix] = std::min({longest[suffix], whole.size() - 1, kLongestEnd});
        for (size_t size = kShortestEnd; size <= longest[suffix]; ++size)
            records_.words.prefetch(hash_padded(part(size, suffix)));
    }
    uint32_t records[2] = {}, sizes[2] = {};
    size_t left = whole.size();
    for (const bool suffix : {false, true}) {
        for (size_t size = std::min(left, longest[suffix]); size >= kShortestEnd; --size) {
            const int32_t record = records_.words.find(hash_padded(part(size, suffix)));
            if (record == Vocabulary::kUnknown) continue;
            records[suffix] = record, sizes[suffix] = static_cast<uint32_t>(size);
            left -= size;
            break;
        }
    }
    if (may_split && left == 0) {  // "loginpage"
        const uint32_t middle = word.begin + sizes[0];
        out.add({hash_padded(part(sizes[0], false)), records[0], word.begin, middle, word.flags});
        out.add({hash_padded(part(sizes[1], true)), records[1], middle, word.end, word.flags});
        return;
    }
    const auto flags = static_cast<uint16_t>(word.flags | Unit::kMayBeTypo);
    out.add({word.hash, kAnyWord, word.begin, word.end, flags, Kind::non_word});
    const auto size = static_cast<float>(whole.size());
    for (const bool suffix : {false, true}) {
        const float share = static_cast<float>(sizes[suffix]) / size;
        if (sizes[suffix]) out.add_part(records_.vector(records[suffix]), share * share);
    }
    out.blend_last(0.15f + 0.5f * static_cast<float>(left) / size, word.hash);
}

}  // namespace fastsim::aligner
