// The parts of Text that turn a user's bytes into normal form.
#include "base/ascii.hpp"
#include "text/folding.hpp"
#include "text/text.hpp"
#include "text/unusual_words.hpp"
#include "text/utf8.hpp"

namespace fastsim {
namespace {

using unicode::Character;

char32_t plain_form(char32_t code) {
    if (code >= 0x2018 && code <= 0x201B) return U'\'';
    if (code >= 0x201C && code <= 0x201F) return U'"';
    return unicode::classify(code) == unicode::Class::space ? U' ' : code;
}

// Leaves the normal form in `out`, and after it a space whose origin is where the text ends.
TextStatus to_normal_form(std::string_view raw, Tokenizer tokenizer, std::vector<Character>& out,
                          std::vector<Character>& spare) {
    out.resize(raw.size() + 1);
    uint32_t count = 0;
    for (size_t at = 0; at < raw.size(); ++count) {
        const char32_t code = utf8::next(raw, at);
        if (code == utf8::kInvalid) return TextStatus::invalid_utf8;
        if (utf8::is_surrogate(code)) return TextStatus::lone_surrogate;
        out[count] = {code, count};
    }
    out[count] = {U' ', count};
    out.resize(count + 1);
    if (tokenizer >= Tokenizer::folding) unicode::fold(out, spare);
    unicode::compose(out);

    size_t kept = 0;
    char32_t previous = U' ';
    for (Character c : out) {
        c.code = plain_form(c.code);
        if (c.code != U' ' || previous != U' ') out[kept++] = c;
        previous = c.code;
    }
    out.resize(kept);
    return kept ? TextStatus::ok : TextStatus::blank;
}

}  // namespace

TextStatus Text::assign(std::string_view raw, TextLimits limits, Tokenizer tokenizer) {
    raw_ = raw;
    tokenizer_ = tokenizer;
    size_ = token_count_ = 0;
    if (raw.empty()) return TextStatus::blank;
    if (raw.size() > limits.characters &&
        (raw.size() / 4 > limits.characters || utf8::length(raw) > limits.characters)) {
        return TextStatus::too_many_characters;
    }
    reserve(raw.size());
    std::memcpy(bytes_.data(), raw.data(), raw.size());
    set_size(raw.size());
    ascii_ = true;
    TextStatus status = TextStatus::ok;
    // Most text is in normal form already, and the fast splitter finds out as it goes.
    const bool is_escaped = tokenizer >= Tokenizer::folding && unicode::has_escape(raw);
    const auto split_plain = [&] { return split_plain_ascii(0, size_, limits.tokens); };
    if (is_escaped || !(split_plain() || (collapse_ascii_spaces() && split_plain()))) {
        status = normalize();
        if (status == TextStatus::ok) split_mixed(limits.tokens);
    }
    if (status == TextStatus::ok && token_count_ > limits.tokens)
        status = TextStatus::too_many_tokens;
    if (status != TextStatus::ok) size_ = token_count_ = 0;
    return status;
}

void Text::reserve(size_t size) {
    lower_offset_ = size + kPadding;
    if (bytes_.size() < 2 * lower_offset_) bytes_.resize(2 * lower_offset_);
}

void Text::set_size(size_t size) {
    size_ = size;
    std::memset(bytes_.data() + size, ' ', kPadding);
}

// The normal form of ASCII with line breaks, tabs or runs of spaces. False for any other text.
bool Text::collapse_ascii_spaces() {
    if (!fastsim::is_ascii(raw_)) return false;
    char* out = bytes_.data();
    bool after_space = true;
    for (char byte : raw_) {
        const auto code = static_cast<unsigned>(byte);
        const bool is_space = (code - '\t' < 5) | (code - 0x1C < 5);
        *out = is_space ? ' ' : byte;
        out += !(is_space & after_space);
        after_space = is_space;
    }
    if (out == bytes_.data()) return false;
    set_size(out - bytes_.data() - after_space);
    return true;
}

TextStatus Text::normalize() {
    TextStatus status = TextStatus::ok;
    size_t size = 0;
    const auto make_room = [&](size_t bytes) {
        if (rewritten_.size() <= size + bytes) rewritten_.resize(2 * (size + bytes) + 1);
    };
    // Each stretch is written with a space after it.
    for_each_stretch(normal(), [&](size_t first, size_t last, bool is_plain) {
        const std::string_view stretch = normal().substr(first, last - first);
        if (is_plain) {
            make_room(stretch.size());
            size += stretch.copy(&rewritten_[size], stretch.size());
            rewritten_[size++] = ' ';
            return true;
        }
        const TextStatus own = to_normal_form(stretch, tokenizer_, characters_, spare_);
        if (own == TextStatus::blank) return true;
        if ((status = own) != TextStatus::ok) return false;
        make_room(4 * characters_.size());
        char* out = rewritten_.data();
        for (Character c : characters_) {
            size += utf8::write(c.code, out + size);
            ascii_ &= c.code < 0x80;
        }
        return true;
    });
    if (status != TextStatus::ok) return status;
    if (size == 0) return TextStatus::blank;
    reserve(--size);
    std::memcpy(bytes_.data(), rewritten_.data(), size);
    set_size(size);
    return status;
}

void Text::append_source_spans(std::vector<SourceSpan>& out) const {
    const SourceMap map(*this);
    for (const Token& token : tokens()) out.push_back(map.span(token.begin, token.end()));
}

SourceMap::SourceMap(const Text& text) {
    if (text.normal().empty() || (text.raw() == text.normal() && text.is_ascii())) return;
    std::vector<Character> characters, spare;
    to_normal_form(text.raw(), text.tokenizer(), characters, spare);
    char bytes[4];
    for (Character c : characters)
        origins_.insert(origins_.end(), utf8::write(c.code, bytes), c.origin);
}

SourceSpan SourceMap::span(uint32_t begin, uint32_t end) const {
    if (origins_.empty()) return {begin, end};
    const uint32_t last = origins_[end - 1];
    while (end + 1 < origins_.size() && origins_[end] == last) ++end;
    return {origins_[begin], origins_[end]};
}

}  // namespace fastsim
