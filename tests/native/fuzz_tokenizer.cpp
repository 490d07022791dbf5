// Any bytes are refused, or give tokens that tile the text and that both splitters agree on.
#include <string>

#include "expect.hpp"
#include "text/folding.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace fastsim {
namespace {

void expect_tiling(const Text& text) {
    size_t at = 0;
    for (const Token& token : text.tokens()) {
        at += at > 0 && text.normal()[at] == ' ';
        expect(token.begin == at && token.size > 0, "start of a token");
        expect(token.hash == hash_word(text.lower(token)), "hash");
        at = token.end();
    }
    expect(at == text.normal().size(), "end of the tokens");
}

void expect_ordered_spans(const Text& text) {
    std::vector<SourceSpan> spans;
    text.append_source_spans(spans);
    expect(spans.size() == text.tokens().size(), "number of spans");
    SourceSpan last{};
    for (const SourceSpan& span : spans) {
        // Only the tokens that one character became share a place.
        const bool may_share = text.tokenizer() >= Tokenizer::folding;
        expect((may_share ? last.begin : last.end) <= span.begin && last.end <= span.end, "order");
        expect(span.begin <= span.end, "span");
        last = span;
    }
    expect(last.end <= utf8::length(text.raw()), "last span");
}

void expect_stripping_fits(const Text& text) {
    for (const Token& token : text.tokens()) {
        std::vector<char> out(token.size);
        expect(unicode::strip_accents(text.lower(token), out.data()) > 0, "stripped word");
    }
}

// A last word that is not ASCII sends the text through the general splitter.
void expect_stable(const Text& text) {
    const std::string longer = std::string(text.normal()) + " é";
    Text again;
    expect(again.assign(longer, {SIZE_MAX, SIZE_MAX}) == TextStatus::ok, "status of a normal form");
    expect(again.normal() == longer, "normal form of a normal form");
    expect(again.tokens().size() == text.tokens().size() + 1, "number of tokens");
    for (size_t i = 0; i < text.tokens().size(); ++i) {
        const Token &a = text.tokens()[i], &b = again.tokens()[i];
        expect(a.begin == b.begin && a.hash == b.hash && a.flags == b.flags, "token");
    }
}

}  // namespace
}  // namespace fastsim

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace fastsim;
    // Low limits, so that short inputs pass them.
    constexpr TextLimits kLimits{600, 150};
    Text text;
    for (const Tokenizer tokenizer : {Tokenizer::canonical, Tokenizer::folding}) {
        const std::string_view raw(reinterpret_cast<const char*>(data), size);
        if (text.assign(raw, kLimits, tokenizer) != TextStatus::ok) {
            expect(text.tokens().empty(), "tokens of a refused text");
            continue;
        }
        expect(text.tokens().size() <= kLimits.tokens, "limit");
        expect_tiling(text);
        expect_ordered_spans(text);
        expect_stripping_fits(text);
        expect_stable(text);
    }
    return 0;
}
