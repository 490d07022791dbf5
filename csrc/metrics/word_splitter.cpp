#include "metrics/word_splitter.hpp"

#include <utility>

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "simd/bytes.hpp"
#include "text/hash.hpp"
#include "text/unicode.hpp"
#include "text/utf8.hpp"

namespace fastsim {
namespace {

constexpr size_t kBlock = 64;

void append(char32_t code, std::string& out) {
    char bytes[4];
    out.append(bytes, utf8::write(code, bytes));
}

// unicode::to_lower leaves these alone, since their lower case has another length in UTF-8.
constexpr std::pair<char32_t, char32_t> kResizedByCase[] = {
    {0x023A, 0x2C65}, {0x023E, 0x2C66}, {0x1E9E, 0x00DF}, {0x2126, 0x03C9}, {0x212A, 0x006B},
    {0x212B, 0x00E5}, {0x2C62, 0x026B}, {0x2C64, 0x027D}, {0x2C6D, 0x0251}, {0x2C6E, 0x0271},
    {0x2C6F, 0x0250}, {0x2C70, 0x0252}, {0x2C7E, 0x023F}, {0x2C7F, 0x0240}, {0xA78D, 0x0265},
    {0xA7AA, 0x0266}, {0xA7AB, 0x025C}, {0xA7AC, 0x0261}, {0xA7AD, 0x026C}, {0xA7AE, 0x026A},
    {0xA7B0, 0x029E}, {0xA7B1, 0x0287}, {0xA7B2, 0x029D}, {0xA7C5, 0x0282}};

// Appends what Python's str.lower() gives for `code`, which is followed by text[next...].
void append_lower(char32_t code, bool after_letter, std::string_view text, size_t next,
                  std::string& out) {
    if (code == U'İ') {
        out += "i\u0307";
        return;
    }
    if (code == U'Σ' && after_letter &&
        (next == text.size() ||
         unicode::classify(utf8::next(text, next)) != unicode::Class::letter)) {
        return append(U'ς', out);
    }
    for (const auto& [upper, lower] : kResizedByCase) {
        if (code == upper) return append(lower, out);
    }
    append(unicode::to_lower(code), out);
}

// Turns all white space into plain spaces. ASCII letters are lower-cased later, in bulk.
void fold(std::string_view text, bool lower, std::string& out) {
    out.clear();
    char32_t before = ' ';
    for (size_t at = 0; at < text.size();) {
        const char32_t code = utf8::next(text, at);
        if (is_python_space(code)) {
            out += ' ';
        } else if (code < 0x80) {
            out += static_cast<char>(code);
        } else if (lower) {
            append_lower(code, unicode::classify(before) == unicode::Class::letter, text, at, out);
        } else {
            append(code, out);
        }
        before = code;
    }
}

std::string_view without_trailing_space(std::string_view text) {
    while (!text.empty()) {
        size_t last = text.size() - 1;
        while (last > 0 && utf8::is_continuation(text[last])) --last;
        if (size_t at = last; !is_python_space(utf8::next(text, at))) break;
        text = text.substr(0, last);
    }
    return text;
}

void replace_all(std::string& text, std::string_view from, std::string_view to,
                 std::string& spare) {
    spare.clear();
    size_t done = 0;
    for (size_t at; (at = text.find(from, done)) != text.npos; done = at + from.size()) {
        spare.append(text, done, at - done).append(to);
    }
    if (done) text.swap(spare.append(text, done));
}

// One bit for each of 64 bytes. `unusual` ones need the text to be simplified first.
struct BlockClasses {
    uint64_t space = 0, unusual = 0, mark = 0, separator_before_digit = 0;
};

// Copies nothing but, for Tercom, lower-cases the block in place.
template <bool Is13a>
BlockClasses classify(char* block) {
    BlockClasses is;
    for (size_t i = 0; i < kBlock; i += 16) {
        const simd::Bytes bytes = simd::load_bytes(block + i);
        auto unusual = (bytes - ' ') > 95;
        is.space |= simd::lane_bits(bytes == ' ') << i;
        if constexpr (Is13a) {
            const auto digit = [](simd::Bytes b) { return (b - '0') < 10; };
            const auto after_digit = digit(simd::load_bytes(block + i - 1));
            const auto before_digit = digit(simd::load_bytes(block + i + 1));
            const auto in_word = (((bytes | 32) - 'a') < 26) | digit(bytes) | (bytes == '\'') |
                                 ((bytes == '-') & ~after_digit);
            const auto separator = (bytes | 2) == '.';  // ',' or '.'
            is.mark |= simd::lane_bits(((bytes - '!') < 94) & ~in_word) << i;
            is.separator_before_digit |= simd::lane_bits(separator & before_digit) << i;
            unusual |= (bytes == '&') | (bytes == '<');
        } else {
            const auto upper = reinterpret_cast<simd::Bytes>((bytes - 'A') < 26);
            const simd::Bytes lowered = bytes | (upper & 32);
            std::memcpy(block + i, &lowered, 16);
        }
        is.unusual |= simd::lane_bits(unusual) << i;
    }
    return is;
}

// Whether the '.' or ',' at `at` stays with the digit after it, as in "3.5". mteval's patterns
// take two characters at a time, so in a run such as "1...5" it depends on the parity.
bool joins_next_digit(const char* at) {
    size_t run = 0;
    for (; *at == '.' || *at == ','; --at) ++run;
    return is_digit(*at) == (run % 2 == 1);
}

}  // namespace

// Finds the ends of words 64 bytes at a time, as bit masks. False if `text` must be simplified.
template <bool Is13a>
bool WordSplitter::split(std::string_view text, bool simplified) {
    constexpr size_t kAfter = kBlock + 16;
    if (padded_.size() < 1 + text.size() + kAfter) {
        padded_.assign(1 + text.size() + kAfter, ' ');
        words_.resize(text.size());
    }
    char* const bytes = padded_.data() + 1;
    std::copy(text.begin(), text.end(), bytes);
    std::memset(bytes + text.size(), ' ', kAfter);

    uint64_t* out = words_.data();
    uint64_t word_before = 0, space_before = 1;
    size_t begin = 0;
    for (size_t base = 0; base <= text.size(); base += kBlock) {
        const BlockClasses is = classify<Is13a>(bytes + base);
        if (is.unusual && !simplified) return false;
        uint64_t word = ~(is.space | is.mark);
        for (uint64_t rest = is.separator_before_digit; rest; rest &= rest - 1) {
            if (joins_next_digit(bytes + base + trailing_zeros(rest))) word |= rest & (0 - rest);
        }
        uint64_t ends = ~(is.space << 1 | space_before) & ~(word & (word << 1 | word_before));
        for (; ends; ends &= ends - 1) {
            const size_t end = base + trailing_zeros(ends);
            while (FASTSIM_UNLIKELY(bytes[begin] == ' ')) ++begin;
            *out++ = hash_padded({bytes + begin, end - begin});
            begin = end + (bytes[end] == ' ');
        }
        word_before = word >> 63;
        space_before = is.space >> 63;
    }
    count_ = out - words_.data();
    return true;
}

Span<uint64_t> WordSplitter::split_13a(std::string_view text) {
    static constexpr std::pair<std::string_view, std::string_view> kMarkup[] = {
        {"<skipped>", ""}, {"-\n", ""},   {"&quot;", "\""},
        {"&amp;", "&"},    {"&lt;", "<"}, {"&gt;", ">"}};
    if (!split<true>(text, false)) {
        simplified_ = without_trailing_space(text);
        for (const auto& [from, to] : kMarkup) replace_all(simplified_, from, to, spare_);
        fold(simplified_, false, spare_);
        split<true>(spare_, true);
    }
    return words();
}

Span<uint64_t> WordSplitter::split_tercom(std::string_view text) {
    if (!split<false>(text, false)) {
        fold(text, true, simplified_);
        split<false>(simplified_, true);
    }
    return words();
}

}  // namespace fastsim
