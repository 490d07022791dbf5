// Operators, emoticons, and letters that name something: "C#", "A+", "vitamin D".
#include "values/readers.hpp"

namespace fastsim::values {
namespace {

struct Symbol {
    std::string_view spelling;
    std::string_view like;
    std::string_view same_as = {};
    bool face = false;
};

// A spelling comes before any that it starts with.
constexpr Symbol kSymbols[] = {
    {"<=>", "compare"},
    {"<=", "less"},
    {"≤", "less", "<="},
    {"⩽", "less", "<="},
    {">=", "greater"},
    {"≥", "greater", ">="},
    {"⩾", "greater", ">="},
    {"!==", "different"},
    {"!=", "different"},
    {"≠", "different", "!="},
    {"<>", "different", "!="},
    {"===", "equals"},
    {"==", "equals"},
    {"≈", "approximately"},
    {"=>", "to"},
    {"⇒", "to", "=>"},
    {"->", "to"},
    {"→", "to", "->"},
    {"<-", "from"},
    {"←", "from", "<-"},
    {"<<", "left"},
    {">>", "right"},
    {"&&", "and"},
    {"||", "or"},
    {"++", "increase"},
    {"+=", "add"},
    {"-=", "subtract"},
    {"*=", "multiply"},
    {"**", "power"},
    {"+/-", "approximately", "±"},
    {"±", "approximately"},
    {":)", "smile", {}, true},
    {":-)", "smile", ":)", true},
    {"☺", "smile", ":)"},
    {"🙂", "smile", ":)"},
    {":(", "sad", {}, true},
    {":-(", "sad", ":(", true},
    {"☹", "sad", ":("},
    {"🙁", "sad", ":("},
    {":'(", "cry", {}, true},
    {";)", "wink", {}, true},
    {";-)", "wink", ";)", true},
    {"😉", "wink", ";)"},
    {":d", "laugh", {}, true},
    {":-d", "laugh", ":d", true},
    {":p", "joke", {}, true},
    {":-p", "joke", ":p", true},
    {":/", "doubt", {}, true},
    {":-/", "doubt", ":/", true},
    {"<", "less"},
    {">", "greater"},
    {"=", "equals"},
};

constexpr size_t kLongestTag = 200;  // in bytes

// Whether this "<" or ">" belongs to a tag of HTML, or quotes a message.
bool is_markup(const Cursor& at) {
    const std::string_view text = at.text().lower();
    const auto opens_tag = [&](size_t i) {
        return i + 1 < text.size() && (is_lower(text[i + 1]) || is_one_of(text[i + 1], "/!?"));
    };
    if (at.is('<')) {
        return opens_tag(at.begin()) && text.substr(at.begin(), kLongestTag).find('>') != text.npos;
    }
    if (at.begin() == 0) return at.next().is_letters();
    const size_t from = at.begin() - std::min<size_t>(at.begin(), kLongestTag);
    const size_t last = text.substr(from, at.begin() - from).find_last_of("<>");
    return last != text.npos && text[from + last] == '<' && opens_tag(from + last);
}

bool finish_name(const Cursor& at, uint64_t name, std::string_view mark, Value& out) {
    out.spelling = {};
    out.like[0] = mark == "+" ? "positive" : mark == "-" ? "negative" : "programming";
    return finish(at, Kind::code, hash_mix(name, hash_word(mark)), out);
}

// A capital in the middle of a sentence, or any letter after a word that takes one.
bool is_label(const Cursor& at) {
    if (at.token() == 0 || at.touches() || at.is('i')) return false;
    const Cursor after = at.next();
    // "U.S.", "X-ray", "R&D"
    if (after.touches() && (!after.starts_token() || after.next().touches())) return false;
    if (among(at.earlier(), {"vitamin", "hepatitis"})) return true;
    const Token& before = at.text().tokens()[at.token() - 1];
    if (!at.is_capitalized() || !before.is_word()) return false;
    // An initial, or the article in a title.
    if (after.is('.'))
        return after.next().done() || after.next().is_any({"the", "it", "this", "i"});
    return !at.is('a') || !after.is_capitalized();
}

}  // namespace

bool read_letter(Cursor at, Value& out) {
    if (at.is('.')) {
        return at.before() == ' ' && at.skip('.') && at.touches() && at.skip("net") &&
               finish_name(at, hash_word("net"), ".", out);
    }
    if (!at.is_letters()) return false;
    Cursor c = at.next();
    const uint64_t name = at.hash();
    if (c.touches('+') && c.after() == '+') return finish_name(c.next().next(), name, "++", out);
    if (at.size() != 1 && !at.is_any({"ab", "aa", "aaa", "bb", "bbb", "ccc"})) return false;
    if (c.touches('#') || (at.is_any({"c", "f"}) && c.is("sharp"))) {
        return finish_name(c.next(), name, "#", out);
    }
    // Grades, ratings and blood groups.
    if (is_one_of(at.lower()[0], "abcdefo") && !at.touches()) {
        if ((c.touches('+') || c.touches('-')) && is_one_of(c.after(), " .,;:!?)/")) {
            return finish_name(c.next(), name, c.lower(), out);
        }
        if (at.is_capitalized() && c.is_any({"positive", "negative"}) &&
            (!at.is('a') || is_label(at))) {
            return finish_name(c.next(), name, c.is("positive") ? "+" : "-", out);
        }
    }
    if (at.size() != 1 || !is_label(at)) return false;
    // The identity is the token's hash, as it is for the same letter where it is no label.
    out.spelling = {};
    return finish(c, Kind::code, name, out);
}

bool read_symbol(Cursor at, Value& out) {
    const std::string_view rest = at.text().lower().substr(at.begin());
    if (at.before() == rest[0]) return false;
    for (const Symbol& symbol : kSymbols) {
        const std::string_view spelling = symbol.spelling;
        if (spelling[0] != rest[0] || rest.substr(0, spelling.size()) != spelling) continue;
        const char after = rest.size() > spelling.size() ? rest[spelling.size()] : ' ';
        if (symbol.face) {
            if (!is_one_of(after, " .,!?)") || (is_lower(spelling.back()) && at.touches()))
                continue;
            if (at.touches() && spelling[0] != ':') continue;
        } else if (after == spelling.back()) {
            return false;  // a rule, such as "====="
        }
        if (spelling == "<-" && is_digit(after)) continue;
        // Anywhere else it marks bold text.
        if (spelling == "**" && !(at.touches() ? is_digit(after) : after == ' ')) continue;
        if ((at.is('<') || at.is('>')) && is_markup(at)) return false;
        const size_t end = at.begin() + spelling.size();
        while (at.begin() < end) at.advance();
        out.like[0] = symbol.like, out.spelling = {};
        const uint64_t hash = hash_word(symbol.same_as.empty() ? spelling : symbol.same_as);
        return finish(at, Kind::symbol, hash_mix(hash, kSymbolSeed), out);
    }
    return false;
}

}  // namespace fastsim::values
