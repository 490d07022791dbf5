#include "languages/word_reader.hpp"

#include "base/ascii.hpp"
#include "languages/grammar.hpp"

namespace fastsim::languages {

void WordReader::read() {
    for (size_t i = 0; i < pieces_.size();) {
        values::Value value;
        if (const size_t next = values_.read(i, value); next != i) {
            add_value(value);
            i = next;
        } else if (pieces_[i].entry) {
            if (!read_particle(pieces_[i])) read_word(pieces_[i]);
            ++i;
        } else {
            if (pieces_[i].is_denied) read_negation(pieces_[i], false);
            i = read_verbatim(i);
        }
    }
}

void WordReader::read_word(const Piece& piece) {
    const uint8_t traits = english_.traits(*piece.entry);
    const bool is_listed =
        is_negative_word(piece.identity) && !is_question_tag(text_.lower().substr(piece.begin));
    const bool is_not = traits & EnglishWords::kNot ||
                        (is_listed && traits & EnglishWords::kNegation) ||
                        (language_ == kFrench && piece.spelling(text_) == "ne");
    const bool holds_not = piece.entry->flags & Entry::kNegated || piece.is_denied || is_listed;
    if (is_not || holds_not) read_negation(piece, is_not);
    if (!is_not) add_entry(piece);
}

// The "ein" of "Schalte das Licht ein." is no article.
bool WordReader::read_particle(const Piece& piece) {
    const std::string_view lower = text_.lower();
    if (language_ != kGerman || (piece.end < lower.size() && !is_one_of(lower[piece.end], ".,;!?")))
        return false;
    const std::string_view meaning =
        meaning_of_particle(piece.spelling(text_), lower.substr(0, piece.begin));
    return !meaning.empty() && add_english(piece, meaning);
}

void WordReader::read_negation(const Piece& piece, bool is_alone) {
    if (is_negated_already(piece)) return;
    const bool is_last = identifier_.has_habit(language_, Identifier::kNegationLast);
    add_not(piece, is_alone, is_alone && is_last);
}

bool WordReader::is_negated_already(const Piece& piece) const {
    // French "ne ... pas" and Russian "никогда не" say "not" once. This is how far apart they
    // stand.
    constexpr size_t kReach = 4;
    for (size_t back = 1, size = count(); back <= std::min(kReach, size); ++back) {
        const Said earlier = said(size - back);
        if (earlier.traits & EnglishWords::kEndsClause) return false;
        if (!(earlier.traits & EnglishWords::kNegation)) continue;
        if (!(earlier.traits & EnglishWords::kNot) && back == 1) return true;
        const std::string_view word =
            text_.lower().substr(earlier.begin, earlier.end - earlier.begin);
        return is_either_or(text_.lower(), piece.begin) ||
               !is_second_negation(word, piece.spelling(text_), language_);
    }
    return false;
}

size_t WordReader::read_verbatim(size_t first) {
    const Piece& piece = pieces_[first];
    size_t next = first + 1;
    if (!piece.is_whole_token(text_)) {
        add_fragment(piece);
        return next;
    }
    const bool joins_entry =
        (first > 0 && pieces_[first - 1].entry) || (next < pieces_.size() && pieces_[next].entry);
    const char* lower = text_.lower().data();
    if (joins_entry && lower[piece.begin] == '-' && !is_digit(lower[piece.end])) return next;
    const size_t next_token = add_token(piece.token);
    while (next < pieces_.size() && pieces_[next].token < next_token) ++next;
    return next;
}

}  // namespace fastsim::languages
