#include "aligner/inspect.hpp"

#include "simd/dot.hpp"
#include "text/refusal.hpp"

namespace fastsim::aligner {
namespace {

std::string_view written(const Reading& text, const Unit& unit) {
    return text.lower.substr(unit.begin, unit.end - unit.begin);
}

TracedWord::Source source_of(const Weights& weights, const Matches& own, const Matches& other,
                             size_t x) {
    const size_t y = own.partner_of(x);
    const Unit &unit = own.reading->units[x], &partner = other.reading->units[y];
    if (unit.identity == partner.identity) {
        // A "not" that is part of a word of another language is respelt too.
        if ((unit.flags | partner.flags) & Unit::kRespelt &&
            own.reading->words[x].marker != Marker::negation &&
            written(*own.reading, unit) != written(*other.reading, partner)) {
            return TracedWord::kSynonyms;
        }
        if (!(unit.flags & Unit::kNumber)) return TracedWord::kSameWord;
        return unit.kind == Kind::number ? TracedWord::kSameNumber : TracedWord::kSameValue;
    }
    if (own.relation[x] == Relation::spelling) return TracedWord::kSpelling;
    if (unit.value != kAbsent && partner.value != kAbsent) return TracedWord::kVector;
    int32_t dot;
    simd::dot_matrix(&own.reading->vectors[x], 1, &other.reading->vectors[y], 1, weights.dimensions,
                     &dot);
    if (own.best[x] > dot / (weights.vector_length * weights.vector_length) + 1e-4f)
        return TracedWord::kSpelling;
    return unit.record == kAnyWord || partner.record == kAnyWord ? TracedWord::kWordParts
                                                                 : TracedWord::kVector;
}

bool marks_direction(Marker marker) { return marker == Marker::to || marker == Marker::from; }

// The name under which a detector's logit for word x is shown.
Conflict name_of(Conflict detector, const Matches& own, const Matches& other, size_t x) {
    const Word &word = own.reading->words[x], &partner = other.reading->words[own.partner_of(x)];
    if (detector == kNumber) {
        const Kind kind = own.reading->units[x].kind;
        if (own.relation[x] == Relation::other_unit) return kUnit;
        if (own.relation[x] == Relation::other_amount) return kNumber;
        return kind == Kind::date                           ? kDate
               : kind == Kind::code || kind == Kind::symbol ? kCode
                                                            : kNumber;
    }
    const bool turned = word.governor != partner.governor &&
                        (marks_direction(word.governor) || marks_direction(partner.governor));
    if (detector == kRole && (turned || marks_direction(word.marker))) return kDirection;
    return detector == kAntonym && marks_direction(word.marker) ? kDirection : detector;
}

// Adds a TracedWord for each word of two texts that `work` has just compared.
void trace_words(const Weights& weights, const Comparison& work, const SourceMap* const sources[2],
                 std::vector<TracedWord>& out) {
    constexpr float kNever = -100;
    for (uint32_t s : {0, 1}) {
        const Matches &own = work.sides[s], &other = work.sides[!s];
        for (size_t x = 0; x < own.size(); ++x) {
            const Unit& unit = own.reading->units[x];
            const SourceSpan span = sources[s]->span(unit.begin, unit.end);
            TracedWord word{s,
                            span.begin,
                            span.end,
                            static_cast<uint32_t>(own.partner_of(x)),
                            source_of(weights, own, other, x),
                            own.best[x],
                            own.reading->words[x].share,
                            {}};
            std::fill(std::begin(word.conflicts), std::end(word.conflicts), kNever);
            const int32_t* verdicts = own.verdict(x);
            for (size_t k = 0; verdicts && k < std::size(kDetectors); ++k) {
                const auto detector = static_cast<Conflict>(k);
                const Unit& partner = other.reading->units[own.partner_of(x)];
                const bool has_value = (unit.flags | partner.flags) & Unit::kNumber;
                if (weights.judges_relations && detector == kNumber && !has_value) continue;
                float& logit =
                    word.conflicts[weights.judges_relations ? name_of(detector, own, other, x) : k];
                logit = std::max(logit, verdicts[kPooled + k] * kVerdictScale);
            }
            out.push_back(word);
        }
    }
}

}  // namespace

std::vector<TracedWord> Inspector::trace(std::string_view left, std::string_view right) const {
    Plan::Scratch scratch = plan_.make_scratch();
    Document texts[2];
    const bool has_left = accept(plan_.analyse(left, texts[0], scratch), 0, Side::left);
    if (!accept(plan_.analyse(right, texts[1], scratch), 0, Side::right) || !has_left) return {};
    Comparison work;
    float row[kColumns];
    work.compare(reading_->weights, texts[0][reading_], texts[1][reading_], row);

    const SourceMap of_left(texts[0]), of_right(texts[1]), *sources[] = {&of_left, &of_right};
    std::vector<TracedWord> words;
    trace_words(reading_->weights, work, sources, words);
    return words;
}

}  // namespace fastsim::aligner
