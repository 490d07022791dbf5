// The parts of Text that find the tokens of a normalised text.
#include "base/ascii.hpp"
#include "simd/bytes.hpp"
#include "text/text.hpp"
#include "text/unusual_words.hpp"
#include "text/utf8.hpp"

namespace fastsim {
namespace {

using unicode::Class;

constexpr size_t kBlock = 64;

// The length of the Penn Treebank clitic that ends a lower-cased word, or 0.
size_t clitic_size(std::string_view word) {
    const size_t n = word.size();
    if (n > 2 && word[n - 2] == '\'') {
        if (word[n - 1] == 't') return n > 3 && word[n - 3] == 'n' ? 3 : 0;
        return word[n - 1] == 's' || word[n - 1] == 'd' || word[n - 1] == 'm' ? 2 : 0;
    }
    if (n > 3 && word[n - 3] == '\'') {
        const std::string_view tail = word.substr(n - 2);
        return tail == "re" || tail == "ve" || tail == "ll" ? 3 : 0;
    }
    return 0;
}

inline Token make_token(const char* lower, size_t begin, size_t end, uint32_t flags) {
    return {hash_padded({lower + begin, end - begin}), static_cast<uint32_t>(begin),
            static_cast<uint32_t>(end - begin), flags};
}

// Writes the word, and its clitic if it has one; returns the next free place.
Token* write_word(Token* out, const char* lower, size_t begin, size_t end, uint32_t flags) {
    const size_t stem_end = end - clitic_size({lower + begin, end - begin});
    *out++ = make_token(lower, begin, stem_end, flags);
    if (stem_end != end) *out++ = make_token(lower, stem_end, end, Token::kWord);
    return out;
}

struct AsciiFlags {
    uint8_t of[256] = {};

    constexpr AsciiFlags() {
        for (int c = '0'; c <= '9'; ++c) of[c] = Token::kWord | Token::kNumber;
        for (int c = 'a'; c <= 'z'; ++c) of[c] = Token::kWord;
        for (int c = 'A'; c <= 'Z'; ++c) of[c] = Token::kWord | Token::kCapitalized;
    }
};
constexpr AsciiFlags kAsciiFlags;

// One bit for each of 64 bytes.
struct BlockClasses {
    uint64_t letter = 0, digit = 0, space = 0, separator = 0, apostrophe = 0, unusual = 0;
};

inline BlockClasses classify_and_lower(const char* normal, char* lower) {
    BlockClasses is;
    for (size_t i = 0; i < kBlock; i += 16) {
        const simd::Bytes bytes = simd::load_bytes(normal + i);
        const auto letters = ((bytes | 32) - 'a') < 26;
        const simd::Bytes lowered = bytes | (reinterpret_cast<simd::Bytes>(letters) & 32);
        std::memcpy(lower + i, &lowered, 16);
        is.letter |= simd::lane_bits(letters) << i;
        is.digit |= simd::lane_bits((bytes - '0') < 10) << i;
        is.space |= simd::lane_bits(bytes == ' ') << i;
        is.separator |= simd::lane_bits((bytes | 2) == '.') << i;  // ',' or '.'
        is.apostrophe |= simd::lane_bits(bytes == '\'') << i;
        is.unusual |= simd::lane_bits((bytes - ' ') > 95) << i;
    }
    return is;
}

}  // namespace

// Finds the ends of tokens 64 bytes at a time, as bit masks. False if the text has anything but
// printable ASCII and single inner spaces.
bool Text::split_plain_ascii(size_t first, size_t last, size_t max_tokens) {
    const char* normal = bytes_.data();
    char* lower = bytes_.data() + lower_offset_;
    if (normal[last - 1] == ' ') return false;
    uint64_t letter_before = 0, digit_before = 0, word_before = 0, space_before = 1;
    uint64_t inner_apostrophes = 0;
    size_t count = token_count_, begin = first;
    for (size_t base = first; base <= last; base += kBlock) {
        const BlockClasses is = classify_and_lower(normal + base, lower + base);
        const uint64_t after_space = is.space << 1 | space_before;
        const uint64_t in_text = last - base >= kBlock ? ~0ULL : (1ULL << (last - base)) - 1;
        if ((is.unusual | (is.space & after_space)) & in_text) return false;
        if (count > max_tokens) continue;

        const char next = normal[base + kBlock];
        const uint64_t between_digits =
            (is.digit << 1 | digit_before) & (is.digit >> 1 | uint64_t{is_digit(next)} << 63);
        const uint64_t between_letters = (is.letter << 1 | letter_before) &
                                         (is.letter >> 1 | uint64_t{is_ascii_letter(next)} << 63);
        const uint64_t joined = is.apostrophe & between_letters;
        const uint64_t word = is.letter | is.digit | joined | (is.separator & between_digits);
        inner_apostrophes |= joined;

        if (tokens_.size() < count + kBlock + 2) tokens_.resize(count + kBlock + 2);
        Token* out = tokens_.data() + count;
        uint64_t ends = ~after_space & ~(word & (word << 1 | word_before)) & (in_text << 1 | 1);
        for (; ends; ends &= ends - 1) {
            const size_t end = base + trailing_zeros(ends);
            const uint32_t flags = kAsciiFlags.of[static_cast<uint8_t>(normal[begin])];
            if (inner_apostrophes) {
                out = write_word(out, lower, begin, end, flags);
            } else {
                *out++ = make_token(lower, begin, end, flags);
            }
            begin = end + (normal[end] == ' ');
        }
        count = out - tokens_.data();
        letter_before = is.letter >> 63;
        digit_before = is.digit >> 63;
        word_before = word >> 63;
        space_before = is.space >> 63;
    }
    token_count_ = count;
    return true;
}

void Text::split_unicode(size_t first_byte, size_t last_byte, size_t max_tokens) {
    if (characters_.size() < last_byte - first_byte) characters_.resize(last_byte - first_byte);
    char* lower = bytes_.data() + lower_offset_;
    size_t length = 0;
    for (size_t at = first_byte; at < last_byte; ++length) {
        char* out = lower + at;
        utf8::write(unicode::to_lower(characters_[length].code = utf8::next(normal(), at)), out);
    }
    lower[last_byte] = ' ';
    const auto code = [&](size_t i) { return i < length ? characters_[i].code : U' '; };
    const auto type = [&](size_t i) { return unicode::classify(code(i)); };
    const auto between = [&](size_t i, Class c) { return type(i - 1) == c && type(i + 1) == c; };
    const auto continues_word = [&](size_t i) {
        if (code(i) == U'\'') return between(i, Class::letter);
        if (code(i) == U'.' || code(i) == U',') return between(i, Class::digit);
        const Class c = type(i);
        return c == Class::letter || c == Class::digit || c == Class::extend;
    };

    size_t byte = first_byte;
    for (size_t i = 0; i < length && token_count_ <= max_tokens;) {
        const size_t begin = byte;
        const char32_t first = code(i);
        const Class kind = type(i);
        const bool word = kind == Class::letter || kind == Class::digit;
        do {
            utf8::next(normal(), byte);
            ++i;
        } while (word ? continues_word(i) : kind != Class::space && type(i) == Class::extend);
        if (kind == Class::space) continue;

        uint32_t flags = 0;
        if (word || kind == Class::han) flags |= Token::kWord;
        if (kind == Class::digit) flags |= Token::kNumber;
        if (unicode::to_lower(first) != first) flags |= Token::kCapitalized;
        if (tokens_.size() < token_count_ + 2) tokens_.resize(2 * token_count_ + 2);
        Token* out = write_word(&tokens_[token_count_], lower_data(), begin, byte, flags);
        token_count_ = out - tokens_.data();
    }
}

void Text::split_mixed(size_t max_tokens) {
    for_each_stretch(normal(), [&](size_t first, size_t last, bool is_plain) {
        if (is_plain) {
            split_plain_ascii(first, last, max_tokens);
        } else {
            split_unicode(first, last, max_tokens);
        }
        return token_count_ <= max_tokens;
    });
}

}  // namespace fastsim
