// Two texts, with a tab between them, through a model with synonyms and through its inspector.
#include <algorithm>
#include <cmath>

#include "dump.hpp"
#include "explain/inspector.hpp"
#include "text/utf8.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace fastsim;
    static const Dump dump = read_dump("dumps/taught.dump"),
                      guards = read_dump("dumps/guards.arrays");
    static DumpedModel model(dump);
    static const explain::Inspector inspector(model.plan, arrays_of(guards));

    const std::string_view both(reinterpret_cast<const char*>(data), size);
    const size_t tab = std::min(both.find('\t'), size / 2);
    const std::vector<std::string_view> texts{both.substr(0, tab), both.substr(tab)};
    const std::vector<std::string_view> swapped{texts[1], texts[0]};
    const std::vector<float> scores = model.score(texts, swapped);
    if (std::isnan(scores[0])) return 0;
    expect(scores[0] == scores[1], "score with the texts swapped");

    const explain::Trace trace = inspector.trace(texts[0], texts[1]);
    size_t sizes[2] = {};
    for (const explain::TracedUnit& unit : trace.units) ++sizes[unit.side];
    for (const explain::TracedUnit& unit : trace.units) {
        expect(std::max(unit.partner, unit.rival) < sizes[1 - unit.side], "partner");
        expect(unit.begin < unit.end && unit.end <= utf8::length(texts[unit.side]), "place");
    }
    return 0;
}
