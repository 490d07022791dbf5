#include "text/markup.hpp"

#include "base/ascii.hpp"

namespace fastsim {
namespace {

// How far the other half of a pair may lie, in bytes. It keeps reading linear in the text.
constexpr size_t kReach = 1024, kLongestTag = 256;

bool in_word(char c) { return is_ascii_letter(c) || is_digit(c) || static_cast<uint8_t>(c) > 126; }

size_t token_from(const Text& text, size_t token, size_t byte) {
    while (token < text.tokens().size() && text.tokens()[token].begin < byte) ++token;
    return token;
}

// A run of one mark, such as **.
struct Run {
    Run(std::string_view text, size_t first) : begin(first), end(first) {
        while (end < text.size() && text[end] == text[first]) ++end;
        before = begin ? text[begin - 1] : ' ';
        after = end < text.size() ? text[end] : ' ';
    }

    bool may_open() const { return !in_word(before) && after != ' '; }
    bool may_close() const { return before != ' ' && !in_word(after); }

    size_t begin, end;
    char before, after;
};

// Whether a run of the same mark that passes `test` starts within [from, to).
template <class Test>
bool has_run(std::string_view text, char mark, size_t from, size_t to, Test test) {
    text = text.substr(0, to + 8);
    for (size_t at = text.find(mark, from); at < to;) {
        const Run run(text, at);
        if (test(run)) return true;
        at = text.find(mark, run.end);
    }
    return false;
}

Markup::Role role_of_run(std::string_view text, const Run& run) {
    const char mark = text[run.begin];
    const bool alone = run.before == ' ' && run.after == ' ';
    const size_t size = run.end - run.begin;
    if (mark == '>' && size == 1 && is_digit(text.data()[run.end + 1]))
        return Markup::kNone;  // "> 5"
    // A heading, a bullet, a quotation, a rule or a fence.
    if (alone && (run.begin == 0 || size > 2 || (mark == '#' && size > 1))) return Markup::kOpening;
    if (mark == '`') return Markup::kClosing;
    if (mark == '#' || mark == '>') return Markup::kNone;
    if (mark == '_' && in_word(run.before) && in_word(run.after)) return Markup::kClosing;
    const auto closes = [](const Run& other) { return other.may_close(); };
    const auto opens = [](const Run& other) { return other.may_open(); };
    if (run.may_open() && has_run(text, mark, run.end, run.end + kReach, closes))
        return Markup::kOpening;
    const size_t from = run.begin - std::min(run.begin, kReach);
    return run.may_close() && has_run(text, mark, from, run.begin, opens) ? Markup::kClosing
                                                                          : Markup::kNone;
}

Markup read_tag(const Text& text, size_t token) {
    const size_t begin = text.tokens()[token].begin;
    std::string_view tag = text.lower().substr(begin + 1, kLongestTag);
    const size_t size = tag.find_first_of("<>");
    if (size == tag.npos || size == 0 || tag[size] != '>') return {};
    tag = tag.substr(0, size);
    const bool closing = tag[0] == '/';
    tag.remove_prefix(closing);
    const std::string_view name = tag.substr(0, tag.find_first_of(" /"));
    const auto in_name = [](char c) { return is_ascii_letter(c) || is_digit(c); };
    if (name.empty() || is_digit(name[0]) || !std::all_of(name.begin(), name.end(), in_name))
        return {};
    // "a <b and c> d" is no tag.
    if (tag.size() > name.size() + 2 && tag.find('=') == tag.npos) return {};

    const size_t end = begin + size + 2, next = token_from(text, token, end);
    if (closing) return {Markup::kClosing, next};
    if (tag.back() == '/' || name == "br" || name == "hr") return {Markup::kOpening, next};
    const std::string_view rest = text.lower().substr(end, kReach);
    return {rest.find("</") == rest.npos ? Markup::kLoneTag : Markup::kOpening, next};
}

// The end of "[the manual](docs/manual.md)". Without a stop or a slash, it may be a call in code.
Markup read_link_target(const Text& text, size_t token) {
    const size_t begin = text.tokens()[token].begin;
    const std::string_view rest = text.lower().substr(begin + 1, kLongestTag);
    if (rest.empty() || rest[0] != '(') return {};
    const size_t size = rest.find_first_of(") ");
    if (size == rest.npos || rest[size] != ')' || rest.find_first_of("./#") > size) return {};
    return {Markup::kOpening, token_from(text, token, begin + size + 2)};
}

}  // namespace

Markup read_markup(const Text& text, size_t token) {
    const size_t begin = text.tokens()[token].begin;
    const char mark = text.lower()[begin];
    if (mark == '<') return read_tag(text, token);
    if (mark == ']') return read_link_target(text, token);
    if (text.tokens()[token].size > 1) return {Markup::kOpening, token + 1};  // a bullet
    // The rest of a run that was no markup.
    if (begin > 0 && text.lower()[begin - 1] == mark) return {};
    const Run run(text.lower(), begin);
    return {role_of_run(text.lower(), run), token_from(text, token, run.end)};
}

}  // namespace fastsim
