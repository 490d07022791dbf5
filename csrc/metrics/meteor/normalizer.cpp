#include "metrics/meteor/normalizer.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "simd/bytes.hpp"
#include "text/unicode.hpp"
#include "text/utf8.hpp"

namespace fastsim::meteor {
namespace {

using std::string_view;

constexpr size_t kBlock = 64;

// Which of the later rules a text needs.
enum Has : unsigned { kComma = 1, kHyphen = 2, kApostrophe = 4, kNonAscii = 8 };

constexpr string_view kAbbreviations[] = {
    "Adj", "Adm",    "Adv",  "Asst", "Bart", "Bldg", "Brig", "Bros", "Capt", "Cmdr",
    "Col", "Comdr",  "Con",  "Corp", "Cpl",  "DR",   "Dr",   "Drs",  "Ens",  "Gen",
    "Gov", "Hon",    "Hosp", "Hr",   "Insp", "Lt",   "MM",   "MR",   "MRS",  "MS",
    "Maj", "Messrs", "Mlle", "Mme",  "Mr",   "Mrs",  "Ms",   "Msgr", "Nos",  "Nr",
    "Op",  "Ord",    "Pfc",  "Ph",   "Prof", "Pvt",  "Rep",  "Reps", "Res",  "Rev",
    "Rt",  "Sen",    "Sens", "Sfc",  "Sgt",  "Sr",   "St",   "Supt", "Surg"};  // sorted

// Once marks are set apart, a byte over 127 that touches a comma, hyphen or apostrophe is a letter.
constexpr auto is_letter = [](char c) {
    return (c & 0x80) || ((c | 32) >= 'a' && (c | 32) <= 'z');
};
constexpr auto is_alnum = [](char c) { return is_letter(c) || is_digit(c); };
constexpr auto not_digit = [](char c) { return !is_digit(c); };
constexpr auto not_letter = [](char c) { return !is_letter(c); };

// METEOR joins only Latin and Cyrillic letters into words; any other character stands alone.
bool is_wide_letter(char32_t code) {
    return (code >= 0xC0 && code <= 0x17E && code != U'×' && code != U'÷') ||
           (code >= 0x400 && code <= 0x527) || (code >= 0x1D00 && code <= 0x1D7F) ||
           (code >= 0xA640 && code <= 0xA66E) || (code >= 0xA67E && code <= 0xA697);
}

bool is_space(char32_t code) {
    return (code >= '\t' && code <= '\r') || code == 0xA0 || (code >= 0x2000 && code <= 0x200A) ||
           code == 0x202F || code == 0x205F || code == 0x3000;
}

// How many of the first bytes are ASCII letters, digits or spaces. Reads in blocks of 16.
size_t plain_prefix(const char* text) {
    for (size_t size = 0;; size += 16) {
        const simd::Bytes bytes = simd::load_bytes(text + size);
        const auto plain = (((bytes | 32) - 'a') < 26) | ((bytes - '0') < 10) | (bytes == ' ');
        if (const uint64_t other = simd::lane_bits(~plain)) return size + trailing_zeros(other);
    }
}

// Whether a word keeps its final dot, given the first byte of the word after it.
bool keeps_dot(string_view body, char next) {
    if (next >= 'a' && next <= 'z') return true;
    if (body[0] < 'A' || body[0] > 'Z') {
        return body == "v" || body == "vs" || body == "rev" || (body == "pp" && is_digit(next));
    }
    return body.size() == 1 || (is_digit(next) && (body == "No" || body == "Art")) ||
           std::binary_search(std::begin(kAbbreviations), std::end(kAbbreviations), body);
}

}  // namespace

// Fills text_, with a space at each end, and returns its Has flags.
unsigned Normalizer::set_marks_apart(string_view raw) {
    spare_.assign(raw).append(16, '\0');
    const string_view text(spare_.data(), raw.size());
    text_.assign(1, ' ');
    unsigned has = 0;
    for (size_t at = 0;;) {
        const size_t plain = plain_prefix(text.data() + at);
        text_.append(text.data() + at, plain);
        const size_t begin = at += plain;
        if (at == text.size()) break;
        const char32_t code = utf8::next(text, at);
        if (code > 127) has |= kNonAscii;
        const bool ellipsis = code == '.' && spare_[at] == '.';
        while (ellipsis && spare_[at] == '.') ++at;
        const string_view mark = text.substr(begin, at - begin);
        if (code == '\'' || code == '`' || code == U'‘' || code == U'’') {
            text_ += '\'';
            has |= kApostrophe;
        } else if (code == ',' || code == '-' || (code == '.' && !ellipsis) ||
                   is_wide_letter(code)) {
            text_ += mark;
            has |= code == ',' ? kComma : code == '-' ? kHyphen : Has{};
        } else if (is_space(code)) {
            text_ += ' ';
        } else {
            text_ += ' ';
            text_ += code == U'“' || code == U'”' ? "\"" : code == U'–' ? "-" : mark;
            text_ += ' ';
        }
    }
    text_ += ' ';
    return has;
}

// As a regular expression would, a match uses up the character on each side of the mark, so
// "a-b-c" becomes "a b-c". A null test means that the side is not looked at.
template <class Before, class After>
void Normalizer::replace_between(string_view mark, Before before, After after, string_view with) {
    const string_view text = text_;
    spare_.clear();
    size_t copied = 0;
    for (size_t at = 1; (at = text.find(mark, at)) != text.npos;) {
        size_t next = at + mark.size();
        if constexpr (!std::is_null_pointer_v<Before>) {
            if (!before(text[at - 1]) || !after(text[next])) {
                ++at;
                continue;
            }
            utf8::next(text, next);
            ++next;
        }
        spare_.append(text.substr(copied, at - copied)).append(with);
        copied = at + mark.size();
        at = next;
    }
    if (copied) text_.swap(spare_.append(text.substr(copied)));
}

// Splits text_, which starts with a space, at its spaces.
void Normalizer::find_pieces() {
    const size_t size = text_.size();
    text_.append(kBlock + 16, ' ');
    pieces_.clear();
    const char* const text = text_.data();
    uint64_t space_before = 1;
    size_t begin = 1;
    for (size_t base = 0; base <= size; base += kBlock) {
        uint64_t space = 0;
        for (size_t i = 0; i < kBlock; i += 16) {
            space |= simd::lane_bits(simd::load_bytes(text + base + i) == ' ') << i;
        }
        for (uint64_t ends = space & ~(space << 1 | space_before); ends; ends &= ends - 1) {
            const size_t end = base + trailing_zeros(ends);
            while (text[begin] == ' ') ++begin;
            pieces_.emplace_back(text + begin, end - begin);
            begin = end + 1;
        }
        space_before = space >> 63;
    }
}

// In place, so that views of text_ stay valid.
void Normalizer::lower_case() {
    for (size_t at = 0; at < text_.size();) {
        const size_t begin = at;
        const char32_t code = utf8::next(text_, at);
        if (code != utf8::kInvalid) utf8::write(unicode::to_lower(code), &text_[begin]);
    }
}

const std::vector<string_view>& Normalizer::normalize(string_view text) {
    const unsigned has = set_marks_apart(text);
    if (has & kComma) {
        replace_between(",", not_digit, not_digit, " , ");
        replace_between(",", is_digit, not_digit, " , ");
        replace_between(",", not_digit, is_digit, " , ");
    }
    if (has & kHyphen) {
        replace_between("--", nullptr, nullptr, "-");
        replace_between("-", [](char c) { return is_alnum(c) || c == '.'; }, is_alnum, " ");
    }
    if (has & kApostrophe) {
        replace_between("''", nullptr, nullptr, " \" ");
        replace_between("'", not_letter, not_letter, " ' ");
        replace_between("'", [](char c) { return !is_alnum(c); }, is_letter, " ' ");
        replace_between("'", is_letter, not_letter, " ' ");
        replace_between("'", is_letter, is_letter, " '");
        replace_between("'", is_digit, [](char c) { return c == 's'; }, " '");
    }
    find_pieces();

    words_.clear();
    for (size_t i = 0; i < pieces_.size(); ++i) {
        const string_view piece = pieces_[i], body = piece.substr(0, piece.size() - 1);
        if (piece.back() != '.' || body.empty() || body.back() == '.') {
            words_.push_back(piece);
        } else if (body.find('.') != body.npos &&
                   std::any_of(body.begin(), body.end(), is_letter)) {
            char* const begin = &text_[piece.data() - text_.data()];
            char* const end = std::remove(begin, begin + body.size(), '.');
            std::fill(end, begin + body.size(), ' ');
            words_.emplace_back(begin, end - begin);
        } else if (keeps_dot(body, i + 1 < pieces_.size() ? pieces_[i + 1][0] : ' ')) {
            words_.push_back(piece);
        } else {
            words_.push_back(body);
            words_.push_back(piece.substr(body.size()));
        }
    }
    if (has & kNonAscii) {
        lower_case();
    } else {
        for (char& c : text_) c = static_cast<char>(c >= 'A' && c <= 'Z' ? c + 32 : c);
    }
    return words_;
}

const std::vector<string_view>& Normalizer::split(string_view text) {
    text_.assign(1, ' ').append(text);
    std::replace_if(text_.begin(), text_.end(), [](char c) { return c >= '\t' && c <= '\r'; }, ' ');
    find_pieces();
    return pieces_;
}

}  // namespace fastsim::meteor
