#include "same/languages.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "languages/value_reader.hpp"
#include "same/reader.hpp"

namespace fastsim::same {
namespace {

using languages::Piece;

bool is_title(const Text& text) {
    return std::all_of(text.tokens().begin(), text.tokens().end(), [&](const Token& token) {
        const bool is_latin = static_cast<uint8_t>(text.lower()[token.begin]) < 0xCD;
        return !token.is_word() || token.is_number() || (token.is_capitalized() && is_latin);
    });
}

// Returns false if a word has no partner that is written as it is.
bool list_keys(const Passage& side, std::vector<uint64_t>& keys) {
    for (size_t i = 0; i < side.size(); ++i) {
        if (side.is_free(i) && side[i].is(Term::kOptional)) continue;
        if (side.partners[i].match > (side[i].is_word() ? Match::equal : Match::respelt))
            return false;
        keys.push_back(side.shared_key(i));
    }
    return true;
}

}  // namespace

Gloss Languages::gloss_of(const Text& text, const Piece& piece) const {
    Gloss gloss{hash_padded(piece.spelling(text)), piece.begin, piece.end, 0, false, nullptr};
    if (!piece.entry) return gloss;
    const uint8_t flags = piece.entry->flags;
    const bool is_negated = flags & languages::Entry::kNegated || piece.is_denied;
    const std::string_view english = is_negated ? "not" : translator_.word(*piece.entry);
    const bool is_loose = english.empty() || (flags & languages::Entry::kLoose && !is_negated);
    gloss.english = is_loose ? Gloss::kRareWord : hash_word(english);
    gloss.is_name = flags & languages::Entry::kName;
    return gloss;
}

Span<Gloss> Languages::gloss(const Text& text, Scratch& scratch) const {
    const languages::Identifier& identifier = translator_.identifier;
    const languages::Language language = identifier.identify(text);
    if (language == languages::kEnglish || is_title(text)) return {};
    auto& [pieces, values, glosses] = scratch;
    pieces.clear(), values.clear(), glosses.clear();
    languages::Splitter(translator_.glossary, identifier, translator_, text, language, pieces)
        .split();
    values.reserve(pieces.size());  // the glosses point at them
    const languages::ValueReader reader(translator_.glossary, translator_, text, pieces,
                                        identifier.has_habit(language, identifier.kDecimalComma));
    for (size_t at = 0; at < pieces.size();) {
        values::Value value;
        const size_t next = reader.read(at, value);
        if (next == at) {
            const Piece& piece = pieces[at++];
            if (piece.entry || !piece.is_whole_token(text))
                glosses.push_back(gloss_of(text, piece));
            continue;
        }
        values.push_back(value);
        glosses.push_back({value.identity, value.begin, value.end, 0, false, &values.back()});
        // Two units or currencies may have one translation, so their names count as words too.
        for (; at < next; ++at) {
            const languages::Entry* entry = pieces[at].entry;
            if (entry && !(entry->flags & languages::Entry::kNumeral) &&
                value.kind != values::Kind::number)
                glosses.push_back(gloss_of(text, pieces[at]));
        }
    }
    return glosses;
}

bool Languages::can_read(const Passage& side, const Passage& other) const {
    // A language that the identifier lacks shows by its words.
    size_t words = 0, unknown = 0;
    bool is_everyday = true;
    for (size_t i = 0; i < side.size(); ++i) {
        const Term& term = side[i];
        if (!term.is_word()) continue;
        const bool is_typo = side.partners[i].match == Match::respelt &&
                             other[side.partners[i].place].has(Entry::kCommon);
        is_everyday &= term.has(Entry::kCommon) ||
                       (term.is(Term::kCapital) && term.flags & (Term::kName | Term::kLiteral));
        if (term.flags & (Term::kName | Term::kLiteral)) continue;
        ++words, unknown += term.is_unknown() && !is_typo;
    }
    if (unknown >= 2 && 2 * unknown > words) return false;
    if (is_everyday) return true;
    const languages::Language language = translator_.identifier.identify(*side.text->text);
    return language == languages::kEnglish || language == languages::kUndecided;
}

bool have_same_words(const Passage& a, const Passage& b) {
    std::vector<uint64_t> left, right;
    if (!list_keys(a, left) || !list_keys(b, right) || left.size() != right.size()) return false;
    if (left == right) return true;
    // "Nicht alle kommen" is not "Alle kommen nicht", and a small word may hold the grammar.
    const auto is_negation = [](const Term& term) { return term.has(Entry::kNegation); };
    if (std::any_of(a.terms.begin(), a.terms.end(), is_negation)) return false;
    const auto is_start_moved = [](const Passage& side, const auto& from, const auto& to) {
        if (from.size() != side.size()) return false;
        for (size_t moved = 1; 3 * moved <= from.size(); ++moved) {
            if (side[moved - 1].is_content() &&
                std::equal(from.begin() + moved, from.end(), to.begin()) &&
                std::equal(from.begin(), from.begin() + moved, to.end() - moved)) {
                return true;
            }
        }
        return false;
    };
    return is_start_moved(a, left, right) || is_start_moved(b, right, left);
}

bool is_bare_name(const Passage& side) {
    const auto may_be_in_name = [&](const Term& term) {
        const std::string_view word = side.text->cased(term);
        return !term.is_word() ||
               (term.is(Term::kCapital) && !term.is(Term::kAsked) &&
                (is_ascii(word) || std::any_of(word.begin(), word.end(), is_lower)));
    };
    return side.size() > 0 && (side.size() > 1 || side[0].has(Entry::kName)) &&
           std::all_of(side.terms.begin(), side.terms.end(), may_be_in_name);
}

}  // namespace fastsim::same
