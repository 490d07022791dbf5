// A text, normalised and split into tokens. Twin: tests/reference/tokenizer.py.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/span.hpp"
#include "text/hash.hpp"
#include "text/unicode.hpp"

namespace fastsim {

// Model files state theirs by number, so none ever changes. Each does all that those before it do.
enum class Tokenizer : int32_t {
    canonical = 1,  // NFC, straight quotes, single spaces and none at the ends
    folding = 2,    // see text/folding.hpp
    latest = folding
};

struct Token {
    enum Flag : uint32_t { kWord = 1, kNumber = 2, kCapitalized = 4 };

    uint64_t hash;       // hash_word of the lower-cased token
    uint32_t begin;      // in bytes, into both normal() and lower()
    uint32_t size : 28;  // in bytes
    uint32_t flags : 4;

    uint32_t end() const { return begin + size; }
    bool is_word() const { return flags & kWord; }      // starts with a letter or a digit
    bool is_number() const { return flags & kNumber; }  // starts with a digit
    bool is_capitalized() const { return flags & kCapitalized; }
};

enum class TextStatus : uint8_t {
    ok,
    blank,
    too_many_characters,
    too_many_tokens,
    lone_surrogate,
    invalid_utf8
};

// What a text may hold, unless a plan allows more.
struct TextLimits {
    size_t characters = 65536;
    size_t tokens = 4096;
};

// Where a token stands in the user's own text, in code points.
struct SourceSpan {
    uint32_t begin, end;
};

// Meant to be reused: assign() allocates only when a text is longer than all before it.
class Text {
  public:
    // Readable bytes after the end of normal() and lower(), for wide loads.
    static constexpr size_t kPadding = 80;

    // `raw` is untrusted UTF-8 and must outlive its use here. Unless ok, there are no tokens.
    TextStatus assign(std::string_view raw, TextLimits limits = {},
                      Tokenizer tokenizer = Tokenizer::canonical);

    std::string_view raw() const { return raw_; }
    // The text as its tokeniser rewrote it.
    std::string_view normal() const { return {bytes_.data(), size_}; }
    // normal() in lower case, byte for byte at the same offsets.
    std::string_view lower() const { return {lower_data(), size_}; }
    std::string_view normal(const Token& t) const { return {bytes_.data() + t.begin, t.size}; }
    std::string_view lower(const Token& t) const { return {lower_data() + t.begin, t.size}; }
    Span<Token> tokens() const { return {tokens_.data(), token_count_}; }
    bool is_ascii() const { return ascii_; }
    Tokenizer tokenizer() const { return tokenizer_; }

    // Appends one span a token, by way of a SourceMap.
    void append_source_spans(std::vector<SourceSpan>& out) const;

  private:
    const char* lower_data() const { return bytes_.data() + lower_offset_; }
    void reserve(size_t size);
    void set_size(size_t size);
    bool collapse_ascii_spaces();
    TextStatus normalize();
    void split_mixed(size_t max_tokens);
    // These two append the tokens of the bytes [first, last), which are whole words.
    bool split_plain_ascii(size_t first, size_t last, size_t max_tokens);
    void split_unicode(size_t first, size_t last, size_t max_tokens);

    std::string_view raw_;
    std::vector<char> bytes_;  // normal, padding, lower, padding
    std::vector<Token> tokens_;
    std::vector<unicode::Character> characters_, spare_;
    std::vector<char> rewritten_;  // scratch
    size_t size_ = 0, lower_offset_ = 0, token_count_ = 0;
    Tokenizer tokenizer_ = Tokenizer::canonical;
    bool ascii_ = true;
};

// Leads from normal() back to the user's own text. Normalises again, so it is not for scoring.
class SourceMap {
  public:
    explicit SourceMap(const Text& text);

    // Where the bytes [begin, end) of normal() came from; begin < end. A part of what one character
    // became, such as the 2 of ½, has that whole character.
    SourceSpan span(uint32_t begin, uint32_t end) const;

  private:
    std::vector<uint32_t> origins_;  // of each byte, then the end; none if nothing was rewritten
};

}  // namespace fastsim
