// Which texts are foreign. A name, a typo or a loan word must not make an English text so.
#include "matcher/languages/translator.hpp"

#include "base/ascii.hpp"
#include "matcher/languages/unit_reader.hpp"

namespace fastsim::matcher {
namespace {

using languages::Entry;
using languages::Language;
using languages::Piece;

// In votes of the identifier: by this much, a word is commoner in English or in another language.
constexpr int kLeastLead = 2;

// Such as "a" and "is", which are Hungarian too.
bool is_shared(size_t size, int lead) { return size <= 2 && lead <= 0 && lead >= -kLeastLead; }

// The words of a text.
struct Census {
    size_t words = 0, capitals = 0;
    size_t listed = 0, names = 0;      // in the glossary
    size_t own = 0, longest_own = 0;   // listed, and unknown in English; the length is in bytes
    size_t unknown = 0;                // to both
    size_t english = 0, borrowed = 0;  // known in English: at home there, or commoner elsewhere
};

Census take_census(const Translator& translator, const Text& text, Language language,
                   Span<Piece> pieces) {
    constexpr size_t kShortestOwn = 3;  // a Greek letter is a symbol
    const languages::Identifier& identifier = translator.identifier;
    const bool has_capital_nouns = identifier.has_habit(language, identifier.kCapitalNouns);
    Census found;
    size_t shared = 0;
    for (const Piece& piece : pieces) {
        const Token& token = text.tokens()[piece.token];
        if (!token.is_word() || is_digit(text.lower()[piece.begin])) continue;
        // A name says nothing of the language around it.
        const bool is_name = token.is_capitalized() && found.words > 0 && !has_capital_nouns;
        ++found.words, found.capitals += token.is_capitalized();
        found.listed += piece.entry != nullptr;
        found.names += piece.entry && piece.entry->flags & Entry::kName;
        if (is_name && found.capitals < found.words) continue;
        if (translator.has(token.hash)) {
            const int lead = identifier.lead_of_english(token.hash);
            found.english += lead > 0 || (lead == 0 && !piece.entry && !token.is_capitalized());
            shared += is_shared(token.size, lead);
            found.borrowed += !is_shared(token.size, lead) && lead <= -kLeastLead;
        } else if (!piece.entry) {
            found.unknown += !token.is_capitalized();
        } else if (const size_t size = piece.end - piece.begin; size >= kShortestOwn) {
            ++found.own, found.longest_own = std::max(found.longest_own, size);
        }
    }
    if (found.borrowed == 0 && text.is_ascii()) found.english += shared;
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
    const std::string_view word = lexicon.words.word(id);
    const int lead = identifier.lead_of_english(hash_word(word));
    const bool is_phrase = word.find(' ') != word.npos;
    const Leaning found = lead > 0 || is_phrase                                  ? kToEnglish
                          : lead <= -kLeastLead && !is_shared(word.size(), lead) ? kToOthers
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
    // Among half a million words, many a short typo is one. These are in bytes.
    constexpr size_t kShortestCommon = 4, kShortestRare = 7, kLongestName = 3;
    const Census found = take_census(*this, text, language, pieces);
    if (!text.is_ascii() && is_in_other_script(text)) return found.listed > 0;
    if (found.own + found.borrowed <= found.english) return false;
    const bool is_decided = language != languages::kUndecided;
    const bool is_exclaimed = found.words == 1 && is_one_of(text.lower().back(), ".!?");
    if (found.capitals == found.words && !is_exclaimed) {  // "Guten Morgen", not "Rio De Janeiro"
        if (!is_decided || found.longest_own < kShortestCommon) return false;
        if (found.words > kLongestName) return identifier.is_plainly_foreign(text);
        return found.listed == found.words && found.names == 0;
    }
    if (is_decided) {
        return found.own > 1 || found.longest_own >= kShortestCommon ||
               (found.english == 0 && found.borrowed > 0 && found.own + found.unknown > 0) ||
               (found.borrowed >= 2 * found.english + 2 && identifier.is_plainly_foreign(text));
    }
    return found.own > found.english && 2 * found.own >= found.words &&
           (found.own > 1 || !text.is_ascii() || found.longest_own >= kShortestRare);
}

bool Translator::translate(const Text& text, Units& units, Origin& origin) const {
    origin.translator = nullptr;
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
    constexpr size_t kFewestWords = 3;
    const Language language = identifier.identify(text);
    if (language == languages::kEnglish) return false;
    const bool is_other_script = !text.is_ascii() && is_in_other_script(text);
    std::vector<Piece>& pieces = pieces_of_thread();
    languages::Splitter(glossary, identifier, *this, text, language, pieces).split();
    // Any language has words that start as a listed one does, so in Latin letters stems don't
    // count.
    for (Piece& piece : pieces) {
        const bool is_stem = !is_other_script && !glossary.find(text.tokens()[piece.token].hash);
        if (is_stem && is_ascii(text.lower(text.tokens()[piece.token]))) piece.entry = nullptr;
    }
    const Census found = take_census(*this, text, language, pieces);
    if (is_other_script && language == languages::kUndecided && found.listed == 0) return true;
    return found.unknown >= kFewestWords && 2 * found.unknown > found.words;
}

}  // namespace fastsim::matcher
