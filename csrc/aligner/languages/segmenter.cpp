#include "aligner/languages/segmenter.hpp"

#include "aligner/languages/grammar.hpp"
#include "base/ascii.hpp"

namespace fastsim::aligner {
namespace {

// French "ne ... pas" and Russian "никогда не" say "not" once. This is how far apart they stand.
constexpr size_t kNegationReach = 4;

bool is_whole_token(const Text& text, const Piece& piece) {
    const Token& token = text.tokens()[piece.token];
    return piece.begin == token.begin && piece.end == token.end();
}

std::string_view spelling_of(const Text& text, const Piece& piece) {
    return text.lower().substr(piece.begin, piece.end - piece.begin);
}

bool has_any_decimal_comma(const Text& text) {
    return std::any_of(text.tokens().begin(), text.tokens().end(), [&](const Token& token) {
        return token.is_number() && has_decimal_comma(text.lower(token));
    });
}

// The judge knows "not" only before what it denies. The two then share a place in the text.
void put_before_its_word(Unit& negation) {
    Unit& word = (&negation)[-1];
    if (word.flags & Unit::kNumber || word.kind != negation.kind) return;
    negation.begin = word.begin, word.end = negation.end;
    negation.flags |= Unit::kRespelt;
    std::swap(word, negation);
}

}  // namespace

MultilingualSegmenter::MultilingualSegmenter(Plan& plan)
    : weights_(plan.resource<Weights>()),
      identifier_(plan.resource<Identifier>()),
      glossary_(plan.resource<Glossary>()),
      traits_(weights_.size()) {
    const int32_t not_record = weights_.words.find("not");
    check(weights_.dimensions == Offset::kDimensions && not_record != Vocabulary::kUnknown,
          "the 'multilingual' resource does not fit this aligner");
    not_record_ = static_cast<uint32_t>(not_record);
    const auto mark = [&](std::string_view word, Trait trait) {
        if (const int32_t record = weights_.words.find(word); record >= 0) traits_[record] |= trait;
    };
    for (const std::string_view word : values::trigger_words()) {
        if (word.size() > 2) mark(word, kStartsValue);
    }
    for (const char* word : {"not", "no", "never", "nothing", "nobody", "none"})
        mark(word, kNegation);
    for (const char* word : {",", ".", ";", ":", "?", "!", "and", "but", "or", "that", "if"})
        mark(word, kEndsClause);
}

bool MultilingualSegmenter::has(uint64_t hash) const {
    return weights_.words.find(hash) != Vocabulary::kUnknown ||
           weights_.lexicon.rare_lemma(hash) != kAbsent;
}

void MultilingualSegmenter::prefetch(const Text& text) const {
    identifier_.prefetch(text);
    for (const Token& token : text.tokens()) glossary_.prefetch(token.hash);
    if (text.is_ascii()) weights_.segmenter.prefetch(text);
}

void MultilingualSegmenter::segment(const Text& text, Units& out) const {
    const Language language = identifier_.identify(text);
    if (language == kEnglish && text.is_ascii() && !has_any_decimal_comma(text))
        return weights_.segmenter.segment(text, out);

    static thread_local std::vector<Piece> kept;
    std::vector<Piece>& pieces = kept;
    pieces.clear();
    Splitter(glossary_, identifier_, *this, text, language, pieces).split();
    const bool is_foreign =
        (language != kEnglish && language != kUndecided) || has_any_decimal_comma(text) ||
        std::any_of(pieces.begin(), pieces.end(), [](const Piece& piece) { return piece.entry; });
    if (is_foreign) add_pieces(text, pieces, language, out);
    if (out.size() == 0) weights_.segmenter.segment(text, out);
}

void MultilingualSegmenter::add_pieces(const Text& text, Span<Piece> pieces, Language language,
                                       Units& out) const {
    static thread_local ValueReader::Scratch scratch;
    const bool decimal_comma = identifier_.has_habit(language, Identifier::kDecimalComma);
    const ValueReader reader(glossary_, weights_, text, pieces, decimal_comma, scratch);
    for (size_t i = 0; i < pieces.size();) {
        values::Value value;
        if (const size_t next = read_value(reader, text, pieces, i, value); next != i) {
            weights_.segmenter.add_value(text, value, out);
            i = next;
        } else if (pieces[i].entry) {
            if (!add_particle(text, pieces[i], language, out))
                add_entry(text, pieces[i], language, out);
            ++i;
        } else {
            if (pieces[i].is_denied) add_negation(text, pieces[i], false, language, out);
            i = add_verbatim(text, pieces, i, out);
        }
    }
    // In German every noun has a capital.
    if (!identifier_.has_habit(language, Identifier::kCapitalNouns)) drop_names_if_common(out);
}

size_t MultilingualSegmenter::read_value(const ValueReader& reader, const Text& text,
                                         Span<Piece> pieces, size_t first,
                                         values::Value& value) const {
    const Piece& piece = pieces[first];
    const char* lower = text.lower().data();
    if (const size_t next = reader.read_signed(first, value); next != first) return next;
    if (!piece.entry) {
        const bool figure_follows =
            first + 1 < pieces.size() && is_digit(lower[pieces[first + 1].begin]);
        const bool is_sign = figure_follows && !text.tokens()[piece.token].is_word();
        if (is_sign) return reader.read_as_written(first, value);
        const bool is_code = !is_whole_token(text, piece) &&
                             std::any_of(lower + piece.begin, lower + piece.end, is_digit);
        return is_digit(lower[piece.begin]) || is_code ? reader.read(first, value) : first;
    }
    // A word may be the start of "main.py" or "C#".
    const char after = lower[piece.end];
    if (after != ' ' && after != ',' && is_ascii_letter(lower[piece.begin])) {
        const size_t next = reader.read_as_written(first, value);
        if (next > first + 1 && value.kind == values::Kind::code) return next;
    }
    const Entry& entry = *piece.entry;
    const bool starts_value =
        entry.flags & Entry::kNumeral ||
        (entry.record < traits_.size() && traits_[entry.record] & kStartsValue);
    return starts_value ? reader.read(first, value) : first;
}

bool MultilingualSegmenter::is_negated_already(const Text& text, const Piece& piece,
                                               Language language, const Units& units) const {
    for (size_t back = 1; back <= std::min(kNegationReach, units.size()); ++back) {
        const Unit& unit = units[units.size() - back];
        const uint8_t traits = traits_[unit.record];
        if (traits & kEndsClause) return false;
        if (!(traits & kNegation)) continue;
        if (unit.record != not_record_ && back == 1) return true;
        const std::string_view earlier = text.lower().substr(unit.begin, unit.end - unit.begin);
        return is_either_or(text.lower(), piece.begin) ||
               !is_second_negation(earlier, spelling_of(text, piece), language);
    }
    return false;
}

// `is_alone` if the piece means nothing else.
void MultilingualSegmenter::add_negation(const Text& text, const Piece& piece, bool is_alone,
                                         Language language, Units& out) const {
    if (is_negated_already(text, piece, language, out)) return;
    const auto flags = static_cast<uint16_t>(is_alone ? 0 : Unit::kRespelt);
    out.add({hash_word("not"), not_record_, piece.begin, piece.end, flags});
    out.add_part(weights_.vector(not_record_), 1);
    out.offset_last({nullptr, nullptr, 0, Offset::kWholeWeight, language}, kAbsent);
    const bool is_ending = is_alone && identifier_.has_habit(language, Identifier::kNegationLast);
    if (is_ending && out.size() > 1) put_before_its_word(out.back());
}

// The "ein" of "Schalte das Licht ein." is no article.
bool MultilingualSegmenter::add_particle(const Text& text, const Piece& piece, Language language,
                                         Units& out) const {
    if (language != kGerman) return false;
    const bool ends_clause =
        piece.end == text.lower().size() || is_one_of(text.lower()[piece.end], ".,;!?");
    const std::string_view meaning =
        ends_clause
            ? meaning_of_particle(spelling_of(text, piece), text.lower().substr(0, piece.begin))
            : "";
    const int32_t record = meaning.empty() ? Vocabulary::kUnknown : weights_.words.find(meaning);
    if (record == Vocabulary::kUnknown) return false;
    out.add({piece.identity, static_cast<uint32_t>(record), piece.begin, piece.end});
    out.add_part(weights_.vector(record), 1);
    out.offset_last({nullptr, nullptr, 0, Offset::kWholeWeight, language}, kAbsent);
    return true;
}

void MultilingualSegmenter::add_entry(const Text& text, const Piece& piece, Language language,
                                      Units& out) const {
    const Entry& entry = *piece.entry;
    const uint32_t record = entry.record < weights_.size() ? entry.record : uint32_t{kAnyWord};
    const bool is_listed =
        is_negative_word(piece.identity) && !is_question_tag(text.lower().substr(piece.begin));
    const bool is_not = record == not_record_ || (is_listed && traits_[record] & kNegation) ||
                        (language == kFrench && spelling_of(text, piece) == "ne");
    const bool holds_not = entry.flags & Entry::kNegated || piece.is_denied || is_listed;
    if (is_not || holds_not) add_negation(text, piece, is_not, language, out);
    if (is_not) return;
    const auto flags = static_cast<uint16_t>(entry.flags & Entry::kName ? Unit::kName : 0);
    out.add({piece.identity, record, piece.begin, piece.end, flags});
    out.add_part(weights_.vector(record), 1);
    const uint8_t* finer = glossary_.finer_signs(entry);
    prefetch_line(finer);
    out.offset_last({entry.signs, finer, entry.step, std::max<uint8_t>(entry.weight, 1), language},
                    entry.flags & Entry::kLoose ? uint32_t{kAnyWord} : kAbsent);
}

// Marks, names and unknown words are read as they would be in English.
size_t MultilingualSegmenter::add_verbatim(const Text& text, Span<Piece> pieces, size_t first,
                                           Units& out) const {
    const Piece& piece = pieces[first];
    size_t next = first + 1;
    if (!is_whole_token(text, piece)) {
        weights_.segmenter.add_fragment(text, piece.begin, piece.end, piece.identity, out);
        return next;
    }
    const bool joins_entry =
        (first > 0 && pieces[first - 1].entry) || (next < pieces.size() && pieces[next].entry);
    if (joins_entry && text.lower()[piece.begin] == '-' &&
        !is_digit(text.lower().data()[piece.end]))
        return next;
    const size_t next_token = weights_.segmenter.add_token(text, piece.token, out);
    while (next < pieces.size() && pieces[next].token < next_token) ++next;
    return next;
}

}  // namespace fastsim::aligner
