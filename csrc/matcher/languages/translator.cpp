// Which texts are foreign. A name, a typo or a loan word must not make an English text so.
#include "matcher/languages/translator.hpp"

#include "base/ascii.hpp"
#include "matcher/languages/unit_reader.hpp"

namespace fastsim::matcher {
namespace {

using languages::Entry;
using languages::Language;
using languages::Piece;

// The words of a text.
struct Census {
    size_t words = 0, capitals = 0;
    size_t listed = 0, names = 0;  // in the glossary
    size_t own = 0;                // listed, and unknown in English
    size_t unknown = 0;            // to both; without a capital
};

Census take_census(const Text& text, Span<Piece> pieces, const languages::EnglishWords& english) {
    Census found;
    for (const Piece& piece : pieces) {
        const Token& token = text.tokens()[piece.token];
        if (!token.is_word() || is_digit(text.lower()[piece.begin])) continue;
        const bool is_english = english.has(token.hash);
        ++found.words, found.capitals += token.is_capitalized();
        found.unknown += !piece.entry && !is_english && !token.is_capitalized();
        if (!piece.entry) continue;
        ++found.listed, found.own += !is_english;
        found.names += (piece.entry->flags & Entry::kName) != 0;
    }
    return found;
}

std::vector<Piece>& pieces_of_thread() {
    static thread_local std::vector<Piece> pieces;
    pieces.clear();
    return pieces;
}

}  // namespace

Translator::Translator(Plan& plan, const Lexicon& lexicon)
    : lexicon(lexicon),
      identifier(plan.resource<languages::Identifier>()),
      glossary(plan.resource<Glossary>()),
      head(plan.resource<TranslatedHead>()),
      leanings_(new std::atomic<Leaning>[lexicon.words.size()]()),
      ids_(new std::atomic<uint16_t>[glossary.english_count()]()) {
    for (const char* word : {"not", "no", "never", "cannot", "nothing", "nobody", "none"}) {
        if (const int32_t id = lexicon.words.find(word); id > kEdge)
            negations.push_back(lexicon[id].identity);
    }
}

uint16_t Translator::id_of(size_t english) const {
    if (english >= glossary.english_count()) return kEdge;
    if (const uint16_t kept = ids_[english].load(std::memory_order_relaxed)) return kept - 1;
    const int32_t id = std::max<int32_t>(lexicon.words.find(glossary.english(english)), kEdge);
    ids_[english].store(static_cast<uint16_t>(id + 1), std::memory_order_relaxed);
    return static_cast<uint16_t>(id);
}

Translator::Leaning Translator::find_leaning(uint16_t id) const {
    constexpr int kLeastLead = 2;
    const std::string_view word = lexicon.words.word(id);
    const int lead = identifier.lead_of_english(hash_word(word));
    const bool is_phrase = word.find(' ') != word.npos;
    const Leaning found = lead >= kLeastLead || is_phrase ? kToEnglish
                          : lead <= -kLeastLead           ? kToOthers
                                                          : kToNeither;
    leanings_[id].store(found, std::memory_order_relaxed);
    return found;
}

// Whether more of its letters are Greek, or of a later script, than are ASCII.
bool Translator::is_in_other_script(const Text& text) {
    size_t other = 0, ascii = 0;
    for (const char byte : text.lower().substr(0, 1024)) {
        const auto lead = static_cast<uint8_t>(byte);
        // E1 and E2 start Vietnamese letters and signs, and F0 emoji. A syllable counts as three.
        other += lead >= 0xE3 && lead <= 0xED ? 3 : lead >= 0xCE && lead <= 0xE0;
        ascii += is_ascii_letter(byte);
    }
    return other > ascii + 1;
}

bool Translator::is_foreign(const Text& text, Language language, Span<Piece> pieces) const {
    constexpr size_t kLongestName = 3, kShortestLoneWord = 7;
    const Census found = take_census(text, pieces, *this);
    if (!text.is_ascii() && is_in_other_script(text)) return found.listed > 0;
    const bool is_decided = language != languages::kUndecided;
    if (found.capitals == found.words) {  // "Guten Morgen", but not "Rio De Janeiro"
        if (!is_decided || found.own == 0) return false;
        if (found.words > kLongestName) return identifier.is_plainly_foreign(text);
        return found.listed == found.words && found.names == 0;
    }
    if (is_decided) return found.own > 0 || identifier.is_plainly_foreign(text);
    // Among half a million words, many a short typo is one.
    return 2 * found.own > found.words &&
           (found.own > 1 || !text.is_ascii() || text.lower().size() >= kShortestLoneWord);
}

bool Translator::translate(const Text& text, Units& units, Origin& origin) const {
    const Language language = identifier.identify(text);
    if (language == languages::kEnglish && (text.is_ascii() || !is_in_other_script(text)))
        return false;
    std::vector<Piece>& pieces = pieces_of_thread();
    languages::Splitter(glossary, identifier, *this, text, language, pieces).split();
    if (!is_foreign(text, language, pieces)) return false;
    origin.translator = this, origin.language = language;
    read_translated_units(text, pieces, origin, units);
    origin.trigrams.resize(1);
    count_trigrams(units, origin.trigrams[0]);
    return true;
}

bool Translator::is_unreadable(const Text& text) const {
    constexpr size_t kFewestWords = 4;
    const Language language = identifier.identify(text);
    if (language == languages::kEnglish) return false;
    const bool is_other_script = !text.is_ascii() && is_in_other_script(text);
    if (!is_other_script && language == languages::kUndecided && text.is_ascii()) return false;
    std::vector<Piece>& pieces = pieces_of_thread();
    languages::Splitter(glossary, identifier, *this, text, language, pieces).split();
    const Census found = take_census(text, pieces, *this);
    if (is_other_script && found.listed == 0) return found.words > 0;
    return found.words >= kFewestWords && 2 * found.unknown >= found.words;
}

}  // namespace fastsim::matcher
