// Values lie on whole tokens, start only where the header says, and relate symmetrically.
#include <cmath>
#include <vector>

#include "expect.hpp"
#include "values/values.hpp"

namespace fastsim::values {
namespace {

std::vector<Value> read_at_every_token(const Text& text, Options options) {
    std::vector<Value> found;
    const Span<Token> tokens = text.tokens();
    for (size_t i = 0; i < tokens.size(); ++i) {
        Value value;
        if (!read_value(text, i, value, options)) continue;
        expect(may_start_value(text, i), "start");
        expect(value.kind != Kind::none && std::isfinite(value.amount), "kind and amount");
        expect(value.next_token > i && value.next_token <= tokens.size(), "next token");
        expect(value.begin == tokens[i].begin, "first byte");
        expect(value.end == tokens[value.next_token - 1].end(), "last byte");
        found.push_back(value);
    }
    return found;
}

}  // namespace
}  // namespace fastsim::values

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace fastsim;
    using namespace fastsim::values;
    Text text;
    text.assign({reinterpret_cast<const char*>(data), size}, {}, Tokenizer::folding);
    for (const bool decimal_comma : {false, true}) {
        const std::vector<Value> found = read_at_every_token(text, {decimal_comma});
        for (const Value& a : found) {
            for (const Value& b : found) {
                expect(relate(a, b) == relate(b, a), "symmetry");
                if (a.identity != b.identity) continue;
                expect(a.like[0] == b.like[0] && a.like[1] == b.like[1], "words of equal values");
            }
        }
    }
    return 0;
}
