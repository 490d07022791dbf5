// Two texts in any mixture of scripts, with a tab between them, through the default model and
// the check of the language. Half of the inputs meet a glossary whose entries are random bytes.
#include <algorithm>
#include <cmath>

#include "api/unread_languages.hpp"
#include "dump.hpp"
#include "text/utf8.hpp"

namespace fastsim {
namespace {

// The fuzzer's bytes are seldom valid UTF-8 for long, so a stray byte becomes a letter or a mark.
std::string valid_text(std::string_view bytes) {
    constexpr char32_t kScripts[] = {0xC0,  0x300, 0x391,  0x410,  0x5B0,  0x621,
                                     0x901, 0xE01, 0x3041, 0x4E00, 0xAC00, 0xFF01};
    const char32_t script = kScripts[bytes.size() % std::size(kScripts)];
    std::string valid;
    for (size_t at = 0, begin = 0; at < bytes.size(); begin = at) {
        char32_t code = utf8::next(bytes, at);
        if (code == utf8::kInvalid || utf8::is_surrogate(code))
            code = script + (bytes[begin] & 127);
        char letter[4];
        valid.append(letter, utf8::write(code, letter));
    }
    return valid;
}

}  // namespace
}  // namespace fastsim

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace fastsim;
    static const Dump dumps[] = {read_dump("dumps/default.dump"),
                                 read_dump("dumps/multilingual-noise.dump")};
    static DumpedModel models[] = {DumpedModel(dumps[0]), DumpedModel(dumps[1])};

    const std::string both = valid_text({reinterpret_cast<const char*>(data), size});
    const size_t tab = std::min(both.find('\t'), both.size());
    std::string left = both.substr(0, tab), right = tab < both.size() ? both.substr(tab) : "Ja.";
    while (size % 32 == 31 && left.size() < 3000) left += left + right;
    const std::vector<std::string_view> texts{left, right}, swapped{right, left};
    is_much_not_english(models[0].plan.resource<languages::Identifier>(), texts);
    is_much_not_in_glossary(models[size / 32 % 2].plan, texts);

    std::vector<float> first;
    on_each_path([&](const char*) {
        const std::vector<float> scores = models[size / 32 % 2].score(texts, swapped);
        if (std::isnan(scores[0])) return;
        expect(scores[0] >= 0 && scores[0] <= 5, "score");
        expect(std::abs(scores[0] - scores[1]) < 1e-4f, "score with the texts swapped");
        if (first.empty()) first = scores;
        expect(scores == first, "score, against the portable path's,");
    });
    return 0;
}
