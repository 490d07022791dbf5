// Tells marks that carry meaning, which become terms, from punctuation and layout, which don't.
#include <algorithm>

#include "base/ascii.hpp"
#include "same/reader.hpp"
#include "text/markup.hpp"

namespace fastsim::same {
namespace {

// In bytes.
constexpr size_t kLongestEmphasis = 400, kLongestQuotedLiteral = 32, kLongestCodeSpan = 200,
                 kLongestAttributes = 200;
// In tokens. In a shorter text, "# Title" is as likely a line that was commented out.
constexpr size_t kShortestWithHeadings = 50;

constexpr std::string_view kLayoutTags[] = {
    "p",  "b",     "i",     "u",     "em",   "strong", "div",        "span", "ul",  "ol",
    "li", "h1",    "h2",    "h3",    "h4",   "br",     "h5",         "h6",   "td",  "th",
    "tr", "table", "tbody", "thead", "font", "small",  "blockquote", "html", "body"};
constexpr std::string_view kStops[] = {"。", "．", "！", "…", "।", "۔"};
constexpr std::string_view kQuestionMarks[] = {"?", "？", "؟"};
constexpr std::string_view kPauses[] = {",", ";", ":", "，", "、", "；", "：", "،", "—", "–"};
constexpr std::string_view kOrnaments[] = {"«", "»", "„", "「", "」", "¿", "¡", "•",
                                           "·", "◦", "▪", "™",  "®",  "©", "‐"};

template <size_t N>
bool among(std::string_view mark, const std::string_view (&marks)[N]) {
    return std::find(marks, marks + N, mark) != marks + N;
}

// The tag that starts at the token `at`, or nothing. Names such as <first-name> are tags too.
std::string_view tag_at(const Text& text, size_t at) {
    const std::string_view rest = text.normal().substr(text.tokens()[at].begin);
    const size_t size = rest.substr(0, 2 * kLongestAttributes).find('>');
    if (size == rest.npos) return {};
    const auto in_name = [](char c) { return is_word_byte(c) || is_one_of(c, "-:_/"); };
    const bool is_name = (is_ascii_letter(rest[1]) || rest[1] == '/') &&
                         rest.substr(0, size).find("//") == rest.npos &&
                         std::all_of(rest.begin() + 1, rest.begin() + size, in_name);
    return rest.substr(0, is_name || read_markup(text, at).role != Markup::kNone ? size + 1 : 0);
}

uint64_t key_of_tag(std::string_view tag) {
    std::string bare;
    std::copy_if(tag.begin(), tag.end(), std::back_inserter(bare),
                 [](char c) { return !is_one_of(c, " \"'"); });
    return hash_word(bare);
}

}  // namespace

uint32_t Reader::end_of_repeats() const {
    uint32_t end = begin();
    while (byte(end) == normal_[begin()]) ++end;
    return end;
}

void Reader::add_mark(uint32_t end, Term::Kind kind) {
    add({hash_word(normal_.substr(begin(), end - begin())), begin(), end, kind});
}

// In Python and YAML, only the indent says where a block ends.
void Reader::read_indent() {
    const uint32_t column = out_.columns[at_], earlier = out_.columns[line_start_];
    if (at_ > 0 && column > earlier && text_.normal(tokens_[at_ - 1]) == ":" &&
        is_lower(normal_[tokens_[line_start_].begin])) {
        open_blocks_.push_back(earlier);
    }
    for (; !open_blocks_.empty() && column <= open_blocks_.back(); open_blocks_.pop_back())
        out_.all.push_back({hash_word("\n"), begin(), token().end(), Term::Kind::end_of_block});
    line_start_ = at_;
}

// Bullets, headings and quoted mail are layout. A comment mark switches its line off.
bool Reader::read_line_start() {
    const char mark = normal_[begin()];
    if (!is_one_of(mark, "-*>#;%/'")) return false;
    const uint32_t end = end_of_repeats(), count = end - begin();
    const bool is_spaced = byte(end) == ' ' && end < normal_.size();
    const bool is_before_lone_number = is_digit(byte(end + 1)) && tokens_.size() <= 3;
    // A heading starts as a sentence does, and a line of settings doesn't.
    const std::string_view word = normal_.substr(std::min<size_t>(end + 1, normal_.size()), 32);
    const std::string_view first_word = word.substr(0, word.find(' '));
    const bool is_setting =
        !word.empty() &&
        ((is_lower(word[0]) && tokens_.size() < kShortestWithHeadings) ||
         first_word.find_first_of("=_") != word.npos || has_mixed_case(first_word));
    const bool is_layout = mark == '#' ? (count > 1 && !is_setting) ||
                                             (count == 1 && tokens_.size() >= kShortestWithHeadings)
                           : mark == '>' ? !is_digit(byte(end + 1))
                                         : is_one_of(mark, "-*") && count == 1;
    const bool is_heading = mark == '#' && count == 1;
    if (is_spaced && is_layout && !is_before_lone_number &&
        (!is_heading || (at_ == 0 && is_upper(byte(end + 1)) &&
                         text_.raw().compare(std::min(text_.raw().find('\n'), text_.raw().size()),
                                             2, "\n\n") == 0))) {
        skip_to(end);
    } else if (mark == '-' && count == 1 && is_before_lone_number) {
        add_mark(end, Term::Kind::sign);
    } else if (mark == '#' ? !is_digit(byte(end))
                           : is_one_of(mark, ";%") || (mark == '\'' && is_spaced && count == 1) ||
                                 (count == 2 && (mark == '/' || (mark == '-' && is_spaced)))) {
        add_mark(end, Term::Kind::comment);
        next_flags_ |= Term::kInitial;
    } else {
        return false;
    }
    return true;
}

// "-----", or the fence of a block of code.
bool Reader::read_rule() {
    const char mark = normal_[begin()];
    if (!is_one_of(mark, "-=*_~`") || before() == mark) return false;
    const uint32_t end = end_of_repeats();
    const bool stands_alone = out_.columns[at_] || is_table_row_ || mark == '`';
    if (end - begin() < (stands_alone ? 3u : 4u) || (mark != '`' && is_word_byte(byte(end))))
        return false;
    skip_to(end);
    return true;
}

// A tag that only formats is skipped. Any other, or one that is never closed, is one literal mark,
// since the network reads no tags.
bool Reader::read_tag() {
    if (normal_[begin()] != '<') return false;
    const auto read_literal = [&] {
        const std::string_view whole = tag_at(text_, at_);
        if (whole.empty()) return false;
        add({key_of_tag(whole), begin(), static_cast<uint32_t>(begin() + whole.size()),
             Term::Kind::mark, Term::kLiteral});
        return true;
    };
    const std::string_view lower = text_.lower();
    const size_t name = at_ + 1 + (after() == '/');
    if (name + 1 >= tokens_.size()) return false;
    const auto* tag =
        std::find(std::begin(kLayoutTags), std::end(kLayoutTags), text_.lower(tokens_[name]));
    if (tag == std::end(kLayoutTags)) return read_literal();
    const uint32_t name_end = tokens_[name].end();
    const size_t size = lower.substr(name_end, kLongestAttributes).find('>');
    if (size == lower.npos) return false;
    const std::string_view attributes = normal_.substr(name_end, size);
    const bool has_attributes = attributes.find_first_not_of(" /") != attributes.npos;
    if (has_attributes && attributes.find('=') == attributes.npos) return read_literal();
    const uint32_t end = static_cast<uint32_t>(name_end + size + 1);
    const uint32_t bit = 1u << (tag - kLayoutTags);
    if (!(tags_checked_ & bit)) {
        const std::string ending = std::string(*tag) + '>';
        tags_checked_ |= bit;
        if (lower.find('<' + std::string(*tag)) != lower.npos &&
            lower.find("</" + ending) != lower.npos)
            tags_closed_ |= bit;
    }
    const bool is_break = *tag == "br" && (before() != ' ' || byte(end) != ' ' ||
                                           tokens_.size() >= kShortestWithHeadings);
    if (!(tags_closed_ & bit) && !is_break) return read_literal();
    // An empty element, or a tag that stands as a word does, may be what the text is about.
    const bool is_empty = lower.compare(end, tag->size() + 3, "</" + std::string(*tag) + '>') == 0;
    const bool is_in_prose =
        !out_.columns[at_] && before() == ' ' && is_word_byte(byte(size_t{begin()} - 2)) &&
        (byte(end) == ' ' ? is_word_byte(byte(end + 1)) : is_one_of(byte(end), ".,?"));
    if (!is_break && (is_empty || is_in_prose || (end <= literal_end_ && is_literal_code_))) {
        out_.all.push_back(
            {hash_word(*tag), begin(), end, Term::Kind::mark, Term::kMinor | Term::kOptional});
    }
    if (tag->size() > 1 || *tag == "p") next_flags_ |= Term::kInitial;
    // They count only against another tag's.
    if (has_attributes) {
        out_.all.push_back({hash_word(attributes), begin(), end, Term::Kind::mark,
                            Term::kMinor | Term::kOptional});
    }
    skip_to(end);
    return true;
}

// "*so*", "**so**" and "_so_", but not "*.txt", "*pointer" or "__init__".
bool Reader::read_emphasis() {
    const char mark = normal_[begin()];
    if (mark != '*' && mark != '_') return false;
    const bool closes = begin() == emphasis_ends_[0] || begin() == emphasis_ends_[1];
    if (before() == mark && !closes) return false;
    const uint32_t end = end_of_repeats();
    if (!closes || begin() == 0) {
        const std::string_view opener = normal_.substr(begin(), end - begin());
        const bool opens = !is_word_byte(before()) &&
                           (opener != "__" || (is_upper(byte(end)) && is_lower(byte(end + 1)))) &&
                           (is_word_byte(byte(end)) || is_one_of(byte(end), "$\"["));
        const size_t size = opens ? normal_.substr(end, kLongestEmphasis).find(opener) : 0;
        if (size == 0 || size == normal_.npos || is_one_of(byte(end + size - 1), " (") ||
            is_word_byte(byte(end + size + opener.size()))) {
            return false;
        }
        emphasis_ends_[1] = emphasis_ends_[0];
        emphasis_ends_[0] = static_cast<uint32_t>(end + size);
    }
    skip_to(end);
    return true;
}

bool Reader::is_between_operands() const {
    if (out_.all.empty() || at_ + 1 == tokens_.size() || next_flags_) return false;
    const Term& left = out_.all.back();
    const Token& right = tokens_[at_ + 1];
    const bool is_left = left.kind == Term::Kind::value || left.is(Term::kLiteral) ||
                         normal_[left.begin] == ')' || left.end - left.begin == 1;
    const bool is_right = right.is_number() || normal_[right.begin] == '(' ||
                          (right.size == 1 && right.is_word()) || byte(right.end()) == '_';
    return is_left && (is_right || (left.is(Term::kCased) && before() == ' '));
}

// Brackets are code if they touch a name or follow an operator, and so is all that they hold.
void Reader::read_bracket(char bracket) {
    bool is_code = open_brackets_ & 1;
    if (bracket == ')' || bracket == ']') {
        open_brackets_ >>= 1;
    } else {
        const bool follows_mark =
            !out_.all.empty() && !next_flags_ && out_.all.back().kind == Term::Kind::mark;
        const bool is_list =
            bracket == '[' && (is_one_of(after(), "[\"'") ||
                               (at_ + 2 < tokens_.size() && tokens_[at_ + 1].is_number() &&
                                normal_[tokens_[at_ + 2].begin] == ','));
        is_code |= is_list || is_in_code_line() || follows_mark ||
                   (is_word_byte(before()) && !(before() & 0x80) && !starts_with("(s)"));
        open_brackets_ = open_brackets_ << 1 | is_code;
    }
    if (is_code) return add_mark(token().end());
    ++at_;
}

// A few words in quotes are to be taken letter by letter.
void Reader::read_quote(char quote) {
    const uint32_t inside = token().end();
    if (!is_word_byte(before()) && after() != ' ' &&
        (literal_end_ == 0 || begin() > literal_end_)) {
        const size_t longest = quote == '`' ? kLongestCodeSpan : kLongestQuotedLiteral;
        const size_t size = normal_.substr(inside, longest).find(quote);
        if (size != normal_.npos && !is_word_byte(byte(inside + size + 1))) {
            literal_end_ = static_cast<uint32_t>(inside + size);
            const bool is_string = !out_.all.empty() && out_.all.back().kind == Term::Kind::mark &&
                                   is_one_of(normal_[out_.all.back().begin], "=([,");
            is_literal_code_ = quote == '`' || is_string;
            if (is_string && quote != '`')
                out_.all.push_back({hash_word("'"), begin(), inside, Term::Kind::mark});
        }
        if (size == normal_.npos) next_flags_ |= Term::kInitial;
    }
    ++at_;
}

// Punctuation as only code writes it: "std::map", "user.name", "a ? b : c".
bool Reader::is_code_mark(char mark) const {
    if (mark == ':' && (before() == ':' || after() == ':')) return true;
    if (mark == ':' || mark == '?') return before() == ' ' && is_between_operands();
    return mark == '.' && is_lower(before()) && is_lower(after()) && !out_.all.empty() &&
           out_.all.back().is_word() && !out_.all.back().has(Entry::kFunction) &&
           at_ + 1 < tokens_.size() &&
           !(lexicon_.look_up(tokens_[at_ + 1].hash).traits & Entry::kFunction);
}

void Reader::read_mark() {
    const std::string_view mark = text_.normal(token());
    const uint32_t end = token().end();
    const char c = mark.size() == 1 ? mark[0] : '\0';
    if (c && is_one_of(c, "()[]")) return read_bracket(c);
    // In a shell, the kind of quote says whether "$x" is filled in.
    const bool is_shell_quote = c == '\'' && is_in_code_line() && after() == '$';
    if (is_shell_quote) return add_mark(end);
    if (c && is_one_of(c, "\"'`")) return read_quote(c);
    if (c && (open_brackets_ & 1 || (end <= literal_end_ && is_literal_code_)))
        return add_mark(end);
    if (starts_with("<!--")) return add_mark(begin() + 4, Term::Kind::comment);
    if (starts_with("/*") || starts_with("//")) return add_mark(begin() + 2, Term::Kind::comment);
    if (c == '#' && (is_digit(after()) || (after() == ' ' && is_digit(byte(end + 1))))) {
        add_function_word(end);
        out_.all.back().flags |= Term::kOptional;
        return;
    }
    if (c == '#' && after() == ' ') return add_mark(end, Term::Kind::comment);
    const bool ends_query = c == ';' && !code_line_.is_cased;
    if (c && ((is_in_code_line() && !ends_query) || is_code_mark(c))) return add_mark(end);
    // A grade, or a blood group.
    if (c == '-' && is_upper(before()) && !is_word_byte(after()) && tokens_[at_ - 1].size <= 2 &&
        after() != '-' && after() != '>') {
        return add_mark(end, Term::Kind::sign);
    }
    // Ledgers put the minus last.
    if (c == '-' && is_digit(before()) && (at_ + 1 == tokens_.size() || out_.columns[at_ + 1]))
        return add_mark(end, Term::Kind::sign);
    if (c == '/' && is_word_byte(before()) == is_word_byte(after()) && !is_between_operands())
        return add_function_word(end);

    const bool leads =
        !is_word_byte(before()) && before() != c && (is_word_byte(after()) || after() == '(');
    const bool is_operator = (c == '!' && (leads || is_digit(before()))) ||  // not, or factorial
                             (c == '.' && (leads || (before() == ' ' && after() == '*'))) ||
                             (c == '-' && (is_between_operands() || (leads && before() == ' ')));
    if (is_operator) return add_mark(end);

    const bool asks = among(mark, kQuestionMarks);
    if (asks || c == '.' || c == '!' || among(mark, kStops)) {
        // The stop of "Mr." or "J." ends no sentence.
        const bool shortens = c == '.' && !out_.all.empty() && out_.all.back().is(Term::kCapital) &&
                              out_.all.back().end - out_.all.back().begin <= 3;
        if (!out_.all.empty()) out_.all.back().flags |= asks ? Term::kAsked : Term::kStated;
        if (!shortens && !is_lower(after())) next_flags_ |= Term::kInitial | Term::kSentence;
    } else if (among(mark, kPauses) || (c == '-' && after() == ' ' && before() == ' ') ||
               (c == '|' && is_table_row_)) {
        if (c == ',') next_flags_ |= Term::kAfterComma;
        next_flags_ |= Term::kClause | (c == ',' || c == ';' ? 0 : Term::kInitial);
    } else if (c != '-' && !among(mark, kOrnaments)) {
        add_mark(end);
        if (mark[0] == '\xF0') out_.all.back().flags |= Term::kMinor;  // an emoji
        return;
    }
    ++at_;
}

}  // namespace fastsim::same
