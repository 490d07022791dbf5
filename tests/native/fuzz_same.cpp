// Two texts, with a tab between them, through `same` and the keys of their wording. Without a tab,
// the second is the first with a byte left out, since the guards look only at pairs that are near.
#include <algorithm>
#include <cmath>

#include "dump.hpp"
#include "scoring/sameness.hpp"

namespace fastsim {
namespace {

struct Judges {
    const Dump english_dump = read_dump("dumps/default.dump"),
               matcher_dump = read_dump("dumps/matcher.dump"),
               lexicon_dump = read_dump("dumps/guards.arrays");
    DumpedModel english{english_dump}, matcher{matcher_dump};
    const Arrays lexicon = arrays_of(lexicon_dump);
    const Sameness sameness{matcher.plan, {&english.engine, 0.7f, false, true}, lexicon};
};

}  // namespace
}  // namespace fastsim

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace fastsim;
    static const Judges judges;
    const Sameness& sameness = judges.sameness;

    const std::string both(reinterpret_cast<const char*>(data), size);
    const size_t tab = both.find('\t');
    std::string left = both.substr(0, tab), right = tab == both.npos ? both : both.substr(tab + 1);
    if (tab == both.npos && size > 0) right.erase(data[0] % size, 1);
    // Long texts are judged change by change.
    if (size % 16 == 9) left += right + left + left, right += right + right + right;
    const std::vector<std::string_view> texts{left, right}, swapped{right, left};
    const RunOptions lenient{1, nullptr, true};

    same::Sketch sketches[2];
    sameness.sketch(texts, sketches, lenient);
    const same::WordingKeys& keys = sketches[0].keys;
    expect(keys[0] == 0 || keys[0] != keys[1], "second key");

    float chances[2];
    sameness.paired(texts, swapped, chances, 0, lenient);
    if (std::isnan(chances[0])) return 0;
    expect(chances[0] >= 0 && chances[0] <= 1, "chance");
    expect(chances[0] == chances[1], "chance with the texts swapped");
    const SameVerdict verdict = sameness.explain(left, right);
    expect(verdict.chance == chances[0], "chance of the explanation");
    expect(verdict.left.end <= left.size() && verdict.right.end <= right.size(), "span");
    return 0;
}
