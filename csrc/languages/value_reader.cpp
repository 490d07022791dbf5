#include "languages/value_reader.hpp"

#include <cmath>

#include "base/ascii.hpp"
#include "languages/grammar.hpp"
#include "values/cursor.hpp"

namespace fastsim::languages {
namespace {

constexpr size_t kMostGlossed = 8, kMostAddends = 8, kLongestGlossed = 48, kLongestSymbol = 2;
constexpr double kLargest = 1e15;
constexpr std::string_view kMonths[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};

bool is_month(std::string_view word) {
    return std::find(std::begin(kMonths), std::end(kMonths), word) != std::end(kMonths);
}

// With a capital, "May" and "March" are months.
void append_word(std::string& gloss, std::string_view word) {
    gloss += word;
    if (is_month(word)) gloss[gloss.size() - word.size()] -= 'a' - 'A';
}

// 100 for 300, and 10 for 320: what may be added to a numeral is less than this.
double last_place(double value) {
    double place = 1;
    while (place < kLargest && value >= 10 * place && std::fmod(value, 10 * place) == 0)
        place *= 10;
    return place;
}

bool is_magnitude(double value) { return value >= 10 && last_place(value) == value; }

}  // namespace

bool has_decimal_comma(std::string_view figure) {
    const size_t comma = figure.find(',');
    if (comma == figure.npos || figure.find_first_of(".,", comma + 1) != figure.npos) return false;
    const std::string_view rest = figure.substr(comma + 1);
    const auto places = std::find_if_not(rest.begin(), rest.end(), is_digit) - rest.begin();
    return places != 3 || figure.find('.') < comma || figure[0] == '0';
}

ValueReader::Scratch& ValueReader::scratch_of_thread() {
    static thread_local Scratch scratch;
    return scratch;
}

ValueReader::ValueReader(const Glossary& glossary, const EnglishWords& english, const Text& text,
                         Span<Piece> pieces, bool decimal_comma)
    : glossary_(glossary),
      english_(english),
      text_(text),
      pieces_(pieces),
      decimal_comma_(decimal_comma),
      scratch_(scratch_of_thread()) {}

std::string_view ValueReader::spelling(size_t piece) const {
    return piece < pieces_.size() ? pieces_[piece].spelling(text_) : std::string_view();
}

// The piece's translation, if it has a close one.
std::string_view ValueReader::english(size_t piece) const {
    const Entry* entry = piece < pieces_.size() ? pieces_[piece].entry : nullptr;
    if (!entry || entry->flags & Entry::kLoose) return {};
    return english_.word(*entry);
}

bool ValueReader::is_figure(size_t piece) const {
    return piece < pieces_.size() && is_digit(spelling(piece)[0]);
}

// Negative unless the piece is a numeral, or a few plain digits.
double ValueReader::numeral(size_t piece) const {
    if (piece >= pieces_.size()) return -1;
    if (pieces_[piece].entry) return glossary_.numeral(*pieces_[piece].entry);
    const std::string_view digits = spelling(piece);
    if (digits.size() > 9 || !std::all_of(digits.begin(), digits.end(), is_digit)) return -1;
    double value = 0;
    for (const char digit : digits) value = 10 * value + (digit - '0');
    return value;
}

values::Options ValueReader::options(size_t piece) const {
    // The figure may follow a sign or a currency.
    return {decimal_comma_ || has_decimal_comma(spelling(piece + !is_figure(piece)))};
}

bool ValueReader::read_gloss(size_t first, values::Value& out) const {
    return scratch_.text.assign(scratch_.gloss, {}, text_.tokenizer()) == TextStatus::ok &&
           values::read_value(scratch_.text, 0, out, options(first));
}

size_t ValueReader::read_as_written(size_t first, values::Value& out) const {
    const Piece& piece = pieces_[first];
    if (!piece.is_whole_token(text_) ||
        !values::read_value(text_, piece.token, out, options(first)))
        return first;
    size_t next = first + 1;
    while (next < pieces_.size() && pieces_[next].begin < out.end) ++next;
    return next;
}

size_t ValueReader::read(size_t first, values::Value& out) const {
    const Piece& piece = pieces_[first];
    const char* lower = text_.lower().data();
    if (const size_t next = read_signed(first, out); next != first) return next;
    if (!piece.entry) {
        const bool figure_follows =
            first + 1 < pieces_.size() && is_digit(lower[pieces_[first + 1].begin]);
        const bool is_sign = figure_follows && !text_.tokens()[piece.token].is_word();
        if (is_sign) return read_as_written(first, out);
        const bool is_code = !piece.is_whole_token(text_) &&
                             std::any_of(lower + piece.begin, lower + piece.end, is_digit);
        return is_digit(lower[piece.begin]) || is_code ? read_longest(first, out) : first;
    }
    // A word may be the start of "main.py" or "C#".
    const char after = lower[piece.end];
    if (after != ' ' && after != ',' && is_ascii_letter(lower[piece.begin])) {
        const size_t next = read_as_written(first, out);
        if (next > first + 1 && out.kind == values::Kind::code) return next;
    }
    const Entry& entry = *piece.entry;
    const bool starts_value =
        entry.flags & Entry::kNumeral || english_.traits(entry) & EnglishWords::kStartsValue;
    return starts_value ? read_longest(first, out) : first;
}

size_t ValueReader::read_longest(size_t first, values::Value& out) const {
    const Piece& piece = pieces_[first];
    const auto placed = [&](size_t next) {
        if (next != first) out.begin = piece.begin, out.end = pieces_[next - 1].end;
        return next;
    };
    if (const size_t next = read_east_asian_date(first, out); next != first) return placed(next);
    double number = 0;
    if (const size_t next = read_numerals(first, number); next != first) {
        scratch_.gloss = std::to_string(std::llround(number));
        return placed(read_translated(first, next, out));
    }

    values::Value written;
    const size_t written_next = piece.entry ? first : read_as_written(first, written);
    bool has_word = piece.entry || !piece.is_whole_token(text_);
    for (size_t k = first + 1; k < std::min(pieces_.size(), written_next + 3); ++k)
        has_word |= pieces_[k].entry != nullptr;
    size_t next = first;
    if (has_word && piece.end - piece.begin <= kLongestGlossed) {
        scratch_.gloss.clear();
        append_word(scratch_.gloss, piece.entry ? english(first) : spelling(first));
        next = read_translated(first, first + 1, out);
    }
    // The "m" of "5 m" is a unit, whatever it means as a word.
    const bool keeps_written =
        written_next == next && next != first &&
        (!pieces_[next - 1].entry || spelling(next - 1).size() <= kLongestSymbol);
    if (written_next <= next && !keeps_written) return placed(next);
    out = written;
    return written_next;
}

// The piece from `first` on that starts at `byte`, or `first` if that lies inside one.
size_t ValueReader::piece_at(size_t first, size_t byte) const {
    size_t next = first;
    while (next < pieces_.size() && pieces_[next].end <= byte) ++next;
    return next == pieces_.size() || pieces_[next].begin >= byte ? next : first;
}

size_t ValueReader::read_signed(size_t first, values::Value& out) const {
    const Piece& piece = pieces_[first];
    const std::string_view lower = text_.lower(), rest = lower.substr(piece.begin);
    const auto is_unspaced = [&](size_t at) {
        return at < lower.size() && static_cast<uint8_t>(lower[at]) >= 0xE0;
    };
    size_t figure = first;
    std::string_view sign = "-";
    if (piece.entry || text_.tokens()[piece.token].is_word()) {
        if (!is_unspaced(piece.begin)) return first;
        for (const std::string_view word : {"零下", "负", "負", "マイナス", "영하", "마이너스"}) {
            if (rest.substr(0, word.size()) == word)
                figure = piece_at(first, piece.begin + word.size());
        }
    } else if (is_figure(first + 1) && pieces_[first + 1].begin == piece.end) {
        sign = spelling(first);
        const std::string_view before = piece.begin < 3 ? "" : lower.substr(piece.begin - 3, 3);
        // After any other word a dash is a hyphen, as in "歼-20", or marks a range.
        const bool is_cued =
            sign == "-"
                ? values::among(before, {"为", "為", "是", "は", "が", "温", "额", "額", "อ"})
                : !before.empty() && is_unspaced(piece.begin - 3);
        const bool follows_space = piece.begin == 0 || lower[piece.begin - 1] == ' ';
        if (sign == "." || !(is_cued || (follows_space && is_unspaced(pieces_[first + 1].end))))
            return first;
        figure = first + 1;
    }
    if (figure == first || figure >= pieces_.size()) return first;
    double number = 0;
    const size_t after = read_numerals(figure, number);
    if (after == figure && (!is_figure(figure) || spelling(figure).size() > kLongestGlossed))
        return first;
    scratch_.gloss = sign;
    scratch_.gloss +=
        after == figure ? std::string(spelling(figure)) : std::to_string(std::llround(number));
    const size_t next = read_translated(first, std::max(after, figure + 1), out);
    if (next != first) out.begin = piece.begin, out.end = pieces_[next - 1].end;
    return next;
}

// The gloss holds the pieces before `next`. Adds a few more, and reads a value from its start.
size_t ValueReader::read_translated(size_t first, size_t next, values::Value& out) const {
    std::string& gloss = scratch_.gloss;
    if (gloss.empty()) return first;
    const size_t head = gloss.size();
    size_t ends[kMostGlossed], count = 0;
    for (size_t k = next; count < kMostGlossed && k < pieces_.size(); ++k) {
        const bool is_word = pieces_[k].entry;
        const std::string_view word = is_word ? english(k) : spelling(k);
        if (word.empty() || word.size() > kLongestGlossed) break;
        const bool is_per = is_word && numeral(k + 1) == 100 && pieces_[k + 1].entry &&
                            (word == "for" || word == "by");  // "pour cent"
        if (is_per && count + 1 < kMostGlossed) {
            gloss += " percent";
            ends[count++] = SIZE_MAX, ends[count++] = gloss.size();
            ++k;
            continue;
        }
        // "1. Juni", "1 de junio de 2025", "2 millions d'euros"
        if ((is_word && word == "of") || (word == "." && is_month(english(k + 1)))) {
            ends[count++] = SIZE_MAX;
            continue;
        }
        const bool touches =
            !is_word && !pieces_[k - 1].entry && pieces_[k - 1].end == pieces_[k].begin;
        if (!touches) gloss += ' ';
        if (is_word) {
            append_word(gloss, word);
        } else {
            gloss += text_.normal().substr(pieces_[k].begin, word.size());
        }
        ends[count++] = gloss.size();
    }
    if (!read_gloss(first, out) || out.end < head) return first;
    while (count > 0 && ends[count - 1] > out.end) --count;
    // Only a piece that is written so may be read as a code, whose letters are looked at again.
    const bool is_translated = pieces_[first].entry || (count && pieces_[next + count - 1].entry);
    return out.kind == values::Kind::code && is_translated ? first : next + count;
}

// Numerals, alone or as in "dos mil treinta y cinco", "1,5 Millionen" and "3万5000".
size_t ValueReader::read_numerals(size_t first, double& value) const {
    const size_t begin = pieces_[first].begin;
    if (const size_t size = read_han_digits(text_.lower().substr(begin), value))
        return piece_at(first, begin + size);
    double addends[kMostAddends] = {numeral(first)};
    size_t count = 1, next = first + 1;
    if (!pieces_[first].entry) {
        const bool is_scaled = is_figure(first) && next < pieces_.size() && pieces_[next].entry &&
                               numeral(next) >= 100 && is_magnitude(numeral(next));
        if (!is_scaled || spelling(first).size() > kLongestGlossed) return first;
        values::Value figure;
        scratch_.gloss = spelling(first);
        if (!read_gloss(first, figure) || figure.kind != values::Kind::number) return first;
        addends[0] = figure.amount;
    }
    if (addends[0] < 0) return first;
    while (count < kMostAddends) {
        const double last = addends[count - 1];
        const bool is_linked = spelling(next) == "-" || (english(next) == "and" && last < 1000);
        const size_t at = next + is_linked;
        const bool is_one = is_linked && last >= 20 && last < 100 && english(at) == "a";
        const double number = is_one ? 1 : numeral(at);  // "vingt et un"
        if (number <= 0 || (!pieces_[at].entry && pieces_[at - 1].end != pieces_[at].begin)) break;
        if (pieces_[at].entry && is_magnitude(number) && last < number && last > 0 &&
            (number > 10 || last > 1) && english(next) != "and") {
            double factor = 0;
            while (count > 0 && addends[count - 1] < number) factor += addends[--count];
            addends[count++] = factor * number;
        } else if (number < last_place(last) || (number < 20 && (last == 60 || last == 80))) {
            addends[count++] = number;  // French has "soixante-dix"
        } else {
            break;
        }
        next = at + 1;
    }
    value = 0;
    while (count > 0) value += addends[--count];
    return value < kLargest ? next : first;
}

// "2025年6月1日", or a part of it.
size_t ValueReader::read_east_asian_date(size_t first, values::Value& out) const {
    size_t next = first;
    const auto part = [&](std::string_view name, std::string_view other_name, double least,
                          double most) {
        const std::string_view mark = spelling(next + 1);
        if (!is_figure(next) || (mark != name && mark != other_name)) return 0;
        const double number = numeral(next);
        if (number < least || number > most) return 0;
        next += 2;
        return static_cast<int>(number);
    };
    const int year = part("年", "년", 1000, 2999), month = part("月", "월", 1, 12);
    if (next == first) return first;
    int day = month ? part("日", "일", 1, 31) : 0;
    if (month && !day) day = part("号", "號", 1, 31);
    std::string& gloss = scratch_.gloss;
    gloss = day ? std::to_string(day) + " " : "";
    if (month) append_word(gloss, kMonths[month - 1]);
    if (year) gloss += " " + std::to_string(year);
    return read_gloss(first, out) ? next : first;
}

}  // namespace fastsim::languages
