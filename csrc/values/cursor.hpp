// Walks a text in pieces: a piece is a token, except that "5km" is "5" and then "km".
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "base/ascii.hpp"
#include "text/text.hpp"

namespace fastsim::values {

inline bool has_digit(std::string_view text) {
    return std::any_of(text.begin(), text.end(), [](char c) { return is_digit(c); });
}
FASTSIM_INLINE bool among(std::string_view word, std::initializer_list<std::string_view> words) {
#pragma GCC unroll 16
    for (const std::string_view listed : words) {
        if (word == listed) return true;
    }
    return false;
}

// A reader copies a cursor to look ahead. Past the last token, every piece is empty.
class Cursor {
  public:
    Cursor(const Text& text, size_t token) : text_(&text) { enter(token); }

    const Text& text() const { return *text_; }
    uint32_t token() const { return token_; }
    uint32_t begin() const { return begin_; }
    bool done() const { return begin_ == end_; }

    std::string_view lower() const { return {text_->lower().data() + begin_, end_ - begin_}; }
    std::string_view cased() const { return {text_->normal().data() + begin_, end_ - begin_}; }
    size_t size() const { return end_ - begin_; }
    uint64_t hash() const {
        return !done() && size() == current().size ? current().hash : hash_padded(lower());
    }

    // Digits, with any commas and stops between them.
    bool is_figure() const { return !done() && is_digit(lower()[0]); }
    bool is_letters() const { return !done() && current().is_word() && !is_figure(); }
    bool is_capitalized() const { return !done() && is_upper(cased()[0]); }
    bool is(char mark) const { return size() == 1 && lower()[0] == mark; }
    bool is(std::string_view word) const { return lower() == word; }
    FASTSIM_INLINE bool is_any(std::initializer_list<std::string_view> words) const {
        return among(lower(), words);
    }
    // The value of plain digits, if there are from `fewest` to `most` (up to 9) of them; or -1.
    int integer(size_t fewest, size_t most) const {
        if (size() < fewest || size() > most) return -1;
        int value = 0;
        for (const char c : lower()) {
            if (!is_digit(c)) return -1;
            value = value * 10 + (c - '0');
        }
        return value;
    }

    // The characters on either side of the piece; a space at the ends of the text.
    char before() const { return begin_ ? text_->lower()[begin_ - 1] : ' '; }
    char after() const { return end_ < text_->lower().size() ? text_->lower()[end_] : ' '; }
    bool touches() const { return !done() && before() != ' '; }
    bool touches(char mark) const { return is(mark) && touches(); }
    bool starts_token() const { return done() || begin_ == current().begin; }
    // The token that lies `back` tokens before this one, or nothing.
    std::string_view earlier(size_t back = 1) const {
        return token_ >= back ? text_->lower(text_->tokens()[token_ - back]) : "";
    }

    Cursor& advance() {
        if (done()) return *this;
        if (end_ == current().end()) {
            enter(token_ + 1);
        } else {
            begin_ = end_;
            find_end();
        }
        return *this;
    }
    Cursor next() const { return Cursor(*this).advance(); }
    template <class Piece>
    bool skip(Piece piece) {
        return is(piece) && (advance(), true);
    }
    // Steps over a mark with no space on either side.
    bool skip_joining(char mark) { return touches(mark) && after() != ' ' && (advance(), true); }

  private:
    const Token& current() const { return text_->tokens()[token_]; }

    void enter(size_t token) {
        token_ = static_cast<uint32_t>(token);
        begin_ = end_ = static_cast<uint32_t>(text_->lower().size());
        if (token >= text_->tokens().size()) return;
        begin_ = current().begin;
        find_end();
    }

    void find_end() {
        const char* bytes = text_->lower().data();
        const auto in_figure = [](char c) { return is_digit(c) || c == ',' || c == '.'; };
        const uint32_t last = current().end();
        end_ = begin_ + 1;
        if (is_digit(bytes[begin_])) {
            while (end_ < last && in_figure(bytes[end_])) ++end_;
        } else {
            while (end_ < last && !is_digit(bytes[end_])) ++end_;
        }
    }

    const Text* text_;
    uint32_t token_, begin_, end_;
};

}  // namespace fastsim::values
