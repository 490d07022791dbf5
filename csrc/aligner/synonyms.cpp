#include "aligner/synonyms.hpp"

namespace fastsim::aligner {
namespace {

// Records run from the commonest word on. An acronym spelt like one of these must be in capitals.
constexpr uint32_t kEverydayRecords = 3000;

bool is_in_capitals(std::string_view word) {
    if (!word.empty() && word.back() == 's') word.remove_suffix(1);  // "SKUs"
    return word.size() > 1 &&
           std::none_of(word.begin(), word.end(), [](char c) { return c >= 'a' && c <= 'z'; });
}

}  // namespace

Synonyms::Lists::Lists(const Arrays& arrays) {
    if (!arrays.has_switch("synonyms")) return;
    terms = Vocabulary(arrays.get<uint8_t>("synonym_terms"));
    leads = arrays.indices<uint32_t>("synonym_leads", terms.size(), terms.size());
}

Synonyms::Synonyms(const Lists& lists, const Records& records, const UnitSource& source,
                   Tokenizer tokenizer)
    : records_(records), terms_(lists.terms.size()) {
    Text text;
    for (uint32_t i = 0; i < terms_.size(); ++i) {
        Term& term = terms_[i];
        check(text.assign(lists.terms.word(i), {}, tokenizer) == TextStatus::ok,
              "a synonym is not a text");
        source.segment(text, term.units);
        check(term.units.size() <= kMostUnits, "a synonym has too many words");
        const Unit& first = term.units[0];
        term.lead = lists.leads[i];
        term.needs_capitals = term.units.size() == 1 && first.kind == Kind::word &&
                              first.record < kEverydayRecords && is_in_capitals(text.normal());
        by_first_unit_.emplace(key(term.units, first), i);
    }
}

// Inflections of a term count as the term. A typo doesn't, since it may be another term.
uint64_t Synonyms::key(const Units& units, const Unit& unit) const {
    const bool is_word = unit.kind == Kind::word || unit.kind == Kind::rare_word;
    const uint32_t lemma =
        unit.blend == kAbsent || unit.is_generic() ? records_.lemma(units, unit) : 0;
    return is_word && is_lemma(lemma) ? lemma : unit.identity;
}

const Synonyms::Term* Synonyms::longest_at(const Text& text, const Units& units,
                                           size_t first) const {
    const Term* longest = nullptr;
    const Unit& start = units[first];
    const auto [begin, end] = by_first_unit_.equal_range(key(units, start));
    for (auto at = begin; at != end; ++at) {
        const Term& term = terms_[at->second];
        const auto same = [&](const Unit& of_term, const Unit& of_text) {
            return key(term.units, of_term) == key(units, of_text);
        };
        if (first + term.units.size() > units.size() ||
            !std::equal(term.units.begin(), term.units.end(), &start, same) ||
            (term.needs_capitals &&
             !is_in_capitals(text.normal().substr(start.begin, start.end - start.begin)))) {
            continue;
        }
        // The table's order differs between standard libraries, so the earlier term wins a tie.
        if (!longest || term.units.size() > longest->units.size() ||
            (term.units.size() == longest->units.size() && &term < longest)) {
            longest = &term;
        }
    }
    return longest;
}

void Synonyms::apply(const Text& text, Units& units, Units& spare) const {
    // Comparing takes memory by the square of the number of units, so a text may only grow so far.
    const size_t most = 2 * text.tokens().size() + 16 * kMostUnits;
    spare.clear();
    for (size_t i = 0; i < units.size();) {
        const Term* term = longest_at(text, units, i);
        if (!term || spare.size() + units.size() - i > most) {
            spare.add_copy(units, units[i++]);
            continue;
        }
        const Units& lead = terms_[term->lead].units;
        const size_t next = i + term->units.size();
        for (const Unit& unit : lead) {
            spare.add_copy(lead, unit);
            spare.back().begin = units[i].begin;
            spare.back().end = units[next - 1].end;
            spare.back().flags |= Unit::kRespelt;
        }
        i = next;
    }
    std::swap(units, spare);
}

}  // namespace fastsim::aligner
