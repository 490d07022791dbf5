// The parts of Text that turn a user's bytes into normal form.
#include "text/text.hpp"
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
TextStatus to_normal_form(std::string_view raw, std::vector<Character>& out) {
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

TextStatus Text::assign(std::string_view raw, TextLimits limits) {
    raw_ = raw;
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
    if (!split_plain_ascii(limits.tokens)) {
        status = normalize();
        if (status == TextStatus::ok && !(ascii_ && split_plain_ascii(limits.tokens))) {
            split_unicode(limits.tokens);
        }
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

TextStatus Text::normalize() {
    const TextStatus status = to_normal_form(raw_, characters_);
    if (status != TextStatus::ok) return status;
    characters_.pop_back();
    reserve(4 * characters_.size());
    size_t size = 0;
    char *normal = bytes_.data(), *lower = normal + lower_offset_;
    for (Character c : characters_) {
        utf8::write(unicode::to_lower(c.code), lower + size);
        size += utf8::write(c.code, normal + size);
    }
    set_size(size);
    ascii_ = size == characters_.size();
    return status;
}

void Text::append_source_spans(std::vector<SourceSpan>& out) const {
    if (raw_ == normal() && ascii_) {
        for (const Token& token : tokens()) out.push_back({token.begin, token.end()});
        return;
    }
    std::vector<Character> characters;
    to_normal_form(raw_, characters);
    size_t index = 0, byte = 0;
    const auto origin = [&](size_t offset) {
        index += utf8::length(normal().substr(byte, offset - byte));
        byte = offset;
        return characters[index].origin;
    };
    for (const Token& token : tokens()) out.push_back({origin(token.begin), origin(token.end())});
}

}  // namespace fastsim
