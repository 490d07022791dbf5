// Dashes, stops and brackets, in the few places where they are more than punctuation.
#include "values/readers.hpp"

namespace fastsim::values {
namespace {

constexpr size_t kLongestGroup = 48;  // in pieces

bool finish_mark(const Cursor& end, Kind kind, std::string_view spelling, std::string_view like,
                 Value& out) {
    out.spelling = {}, out.like[0] = like;
    const Seed seed = kind == Kind::code ? kCodeSeed : kSymbolSeed;
    return finish(end, kind, hash_mix(hash_word(spelling), seed), out);
}

// "250.00-", "CD4-" and "i--", but not "5- and 10-year".
bool read_trailing_dash(Cursor at, Value& out) {
    const std::string_view word = at.text().normal(at.text().tokens()[at.token() - 1]);
    if (at.after() == '-' && is_one_of(at.next().after(), ";)"))
        return finish_mark(at.next().next(), Kind::code, "--", "decrease", out);
    if (!is_one_of(at.after(), " .,;|)") || at.next().is_any({"and", "or", "to"})) return false;
    const bool is_amount = is_digit(word[0]) && word.find_first_of(".,") != word.npos;
    const bool is_marker = is_upper(word[0]) && word.size() <= 4 && has_digit(word);
    return (is_amount || is_marker) && finish_mark(at.next(), Kind::code, "-", "negative", out);
}

// "--force", "--dry-run".
bool read_long_option(Cursor at, Value& out) {
    if (at.touches() || !is_lower(at.advance().after())) return false;
    const size_t begin = at.advance().begin();
    size_t end = begin + at.size();
    for (at.advance(); at.touches('-') && is_lower(at.after()); at.advance())
        end = at.advance().begin() + at.size();
    return finish_mark(at, Kind::code, at.text().lower().substr(begin, end - begin), "option", out);
}

// Those that bind more tightly than a sum or an OR.
bool is_tight_operator(std::string_view cased) {
    return among(cased, {"*", "/", "^", "×", "÷", "&", "AND", "NOT"});
}

}  // namespace

bool is_dash(const Text& text, size_t byte) {
    return byte == 0 || is_one_of(text.lower()[byte - 1], " ([=*/");
}

bool read_dash(Cursor at, Value& out) {
    if (at.token() == 0) return false;
    if (!is_dash(at.text(), at.begin())) return read_trailing_dash(at, out);
    if (at.after() == '-') return read_long_option(at, out);
    const Cursor name = at.next(), rest = name.next();
    // A command's option, whose case matters. A longer run may be a word after a dash or a bullet.
    const bool has_vowel = name.lower().find_first_of("aeiouy") != std::string_view::npos;
    if (is_lower(at.after()) && (name.size() == 1 || (name.size() <= 3 && !has_vowel)) &&
        name.cased() != "I" && !rest.touches('\'')) {
        return finish_mark(rest, Kind::code, name.cased(), "option", out);
    }
    return (is_lower(at.after()) || is_digit(at.after())) &&
           among(at.earlier(), {"=", "(", "[", "*", "/", "+", "return"}) &&
           finish_mark(name, Kind::symbol, "-", "negative", out);
}

bool read_path_start(Cursor at, Value& out) {
    if (at.touches() || at.token() == 0) return false;
    const std::string_view rest = at.text().lower().substr(at.begin());
    for (const std::string_view start : {"../", "./", "~/"}) {
        if (rest.substr(0, start.size()) == start)
            return finish_mark({at.text(), at.token() + start.size()}, Kind::code, start, "folder",
                               out);
    }
    if (rest.substr(0, 2) == ".." && at.earlier() == "cd")
        return finish_mark(at.next().next(), Kind::code, "../", "folder", out);
    return false;
}

bool read_group(Cursor at, Value& out) {
    const std::string_view before =
        at.token() ? at.text().normal(at.text().tokens()[at.token() - 1]) : "";
    const bool is_negated = at.before() == '!';
    const Cursor inside = at.advance();
    uint64_t contents = kSymbolSeed;
    bool has_operator = false;
    for (size_t count = 0, depth = 0; depth > 0 || !at.is(')'); ++count, at.advance()) {
        if (at.done() || count == kLongestGroup) return false;
        depth += at.is('(') - at.is(')');
        has_operator |= among(at.cased(), {"+", "|", "OR", "AND"}) ||
                        (at.is('-') && (at.after() == ' ' || at.next().size() == 1));
        contents = hash_mix(contents, at.hash());
    }
    if (!has_operator ||
        !(is_negated || is_tight_operator(before) || is_tight_operator(at.next().cased())))
        return false;
    out.spelling = {}, out.like[0] = "brackets";
    return finish(inside, Kind::symbol, contents, out);
}

}  // namespace fastsim::values
