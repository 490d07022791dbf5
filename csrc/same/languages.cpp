#include "same/languages.hpp"

#include <algorithm>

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

bool Languages::can_read(const Text& text, Span<Term> terms) const {
    // A language that the identifier lacks shows by its words.
    size_t words = 0, unknown = 0;
    for (const Term& term : terms) {
        if (!term.is_word() || term.flags & (Term::kName | Term::kLiteral)) continue;
        ++words, unknown += term.is_unknown();
    }
    if (unknown >= 2 && 2 * unknown > words) return false;
    const auto is_everyday = [](const Term& term) {
        return !term.is_word() || term.has(Entry::kCommon) ||
               (term.is(Term::kName) && term.is(Term::kCapital));
    };
    return units_ || std::all_of(terms.begin(), terms.end(), is_everyday) || !is_foreign(text);
}

}  // namespace fastsim::same
