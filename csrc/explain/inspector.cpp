#include "explain/inspector.hpp"

#include "matcher/evidence.hpp"
#include "same/terms.hpp"
#include "text/refusal.hpp"

namespace fastsim::explain {
namespace {

using matcher::Unit;
using same::Entry;

constexpr float kAlikeCosine = 0.75f;

// What the guards' lexicon says of a unit.
struct Word {
    enum Way : uint8_t { kNoWay, kTo, kFrom };

    int32_t phrases[2] = {-1, -1};  // of its spelling and of its lemma
    uint16_t traits = 0;
    Way way = kNoWay;
    bool is_content = true, is_own_term = false;
};

struct Half {
    const Document& text;
    const matcher::Reading& reading;
    matcher::Comparison::Side& side;
    std::vector<Word> words;

    const Unit& operator[](size_t i) const { return reading.units[i]; }
};

bool is_value(const Unit& unit) { return unit.value != Unit::kNoValue; }

// A word of another language is looked up by its English.
Word look_up(const matcher::Lexicon& lexicon, const same::Lexicon& guards, const Unit& unit) {
    static const same::WordSet kTo("to into onto towards toward"), kFrom("from");
    Word word;
    if (is_value(unit) || unit.is_unknown) return word;
    const matcher::Record& record = lexicon[unit.parts[0]];
    if (std::max(record.identity, record.stem) >= lexicon.words.size()) return word;
    const std::string_view english = lexicon.words.word(record.identity);
    word.phrases[0] = guards.phrases().find(english);
    word.phrases[1] = guards.phrases().find(lexicon.words.word(record.stem));
    word.is_content = false;
    for (size_t at = 0, end; at < english.size(); at = end + 1) {
        end = std::min(english.find(' ', at), english.size());
        const uint64_t hash = hash_word(english.substr(at, end - at));
        const uint16_t traits = guards.look_up(hash).traits;
        word.is_content |= !(traits & (Entry::kFunction | Entry::kNegation));
        word.traits = traits | (word.traits & Entry::kNegation);
        word.way = kTo.holds(hash) ? Word::kTo : kFrom.holds(hash) ? Word::kFrom : Word::kNoWay;
    }
    return word;
}

void look_up_words(const matcher::Network& network, const same::Lexicon& guards, Half& half) {
    const auto terms = network.synonyms.find(half.text);
    auto term = terms.begin();
    for (size_t i = 0; i < half.reading.size(); ++i) {
        half.words.push_back(look_up(network.lexicon, guards, half[i]));
        while (term != terms.end() && term->end <= half[i].begin) ++term;
        half.words[i].is_own_term = term != terms.end() && term->begin < half[i].end;
    }
}

uint16_t evidence_of(const matcher::Lexicon& lexicon, const Half& a, size_t i, const Half& b,
                     size_t j) {
    return evidence(lexicon, a.reading.units, a[i], b.reading.units, b[j],
                    spelling_likeness(*a[i].record, *b[j].record));
}

TracedUnit::Source source_of(const Half& a, size_t i, const Half& b, size_t j, uint16_t evidence) {
    if (evidence & matcher::kEqual) {
        if ((a.words[i].is_own_term || b.words[j].is_own_term) &&
            a.reading.units.spelling(a[i]) != b.reading.units.spelling(b[j])) {
            return TracedUnit::kSynonyms;
        }
        if (!is_value(a[i])) return TracedUnit::kSameWord;
        const bool is_number = a.reading.units.values[a[i].value].kind == values::Kind::number;
        return is_number ? TracedUnit::kSameNumber : TracedUnit::kSameValue;
    }
    if (!a[i].is_unknown && !b[j].is_unknown) return TracedUnit::kVector;
    const bool is_typo = spelling_likeness(*a[i].record, *b[j].record) >= matcher::kTypoSpelling;
    return is_typo ? TracedUnit::kSpelling : TracedUnit::kWordParts;
}

TracedUnit::Clash clash_of_values(const values::Value& a, const values::Value& b) {
    switch (values::relate(a, b)) {
        case values::Relation::other_amount:
            return TracedUnit::kNumber;
        case values::Relation::other_unit:
            return TracedUnit::kUnit;
        case values::Relation::other_date:
            return TracedUnit::kDate;
        case values::Relation::other_code:
            return TracedUnit::kCode;
        default:
            return TracedUnit::kNone;
    }
}

TracedUnit::Clash clash_of(const matcher::Lexicon& lexicon, const same::Lexicon& guards,
                           const Half& a, size_t i, const Half& b, size_t j) {
    if (is_value(a[i]) && is_value(b[j])) {
        return clash_of_values(a.reading.units.values[a[i].value],
                               b.reading.units.values[b[j].value]);
    }
    const Word &x = a.words[i], &y = b.words[j];
    if (x.way && y.way && x.way != y.way) return TracedUnit::kDirection;
    if (!x.is_content || !y.is_content) return TracedUnit::kNone;
    for (const size_t form : {0, 1}) {
        if (guards.relate(x.phrases[form], y.phrases[form]) == same::Relation::opposite)
            return TracedUnit::kAntonym;
    }
    // The matcher's own list also has words that are only mistaken for each other, so it counts
    // where one is the other with a prefix.
    constexpr uint16_t kPrefixed = matcher::kAntonym | matcher::kSameEnd;
    const bool is_prefixed = (evidence_of(lexicon, a, i, b, j) & kPrefixed) == kPrefixed;
    return is_prefixed ? TracedUnit::kAntonym : TracedUnit::kNone;
}

// A word that the other text has too contradicts nothing there.
bool is_answered(const Half& a, size_t i, const Half& b) {
    const matcher::Link link = a.side.link(i);
    return link.is_equal && b.side.link(link.partner).partner == i;
}

// Of several rivals, the one whose neighbours are this unit's wins, and then the nearest.
void find_rival(const matcher::Lexicon& lexicon, const same::Lexicon& guards, const Half& a,
                size_t i, const Half& b, TracedUnit& out) {
    const auto at = static_cast<ptrdiff_t>(i);
    float best = -1;
    for (uint32_t j = 0; j < b.reading.size(); ++j) {
        if (is_answered(b, j, a)) continue;
        const TracedUnit::Clash clash = clash_of(lexicon, guards, a, i, b, j);
        const bool follows = a.side.link(at - 1).partner + 1 == j;
        const bool leads = a.side.link(at + 1).partner == j + 1;
        if (!clash || (clash == TracedUnit::kDirection && !leads)) continue;
        const float distance = std::abs(float(i) / a.reading.size() - float(j) / b.reading.size());
        if (const float fit = follows + leads - distance; fit > best)
            best = fit, out.rival = j, out.clash = clash;
    }
}

}  // namespace

Trace Inspector::trace(std::string_view left, std::string_view right) const {
    Plan::Scratch scratch = plan_.make_scratch();
    Document texts[2];
    const bool has_left = accept(plan_.analyse(left, texts[0], scratch, {}), 0, Side::left);
    if (!accept(plan_.analyse(right, texts[1], scratch, {}), 0, Side::right) || !has_left)
        return {};
    const matcher::Network& network = reading_->network;
    matcher::Comparison pair;
    Trace found{{}, pair.compare(network, texts[0][reading_], texts[1][reading_]).same_logit};
    Half halves[] = {{texts[0], texts[0][reading_], pair.sides[0], {}},
                     {texts[1], texts[1][reading_], pair.sides[1], {}}};
    for (Half& half : halves) look_up_words(network, guards_, half);

    for (const uint32_t s : {0, 1}) {
        const Half &a = halves[s], &b = halves[1 - s];
        const SourceMap sources(a.text);
        for (size_t i = 0; i < a.reading.size(); ++i) {
            using namespace matcher;
            const Link link = a.side.link(i);
            const Word& word = a.words[i];
            const uint16_t bits = evidence_of(network.lexicon, a, i, b, link.partner);
            const SourceSpan span = sources.span(a[i].begin, a[i].end);
            const bool is_alike = bits & (kEqual | kSameStem | kSynonym | kShortForm) ||
                                  (link.cosine >= kAlikeCosine && !(bits & kSameEnd));
            TracedUnit unit{s,
                            span.begin,
                            span.end,
                            link.partner,
                            0,
                            link.cosine,
                            a[i].record->weight / a.reading.sum.mass,
                            source_of(a, i, b, link.partner, bits),
                            TracedUnit::kNone,
                            is_alike && !(bits & (kAntonym | kOtherValue)),
                            (word.traits & Entry::kNegation) != 0,
                            word.is_content,
                            !word.is_content && word.traits & Entry::kStartsObject,
                            !word.is_content && word.traits & Entry::kConjunction,
                            word.way != Word::kNoWay};
            if (!is_answered(a, i, b)) find_rival(network.lexicon, guards_, a, i, b, unit);
            found.units.push_back(unit);
        }
    }
    return found;
}

std::vector<uint16_t> Inspector::record_ids(std::string_view raw) const {
    Plan::Scratch scratch = plan_.make_scratch();
    Document text;
    std::vector<uint16_t> ids;
    if (!accept(plan_.analyse(raw, text, scratch), 0, Side::only)) return ids;
    const matcher::Units& units = text[reading_].units;
    for (size_t i = 0; i < units.size(); ++i) {
        for (const uint16_t id : units[i].parts) {
            if (id != matcher::kEdge) ids.push_back(id);
        }
    }
    return ids;
}

}  // namespace fastsim::explain
