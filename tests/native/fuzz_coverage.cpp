// Any part and whole, with a tab between them, through coverage and the index of parts.
#include <algorithm>

#include "api/coverage_trace.hpp"
#include "api/part_index.hpp"
#include "dump.hpp"
#include "text/utf8.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace fastsim;
    static const Dump dump = read_dump("dumps/coverage.dump");
    static DumpedModel model(dump);

    // The fuzzer's bytes are seldom valid UTF-8 for long, so what is not becomes a space.
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    std::string valid;
    for (size_t at = 0, begin = 0; at < size; begin = at) {
        const char32_t code = utf8::next(bytes, at);
        valid += code == utf8::kInvalid || utf8::is_surrogate(code)
                     ? " "
                     : bytes.substr(begin, at - begin);
    }
    const std::string_view both = valid;
    const size_t tab = std::min(both.find('\t'), both.size());
    const std::vector<std::string_view> texts{both.substr(0, tab), both.substr(tab)};
    const std::vector<std::string_view> swapped{texts[1], texts[0]};

    std::vector<CoveredClaim> claims;
    std::vector<CoveredWord> words;
    trace_coverage(model.plan, texts, swapped, claims, words);
    for (const CoveredWord& word : words) {
        expect(word.likeness >= 0 && word.likeness <= 1 && word.claim < claims.size(), "word");
        expect(word.place.end <= utf8::length(texts[claims[word.claim].pair]), "place");
    }

    const std::vector<PartInText> found =
        PartIndex(model.plan, texts, {}).find(texts, SIZE_MAX, {});
    for (const CoveredClaim& claim : claims) {
        expect(claim.covered >= 0 && claim.covered <= 1, "claim");
        const auto is_own_copy = [&](PartInText p) {
            return p.part == claim.pair && p.text == claim.pair && p.is_copy;
        };
        expect(std::any_of(found.begin(), found.end(), is_own_copy), "copy of a text in itself");
    }
    return 0;
}
