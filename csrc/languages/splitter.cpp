#include "languages/splitter.hpp"

#include "languages/grammar.hpp"
#include "text/utf8.hpp"

namespace fastsim::languages {
namespace {

// In letters.
constexpr size_t kShortestStem = 4, kLongestStem = 20, kLongestParticle = 3;
constexpr size_t kLongestEnding = 5, kLongestChainOfEndings = 9;
constexpr size_t kMostStems = 3, kMostNumerals = 6, kShortestNumeral = 3;

// NUL and DEL are left out.
bool is_plain_ascii(std::string_view word) {
    return std::all_of(word.begin(), word.end(), [](char c) { return c > 0 && c < 0x7F; });
}

// Greek and every later script start at U+0370.
bool is_latin(std::string_view word) {
    const auto lead = static_cast<uint8_t>(word[0]);
    return lead < 0xCD || (lead == 0xE1 && static_cast<uint8_t>(word[1]) >> 2 == 0x2E);
}

enum class Script { spaced, unspaced, digit, apostrophe };

Script script_of(char32_t code) {
    if ((code >= '0' && code <= '9') || code == '.' || code == ',') return Script::digit;
    if (code == '\'') return Script::apostrophe;
    return Splitter::is_unspaced(code) ? Script::unspaced : Script::spaced;
}

// Where the letters of one script that start at `at` end.
uint32_t end_of_script(std::string_view lower, size_t at, size_t end, Script& script) {
    script = script_of(utf8::next(lower, at));
    for (size_t next = at; at < end && script_of(utf8::next(lower, next)) == script;) at = next;
    return static_cast<uint32_t>(at);
}

}  // namespace

Splitter::Folded::Folded(const Glossary& glossary, std::string_view lower, uint32_t begin,
                         uint32_t end) {
    size_t at = begin, written = 0;
    origins[0] = begin;
    while (at < end) {
        const size_t origin = at;
        const auto [first, second] = glossary.fold(utf8::next(lower, at));
        if (!first) continue;
        if (size == kMost) {
            at = origin;
            break;
        }
        if (size) origins[size] = static_cast<uint32_t>(origin);
        starts[size++] = static_cast<uint16_t>(written);
        written += utf8::write(first, bytes + written);
        if (second) written += utf8::write(second, bytes + written);
    }
    starts[size] = static_cast<uint16_t>(written);
    origins[size] = static_cast<uint32_t>(at);
    std::memset(bytes + written, 0, 16);
}

void Splitter::add(const Entry* entry, uint64_t identity, uint32_t begin, uint32_t end) {
    while (text_.tokens()[token_].end() <= begin) ++token_;
    out_.push_back({entry, identity, begin, end, static_cast<uint32_t>(token_)});
}

void Splitter::add_verbatim(uint32_t begin, uint32_t end) {
    add(nullptr, hash_padded(text_.lower().substr(begin, end - begin)), begin, end);
}

void Splitter::split() {
    const Span<Token> tokens = text_.tokens();
    // Only to have all the entries on their way before the first is read.
    for (const Token& token : tokens) glossary_.find(token.hash);
    for (uint32_t done = 0; token_ < tokens.size(); ++token_) {
        const Token& token = tokens[token_];
        if (token.end() <= done) continue;
        const std::string_view word = text_.lower(token);
        const bool may_be_unspaced = static_cast<uint8_t>(word[0]) >= 0xE0;
        if (!token.is_word() || is_left_to_english(token)) {
            add(nullptr, token.hash, token.begin, token.end());
        } else if (const Entry* entry = may_be_unspaced ? nullptr : find(token.hash)) {
            add(entry, token.hash, token.begin, token.end());
        } else {
            // The tokeniser makes a token of each Han character.
            size_t last = token_;
            while (last + 1 < tokens.size() && tokens[last + 1].is_word() &&
                   tokens[last + 1].begin == tokens[last].end()) {
                ++last;
            }
            add_mixed(token.begin, done = tokens[last].end());
        }
        join_phrase();
    }
}

bool Splitter::is_left_to_english(const Token& token) const {
    const std::string_view word = text_.lower(token);
    if (language_ == kEnglish || language_ == kUndecided) {
        if (!is_latin(word) || static_cast<uint8_t>(word.back()) >= 0x80) {
            size_t at = 0;
            while (at < word.size() && is_latin(word.substr(at))) utf8::next(word, at);
            if (at < word.size()) return false;
        }
        return language_ == kEnglish || english_.has(token.hash);
    }
    // A lone capital inside a sentence is a label, as in "Vitamin E".
    return token.size == 1 && token.is_capitalized() && token_ > 0 &&
           text_.tokens()[token_ - 1].is_word();
}

// Joins the last two words, if they have an entry together. A hyphen may stand between them.
void Splitter::join_phrase() {
    if (out_.size() < 2) return;
    const bool has_hyphen = out_.size() > 2 && text_.lower()[out_[out_.size() - 2].begin] == '-';
    const size_t start = out_.size() - 2 - has_hyphen;
    Piece &first = out_[start], &second = out_.back();
    if (!first.entry || !(first.entry->flags & Entry::kStartsPhrase)) return;
    const uint64_t hash = hash_padded(text_.lower().substr(first.begin, second.end - first.begin));
    const Entry* entry = find(hash);
    if (!entry) return;
    first = {entry, hash, first.begin, second.end, first.token};
    out_.resize(start + 1);
}

// Letters, digits and apostrophes with no space among them.
void Splitter::add_mixed(uint32_t begin, uint32_t end) {
    const std::string_view lower = text_.lower(), whole = lower.substr(begin, end - begin);
    const auto has_digit = [&] { return whole.find_first_of("0123456789") != whole.npos; };
    const bool is_one_token = text_.tokens()[token_].end() == end;
    if (is_one_token && is_plain_ascii(whole) && has_digit())
        return add_verbatim(begin, end);  // a code
    for (uint32_t at = begin; at < end;) {
        Script script;
        const uint32_t next = end_of_script(lower, at, end, script);
        if (script == Script::unspaced) {
            add_unspaced(at, next);
        } else if (script != Script::apostrophe) {
            uint32_t last = at;  // of a code amid other letters, such as "mp3"
            while (last < end && is_plain_ascii(lower.substr(last, 1)) && lower[last] != '\'')
                ++last;
            const bool is_code = script == Script::digit || (last > next && next > at);
            if (is_code) {
                add_verbatim(at, last);
                at = last;
                continue;
            }
            add_spaced(at, next);
        }
        at = next;
    }
}

void Splitter::add_spaced(uint32_t begin, uint32_t end) {
    const Folded word(glossary_, text_.lower(), begin, end);
    if (word.size == 0) return;
    const uint64_t hash = word.hash(0, word.size);
    const bool is_whole = word.origins[word.size] == end;
    if (const Entry* entry = is_whole ? find(hash) : nullptr) return add(entry, hash, begin, end);
    const bool has_parts = is_whole && word.size >= kShortestStem && may_cut(begin, hash);
    if (has_parts && (add_numerals(word) || add_negated(word) || add_stems(word))) return;
    add(nullptr, hash, begin, end);
    if (has_parts) note_turkish_negation(word, 0);
}

// "zweihundertfünfzig" is "zweihundert" and "fünfzig".
bool Splitter::add_numerals(const Folded& word) {
    const size_t before = out_.size();
    size_t at = 0;
    while (at < word.size && out_.size() - before < kMostNumerals) {
        const Entry* entry = nullptr;
        size_t last = word.size;
        for (; last >= at + kShortestNumeral; --last) {
            entry = find(word.hash(at, last));
            // The first stem is the one that a word which is no numeral would be read by.
            if (entry && (at == 0 || entry->flags & Entry::kNumeral)) break;
        }
        if (!entry || !(entry->flags & Entry::kNumeral)) break;
        add(entry, word.hash(at, last), word.origins[at], word.origins[last]);
        at = last;
    }
    if (at < word.size) out_.resize(before);
    return at == word.size;
}

// Czech "nezabil" is "ne" and "zabil". Polish and Cyrillic do the same to adjectives.
bool Splitter::add_negated(const Folded& word) {
    const bool is_czech = has_habit(Identifier::kNegativePrefix);
    const std::string_view start = is_czech ? "ne" : language_ == kPolish ? "nie" : "не";
    if (std::string_view(word.bytes, start.size()) != start) return false;
    const size_t letters = language_ == kPolish ? 3 : 2;
    const Entry *prefix = find(word.hash(0, letters)), *stem = find(word.hash(letters, word.size));
    const size_t size = stem ? word.size - letters : longest_stem(word, letters, stem);
    if (!prefix || size == 0) return false;
    // "неделями" is a form of "неделя".
    if (const Entry* own; !is_czech && longest_stem(word, 0, own) > 0) return false;
    add(prefix, word.hash(0, letters), word.origins[0], word.origins[letters]);
    add(stem, word.hash(letters, word.size), word.origins[letters], word.origins[word.size]);
    return true;
}

// For the last piece, whose entry stands for the first `known_letters` of the word.
void Splitter::note_turkish_negation(const Folded& word, size_t known_letters) {
    const auto has = [&](std::string_view letter) {
        return text_.lower().substr(0, 256).find(letter) != std::string_view::npos;
    };
    // "açılır açılmaz" is "as soon as it opens", and "gelip gelmediği" is "whether he came".
    const auto start = [&](const Piece& piece) { return text_.lower().substr(piece.begin, 3); };
    if (out_.size() > 1 && start(out_.back()) == start(out_[out_.size() - 2])) return;
    if (end_of_turkish_negation({word.bytes, word.starts[word.size]}) > word.starts[known_letters])
        out_.back().is_denied =
            language_ == kTurkish || (language_ == kUndecided && (has("ğ") || has("ı")));
}

// A name or an English word must stay what it is in an English text.
bool Splitter::may_cut(uint32_t begin, uint64_t hash) const {
    if (!is_latin(text_.lower().substr(begin))) return true;
    if (language_ == kUndecided && text_.is_ascii()) return false;
    const bool is_name = begin > 2 && text_.normal()[begin] != text_.lower()[begin] &&
                         !has_habit(Identifier::kCapitalNouns);
    return !is_name && !english_.has(hash);
}

// The length of the longest entry that starts at the letter `first`, or 0.
size_t Splitter::longest_stem(const Folded& word, size_t first, const Entry*& entry) const {
    const bool is_dense = has_habit(Identifier::kJoinedParticles);
    const size_t shortest = kShortestStem - is_dense;
    const size_t longest = std::min(word.size - first, kLongestStem);
    uint64_t hashes[kLongestStem + 1];
    for (size_t size = shortest; size <= longest; ++size)
        glossary_.prefetch(hashes[size] = word.hash(first, first + size));
    for (size_t size = longest; size >= shortest; --size) {
        entry = find(hashes[size]);
        if (entry && (first + size == word.size || !(entry->flags & Entry::kNoStem))) return size;
    }
    return 0;
}

// Reads a word as a stem and an ending, or as a compound of a few stems.
bool Splitter::add_stems(const Folded& word) {
    struct Stem {
        const Entry* entry;
        size_t first, size;
    } stems[kMostStems];
    const bool has_particles = has_habit(Identifier::kJoinedParticles);
    const size_t most_stems = has_habit(Identifier::kCompounds) ? kMostStems : 1;
    size_t count = 0, at = 0, covered = 0;
    while (count < most_stems && at < word.size) {
        // Between two stems there may be a linking letter.
        const size_t most_skipped = count ? 1 : has_particles ? kLongestParticle : 0;
        Stem best{nullptr, 0, 0};
        for (size_t first = at - (count > 0); first <= at + most_skipped; ++first) {
            const Entry* entry = nullptr;
            const size_t size = first < word.size ? longest_stem(word, first, entry) : 0;
            if (size > best.size) best = {entry, first, size};
        }
        // A short rest is an ending, though it may spell a word.
        if (best.size == 0 || (count > 0 && best.size <= kShortestStem && covered > 6 &&
                               best.first + best.size < word.size)) {
            break;
        }
        stems[count++] = best;
        covered += best.size;
        at = best.first + best.size;
    }
    // The stems must be most of the word, unless the language strings endings together.
    const size_t ending = word.size - at;
    const bool fits = has_habit(Identifier::kLongEndings)
                          ? ending <= kLongestChainOfEndings && 5 * covered >= 2 * word.size
                          : ending <= kLongestEnding && 20 * covered >= 11 * word.size;
    if (count == 0 || !fits) return false;
    for (size_t k = 0; k < count; ++k) {
        const size_t first = k ? stems[k].first : 0;
        const size_t last = k + 1 < count ? stems[k + 1].first : word.size;
        add(stems[k].entry, word.hash(first, last), word.origins[first], word.origins[last]);
    }
    note_turkish_negation(word, at);
    return true;
}

}  // namespace fastsim::languages
