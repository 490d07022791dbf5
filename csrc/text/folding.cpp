#include "text/folding.hpp"

#include <algorithm>
#include <bitset>
#include <charconv>
#include <iterator>

#include "base/span.hpp"
#include "text/utf8.hpp"

namespace fastsim::unicode {
namespace {

// A numeral is a number in one character, such as ½ or ①.
enum Kind : uint8_t { kPlain, kRaised, kLowered, kNumeral };

struct Folding {
    char32_t code;
    uint16_t first;  // in kFoldedCodes
    uint8_t size, kind;
};
struct Entity {
    char name[32];
    char32_t first, second;
};
struct LatinLetter {
    char ascii[3];
};

#include "text/folding_tables.inc"

constexpr char32_t kEscape = 0x1B, kNonJoiner = 0x200C, kJoiner = 0x200D, kFractionSlash = 0x2044;

const auto kFoldsInBasicPlane = [] {
    std::bitset<0x10000> folds;
    for (const Folding& folding : kFoldings) {
        if (folding.code < folds.size()) folds[folding.code] = true;
    }
    return folds;
}();

const Folding* find_folding(char32_t code) {
    if (code < kFoldsInBasicPlane.size() && !kFoldsInBasicPlane[code]) return nullptr;
    const Folding* row = std::partition_point(std::begin(kFoldings), std::end(kFoldings),
                                              [&](const Folding& f) { return f.code < code; });
    return row != std::end(kFoldings) && row->code == code ? row : nullptr;
}

Kind kind_of(char32_t code) {
    const Folding* folding = find_folding(code);
    return folding ? static_cast<Kind>(folding->kind) : kPlain;
}

bool is_ascii_digit(char32_t code) { return code - U'0' < 10; }
bool is_letter(char32_t code) { return (code | 32) - U'a' < 26; }

// The characters that an entity stands for, and how many it takes up; 0 if there is none.
struct Decoded {
    size_t length = 0;
    char32_t first = 0, second = 0;
};

char32_t numeric_entity(std::string_view digits) {
    const bool is_hex = !digits.empty() && (digits[0] | 32) == 'x';
    const char* end = digits.data() + digits.size();
    uint32_t code = 0;
    if (std::from_chars(digits.data() + is_hex, end, code, is_hex ? 16 : 10).ptr != end) return 0;
    if (code > 0x10FFFF || utf8::is_surrogate(code)) return 0;
    return code - 0x80 < std::size(kWindows1252) ? kWindows1252[code - 0x80] : code;
}

// Reads "name;" or "#123;" from `at` on. The semicolon is required, so "?a=1&copy=2" stays.
template <class CodeAt>
Decoded read_entity(size_t at, size_t size, CodeAt code_at) {
    char letters[sizeof(Entity::name)];
    size_t count = 0;
    for (; at + count < size && count < sizeof letters; ++count) {
        const char32_t code = code_at(at + count);
        if (!is_letter(code) && !is_ascii_digit(code) && (count || code != U'#')) break;
        letters[count] = static_cast<char>(code);
    }
    if (!count || at + count == size || code_at(at + count) != U';') return {};
    const std::string_view name(letters, count);
    if (name[0] == '#') {
        const char32_t code = numeric_entity(name.substr(1));
        return {code ? count + 1 : 0, code};
    }
    const Entity* row = std::partition_point(std::begin(kEntities), std::end(kEntities),
                                             [&](const Entity& e) { return e.name < name; });
    if (row == std::end(kEntities) || row->name != name) return {};
    return {count + 1, row->first, row->second};
}

// An entity's ampersand may itself be escaped, as in "&amp;quot;".
void decode_entities(std::vector<Character>& text) {
    const auto code_at = [&](size_t i) { return text[i].code; };
    size_t kept = 0;
    for (size_t at = 0; at < text.size();) {
        Character c = text[at++];
        char32_t second = 0;
        while (c.code == U'&') {
            const Decoded entity = read_entity(at, text.size(), code_at);
            if (!entity.length) break;
            at += entity.length;
            c.code = entity.first;
            second = entity.second;
        }
        text[kept++] = c;
        if (second) text[kept++] = {second, c.origin};
    }
    text.resize(kept);
}

// A terminal's colour codes, such as ESC [1;31m, which logs are full of.
void drop_colour_codes(std::vector<Character>& text) {
    size_t kept = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at].code == kEscape && text[at + 1].code == U'[') {
            size_t end = at + 2;
            while (is_ascii_digit(text[end].code) || text[end].code == U';') ++end;
            if (text[end].code == U'm') {
                at = end;
                continue;
            }
        }
        text[kept++] = text[at];
    }
    text.resize(kept);
}

// Joiners choose between spellings in Arabic script and those of South and Southeast Asia, and
// make one emoji of several. Elsewhere they show nothing.
bool joiner_matters(char32_t joiner, char32_t previous) {
    const Class type = classify(previous);
    if (previous >= 0x600 && previous < 0x18B0)
        return type == Class::letter || type == Class::extend;
    return joiner == kJoiner && previous >= 0x2190 &&
           (type == Class::symbol || type == Class::extend);
}

class Folder {
  public:
    Folder(const std::vector<Character>& text, std::vector<Character>& out)
        : text_(text), out_(out) {}

    void run() {
        for (size_t at = 0; at < text_.size();) {
            const Character c = text_[at];
            const Folding* folding = find_folding(c.code);
            if (folding && folding->kind == kRaised) {
                at = write_raised(at);
                continue;
            }
            if (folding) {
                write_folded(*folding, at);
            } else if ((c.code != kNonJoiner && c.code != kJoiner) ||
                       joiner_matters(c.code, last())) {
                write(c, kPlain);
            }
            ++at;
        }
    }

  private:
    char32_t last() const { return out_.empty() ? U' ' : out_.back().code; }

    // Digits of two kinds are two numbers: 1½ is not 11/2, and log₂8 is not log28. Nor does a word
    // join the exponent before it.
    void write(Character c, Kind kind) {
        if (kind != last_kind_ || kind == kNumeral) {
            const bool are_digits = is_ascii_digit(c.code) && is_ascii_digit(last());
            const bool ends_exponent = last_kind_ == kRaised && classify(c.code) == Class::letter;
            if (are_digits || ends_exponent) out_.push_back({U' ', c.origin});
            last_kind_ = kind;
        }
        out_.push_back(c);
    }

    void write_folded(const Folding& folding, size_t at) {
        const Span<char32_t> codes(kFoldedCodes + folding.first, folding.size);
        if (codes.empty()) return;
        write({codes[0], text_[at].origin}, static_cast<Kind>(folding.kind));
        for (size_t k = 1; k < codes.size(); ++k) out_.push_back({codes[k], text_[at].origin});
        // The space after an em dash marks where the dash ends.
        if (codes.size() > 1 && codes.back() == U' ') out_.back().origin = text_[at + 1].origin;
    }

    // Writes a run of superscripts, and returns the place after it: 10⁻³ is 10^-3, and xⁿ⁺¹ is
    // x^(n+1). The top of a fraction (¹⁄₂) and a raised ending (2ⁿᵈ) are no exponents.
    size_t write_raised(size_t begin) {
        const auto plain = [&](size_t i) {
            return kFoldedCodes[find_folding(text_[i].code)->first];
        };
        size_t end = begin, letters = 0;
        while (kind_of(text_[end].code) == kRaised) letters += is_letter(plain(end++));
        bool is_sum = false;
        for (size_t i = begin + 1; i + 1 < end; ++i) is_sum |= plain(i) == U'+' || plain(i) == U'-';
        const bool is_ending = letters > 1 && letters == end - begin;
        const bool is_top = text_[end].code == kFractionSlash ||
                            (text_[end].code == U'/' && kind_of(text_[end + 1].code) == kLowered);
        const bool is_exponent = !is_ending && !is_top;

        if (is_exponent) out_.push_back({U'^', text_[begin].origin});
        if (is_exponent && is_sum) out_.push_back({U'(', text_[begin].origin});
        for (size_t i = begin; i < end; ++i)
            write({plain(i), text_[i].origin}, is_ending ? kPlain : kRaised);
        if (is_exponent && is_sum) out_.push_back({U')', text_[end - 1].origin});
        return end;
    }

    const std::vector<Character>& text_;
    std::vector<Character>& out_;
    Kind last_kind_ = kPlain;
};

const char* latin_in_ascii(char32_t code) {
    constexpr char32_t kFirst = 0xC0, kCount = 0x250 - kFirst, kAdditional = 0x1E00;
    if (code - kFirst < kCount) return kLatinLetters[code - kFirst].ascii;
    return code - kAdditional < 0x100 ? kLatinLetters[kCount + code - kAdditional].ascii : "";
}

}  // namespace

bool has_escape(std::string_view text) {
    if (text.find(static_cast<char>(kEscape)) != text.npos) return true;
    const auto code_at = [&](size_t i) { return char32_t{static_cast<uint8_t>(text[i])}; };
    for (size_t at = text.find('&'); at != text.npos; at = text.find('&', at + 1)) {
        if (read_entity(at + 1, text.size(), code_at).length) return true;
    }
    return false;
}

void fold(std::vector<Character>& text, std::vector<Character>& spare) {
    bool has_ampersand = false, has_folding = false, has_colour = false;
    for (Character c : text) {
        has_ampersand |= c.code == U'&';
        has_colour |= c.code == kEscape;
        if (c.code >= 0x80)
            has_folding |= c.code == kNonJoiner || c.code == kJoiner || find_folding(c.code);
    }
    if (has_colour) drop_colour_codes(text);
    if (has_ampersand) decode_entities(text);
    if (!has_ampersand && !has_folding) return;
    spare.clear();
    Folder(text, spare).run();
    text.swap(spare);
}

size_t strip_accents(std::string_view word, char* out) {
    size_t size = 0;
    for (size_t at = 0; at < word.size();) {
        const size_t begin = at;
        const char32_t code = utf8::next(word, at);
        std::string_view written = latin_in_ascii(code);
        if (written.empty()) {
            const bool is_accent = code >= 0x300 && code < 0x370;
            if (is_accent && size && is_letter(static_cast<uint8_t>(out[size - 1]))) continue;
            written = word.substr(begin, at - begin);
        }
        size += written.copy(out + size, written.size());
    }
    return size;
}

}  // namespace fastsim::unicode
