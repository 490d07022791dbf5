#include "same/terms.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "same/reader.hpp"
#include "text/folding.hpp"
#include "text/utf8.hpp"

namespace fastsim::same {
namespace {

using ValueKind = values::Kind;

constexpr size_t kLongestWord = 64;  // in bytes

void find_columns(const Text& text, std::vector<uint32_t>& columns) {
    columns.assign(text.tokens().size(), 0);
    columns[0] = 1;
    const std::string_view raw = text.raw();
    if (raw.find('\n') == raw.npos) return;
    const SourceMap map(text);
    uint32_t character = 0, line_start = 0;
    for (size_t i = 0, byte = 0; i < columns.size(); ++i) {
        const Token& token = text.tokens()[i];
        bool is_first = i == 0;
        for (const uint32_t start = map.span(token.begin, token.end()).begin; character < start;) {
            ++character;
            if (utf8::next(raw, byte) == U'\n') is_first = true, line_start = character;
        }
        if (is_first) columns[i] = 1 + character - line_start;
    }
}

bool remove_prefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.substr(0, prefix.size()) == prefix;
    if (found) text.remove_prefix(prefix.size());
    return found;
}

// Whether `word` ends in "é" and is not the English word `bare`: "exposé" and "lamé", but not
// "café". A word of English's own is a verb or takes endings, and a loan keeps one accent at most.
bool is_other_than_bare(const Lexicon& lexicon, std::string_view word, std::string_view bare) {
    if (word.size() < 4 || bare.size() < 3) return false;
    if (word.back() == 's') word.remove_suffix(1), bare.remove_suffix(1);
    if (word.substr(word.size() - 2) != "é") return false;
    const auto traits = [&](std::string_view stem, const char* ending) {
        return lexicon.look_up(hash_word(std::string(stem) + ending)).traits;
    };
    const uint16_t own = traits(bare, "");
    const uint16_t derived = traits(bare, "ly") | traits(bare.substr(0, bare.size() - 1), "ing");
    return own & Entry::kCommon &&
           (own & Entry::kVerb || derived & Entry::kOrdinary || word.size() > bare.size() + 1);
}

}  // namespace

bool has_mixed_case(std::string_view word) {
    if (word.size() > 2 && word.back() == 's') word.remove_suffix(1);
    return std::any_of(word.begin() + 1, word.end(), is_upper) &&
           std::any_of(word.begin(), word.end(), is_lower);
}

void Terms::read(const Lexicon& lexicon, const Text& source, Span<Gloss> glosses) {
    text = &source;
    all.clear(), values.clear();
    for (const Token& token : source.tokens()) lexicon.prefetch(token.hash);
    find_columns(source, columns);
    for (const Token& token : source.tokens()) lexicon.prefetch_entry(token.hash);
    Reader(lexicon, glosses, *this).read();
    if (glosses.empty()) mark_names(all);
}

void Terms::append_spelling(const Term& term, std::string& out) const {
    const std::string_view lower = text->lower().substr(term.begin, term.end - term.begin);
    const bool has_words = term.is_word() || term.kind == Term::Kind::value;
    if (std::all_of(lower.begin(), lower.end(), [](char byte) { return is_word_byte(byte); })) {
        out += lower;
        return;
    }
    for (size_t i = 0; i < lower.size(); ++i) {
        // Signs, and marks between digits, change a value.
        const bool is_sign = lower[i] == '-' && i + 1 == lower.size();
        const bool joins = i > 0 && !is_sign && is_one_of(lower[i], " -.'") &&
                           !(is_digit(lower[i - 1]) && is_digit(lower.data()[i + 1]));
        if (!has_words || !(joins || lower[i] == '\'')) out += lower[i];
    }
}

void Reader::read() {
    while (at_ < tokens_.size()) {
        if (out_.columns[at_]) {
            read_indent();
            next_flags_ |= Term::kInitial;
            is_table_row_ = normal_[begin()] == '|';
            if (!token().is_word() && read_line_start()) continue;
            if (glosses_.empty()) find_code_line();
        }
        if (!token().is_word() && (read_rule() || read_tag() || read_emphasis())) continue;
        if (read_link() || read_glosses() || read_value()) continue;
        token().is_word() ? read_word() : read_mark();
    }
}

Term& Reader::add(Term term) {
    term.flags |= next_flags_;
    next_flags_ = 0;
    skip_to(term.end);
    return out_.all.emplace_back(term);
}

void Reader::skip_to(uint32_t byte) {
    while (at_ < tokens_.size() && begin() < byte) ++at_;
}

// An address, a path, or the target of a Markdown link.
bool Reader::read_link() {
    if (after() == ' ' && before() != '(') return false;
    if (!is_one_of(before(), " (<[\"'`")) return false;
    size_t end = std::min(normal_.find_first_of(" ()<>[]\"'`", begin()), normal_.size());
    while (end > begin() && is_one_of(normal_[end - 1], ".,;:!?")) --end;
    const std::string_view run = text_.lower().substr(begin(), end - begin());
    if (std::none_of(run.begin(), run.end(), is_ascii_letter)) return false;
    const bool has_host = run.find("://") != run.npos || run.substr(0, 4) == "www.";
    const bool is_target = before() == '(' && byte(size_t{begin()} - 2) == ']';
    const auto slashes = std::count(run.begin(), run.end(), '/');
    const bool is_path = run.find('\\') != run.npos ||
                         (slashes > 0 && is_one_of(run[0], "/.~") && before() != '<') ||
                         (slashes > 1 && !is_digit(run[0]));
    if (!has_host && !is_target && !is_path) return false;
    add_link(static_cast<uint32_t>(end), has_host);
    return true;
}

void Reader::add_link(uint32_t end, bool has_host) {
    std::string_view rest = text_.lower().substr(begin(), end - begin());
    if (!remove_prefix(rest, "https://")) remove_prefix(rest, "http://");
    remove_prefix(rest, "www.");
    const size_t host = has_host ? std::min(rest.find_first_of("/?#"), rest.size()) : 0;
    std::string_view path = normal_.substr(end - rest.size() + host, rest.size() - host);
    if (has_host && !path.empty() && path.back() == '/') path.remove_suffix(1);
    add({hash_mix(hash_word(rest.substr(0, host)), hash_word(path)), begin(), end,
         Term::Kind::link});
}

bool Reader::read_glosses() {
    const auto drop_first = [&] { glosses_ = glosses_.slice(1, glosses_.size()); };
    while (!glosses_.empty() && glosses_[0].end <= begin()) drop_first();
    const size_t start = at_;
    for (uint32_t end = token().end(); !glosses_.empty() && glosses_[0].begin < end; drop_first()) {
        const Gloss& gloss = glosses_[0];
        end = std::max(end, gloss.end);
        if (gloss.value) {
            add_value(*gloss.value, gloss.begin, gloss.end);
            continue;
        }
        Term& term = add({gloss.key, gloss.begin, gloss.end});
        if (gloss.english) term.entry = lexicon_.look_up(gloss.english);
        if (gloss.english && term.is_unknown()) term.entry.traits = Entry::kOrdinary;
        if (gloss.is_name || term.has(Entry::kName)) term.flags |= Term::kName;
        if (term.is_unknown() && has_mixed_case(out_.cased(term))) term.flags |= Term::kCased;
    }
    return at_ != start;
}

// "12 N Main St" holds no force of 12 newtons.
bool Reader::is_house_number(const values::Value& value) const {
    constexpr size_t kReach = 6;  // in tokens
    if (value.kind != ValueKind::quantity || after() != ' ' || value.end != token().end() + 2 ||
        !is_one_of(text_.lower()[value.end - 1], "nsew")) {
        return false;
    }
    const Span<Token> rest = tokens_.slice(at_ + 2, std::min(at_ + kReach, tokens_.size()));
    static const WordSet types("st street ave avenue rd road blvd boulevard dr drive ln lane way");
    return std::any_of(rest.begin(), rest.end(),
                       [](const Token& word) { return types.holds(word.hash); });
}

bool Reader::read_value() {
    if (!values::may_start_value(text_, at_)) return false;
    values::Value value;
    if (!values::read_value(text_, at_, value)) return false;
    if (byte(value.end) == '_' && token().is_word()) return false;  // an identifier goes on
    if (is_house_number(value)) {
        static thread_local Text number;
        const uint32_t first = begin(), end = token().end();
        number.assign(text_.normal(token()), {}, Tokenizer::latest);
        if (!values::read_value(number, 0, value)) return false;
        value.begin = first, value.end = end;
    }
    const std::string_view like = value.like[0];
    if (like == "website" || like == "email" || like == "file") {
        add_link(value.end, like != "file");
    } else {
        add_value(value, value.begin, value.end);
    }
    return true;
}

void Reader::add_value(const values::Value& value, uint32_t first, uint32_t end) {
    const std::string_view written = normal_.substr(first, end - first);
    const bool is_symbol = value.kind == ValueKind::symbol;
    // Accountants put a negative amount in brackets. A year, or an item's number, is no amount.
    const bool is_item = written.size() <= 2 && end + 1 < normal_.size() &&
                         (next_flags_ & Term::kSentence || is_word_byte(byte(end + 2)));
    const bool is_amount = value.kind == ValueKind::money ||
                           (value.kind == ValueKind::number && !is_item &&
                            (written.size() != 4 || value.amount < 1500 || value.amount > 2100));
    if (is_amount && byte(size_t{first} - 1) == '(' && byte(end) == ')')
        out_.all.push_back({hash_word("()"), first - 1, end + 1, Term::Kind::sign});

    Term& term =
        add({value.identity, first, end, is_symbol ? Term::Kind::mark : Term::Kind::value});
    term.value = static_cast<uint32_t>(out_.values.size());
    out_.values.push_back(value);
    const bool has_digit = std::any_of(written.begin(), written.end(), is_digit);
    const bool is_counted = value.kind >= ValueKind::number && value.kind <= ValueKind::quantity;
    if (is_counted && !has_digit && value.measure.written <= 2) term.flags |= Term::kMinor;
    if (is_symbol && (is_one_of(written[0], ":;") || written[0] == '\xF0'))
        term.flags |= Term::kMinor;  // a face
    if (value.kind == ValueKind::code && has_digit && has_mixed_case(written) &&
        written.find(' ') == written.npos) {
        term.flags |= Term::kCased;
    }
}

Entry Reader::look_up(uint64_t hash, std::string_view word) const {
    const Entry entry = lexicon_.look_up(hash);
    // No list holds every word that these prefixes make.
    if (entry.traits || word.size() < 7 ||
        !(remove_prefix(word, "non") || remove_prefix(word, "un")))
        return entry;
    return {static_cast<uint16_t>(lexicon_.look_up(hash_word(word)).traits & Entry::kOrdinary), 0};
}

void Reader::read_word() {
    const uint32_t first = begin();
    uint32_t end = token().end();
    const bool is_number_sign = text_.lower(token()) == "no" && after() == '.' &&
                                (is_digit(byte(end + 1)) || is_digit(byte(end + 2)));
    if (is_number_sign) {
        add_function_word(end + 1);
        out_.all.back().flags |= Term::kOptional;
        return;
    }

    Term term{token().hash, first, end};
    if (token().is_capitalized()) term.flags |= Term::kCapital;
    std::string_view word = text_.lower(token());
    char plain[kLongestWord];
    if (after() == '_' && end != emphasis_ends_[0] && end != emphasis_ends_[1]) {
        while (is_word_byte(byte(end)) || byte(end) == '_') ++end;
        term.key = hash_word(word = text_.lower().substr(first, end - first));
        term.flags |= Term::kCased | Term::kLiteral;
    } else if (word.size() == 1 && after() == '.' && is_ascii_letter(byte(end + 1)) &&
               !is_word_byte(byte(end + 2))) {
        size_t size = 0;  // "U.S.", "e.g."
        for (end = first; size < kLongestWord && is_ascii_letter(byte(end)) &&
                          !is_word_byte(byte(end + 1)) && (size == 0 || byte(end - 1) == '.');) {
            plain[size++] = text_.lower()[end];
            end += byte(end + 1) == '.' ? 2 : 1;
        }
        term.key = hash_word(word = {plain, size});
    } else if (!text_.is_ascii() && word.size() <= kLongestWord) {
        const std::string_view bare{plain, unicode::strip_accents(word, plain)};
        if (!is_other_than_bare(lexicon_, word, bare)) term.key = hash_word(word = bare);
    }
    term.end = end;
    term.entry = look_up(term.key, word);

    const std::string_view cased = out_.cased(term);
    if (term.is(Term::kCapital) && cased.size() > 1 && is_ascii(cased) &&
        std::none_of(cased.begin(), cased.end() - (cased.size() > 2 && cased.back() == 's'),
                     is_lower)) {
        term.flags |= Term::kAllCapitals;
    }
    const bool is_member =
        (before() == '.' && is_lower(cased[0]) && byte(size_t{first} - 2) != '.') ||
        (byte(end) == '.' && is_lower(byte(end + 1)));
    const bool is_called = is_one_of(byte(end), "([") && normal_.compare(end, 3, "(s)") != 0;
    const bool is_code = is_one_of(before(), "$_") && emphasis_ends_[0] < first;
    const bool is_assigned = before() == '=' || byte(end) == '=' ||
                             (before() == ' ' && byte(size_t{first} - 2) == '=') ||
                             (byte(end) == ' ' && byte(end + 1) == '=');
    if (is_code || is_called || is_assigned || (term.is_unknown() && has_mixed_case(cased)))
        term.flags |= Term::kCased | Term::kLiteral;
    const bool is_tag = is_one_of(before(), "#@");
    if (is_member || is_tag || end <= literal_end_ || open_brackets_ & 1 ||
        (word.size() == 1 && !term.has(Entry::kFunction))) {
        term.flags |= Term::kLiteral;
    }
    if (end <= literal_end_) term.flags |= is_literal_code_ ? Term::kCased : Term::kQuoted;
    if (is_in_code_line())
        term.flags |= Term::kLiteral | (code_line_.is_cased ? Term::kCasedLine : 0);
    add(term);
}

void Reader::add_function_word(uint32_t end) {
    add({hash_word(text_.lower().substr(begin(), end - begin())), begin(), end}).entry.traits =
        Entry::kOrdinary | Entry::kFunction;
}

}  // namespace fastsim::same
