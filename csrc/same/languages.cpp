#include "same/languages.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "same/reader.hpp"

namespace fastsim::same {

Languages::Languages(const aligner::Identifier& identifier, Plan* multilingual)
    : identifier_(identifier) {
    if (!multilingual) return;
    units_ = &aligner::unit_source(*multilingual);
    weights_ = &multilingual->resource<aligner::Weights>();
}

bool Languages::is_foreign(const Text& text) const {
    const aligner::Language language = identifier_.identify(text);
    return language != aligner::kEnglish && language != aligner::kUndecided;
}

Span<Gloss> Languages::gloss(const Text& text, Scratch& scratch) const {
    if (!units_ || identifier_.identify(text) == aligner::kEnglish) return {};
    scratch.units.clear(), scratch.glosses.clear();
    units_->segment(text, scratch.units);
    const auto is_translated = [&](const aligner::Unit& unit) {
        return unit.blend != aligner::kAbsent && scratch.units.blend(unit).offset.signs;
    };
    if (!is_foreign(text) &&
        std::none_of(scratch.units.begin(), scratch.units.end(), is_translated))
        return {};
    for (const aligner::Unit& unit : scratch.units) {
        Gloss gloss{unit.identity, unit.begin, unit.end, 0, false, nullptr};
        if (unit.value != aligner::kAbsent) {
            gloss.value = &scratch.units.value(unit);
        } else if (unit.kind == aligner::Kind::word && !unit.is_generic()) {
            const std::string_view english = weights_->words.word(unit.record);
            if (!is_word_byte(english[0]) && !is_translated(unit)) continue;  // a mark
            gloss.english = hash_word(english);
        } else if (unit.kind >= aligner::Kind::symbol) {
            continue;
        } else if (is_translated(unit) || unit.kind == aligner::Kind::rare_word) {
            gloss.english = Gloss::kRareWord;
        }
        gloss.is_name = unit.flags & aligner::Unit::kName;
        if (gloss.begin < gloss.end) scratch.glosses.push_back(gloss);
    }
    return scratch.glosses;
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
    return units_ || is_everyday || !is_foreign(side.text->text);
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
