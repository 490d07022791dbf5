// Any two texts, with a tab between them, through the aligner as the bundled models have it: alone,
// repeated into documents, and as rows that share text.
#include <algorithm>
#include <cmath>

#include "dump.hpp"
#include "search/shared_text.hpp"
#include "search/text_keys.hpp"

namespace fastsim {
namespace {

void check_scores(const DumpedModel& model, Texts texts) {
    const std::vector<std::string_view> swapped{texts[1], texts[0]};
    std::vector<float> first;
    on_each_path([&](const char*) {
        const std::vector<float> scores = model.score(texts, swapped);
        if (std::isnan(scores[0])) return;
        expect(scores[0] >= 0 && scores[0] <= 5, "score");
        expect(std::abs(scores[0] - scores[1]) < 1e-4f, "score with the texts swapped");
        if (first.empty()) first = scores;
        expect(scores == first, "score, against the portable path's,");
    });
}

void check_shared_text(Texts texts) {
    constexpr size_t kRows = 12;
    std::vector<std::string> rows, own;
    for (size_t i = 0; i < kRows; ++i) {
        rows.push_back(std::string(texts[0]) + " " +
                       std::string(texts[1].substr(i * texts[1].size() / kRows)));
    }
    const std::vector<std::string_view> views(rows.begin(), rows.end());
    uint64_t keys[kRows];
    uint8_t is_framed[kRows];
    search::own_texts(views, search::common_phrases(views, {}), {}, own, keys, is_framed);
    expect(own.size() == kRows, "number of own texts");
    search::differing_texts(Texts(views).slice(0, 1), Texts(views).slice(5, 6), {}, own);
    search::number_keys(views, keys);
}

}  // namespace
}  // namespace fastsim

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace fastsim;
    static const Dump dumps[] = {read_dump("dumps/default.dump"),
                                 read_dump("dumps/small-format2.dump")};
    static const DumpedModel models[] = {DumpedModel(dumps[0]), DumpedModel(dumps[1])};

    const std::string_view both(reinterpret_cast<const char*>(data), size);
    const size_t tab = std::min(both.find('\t'), size);
    std::string left(both.substr(0, tab)), right(both.substr(tab));
    check_shared_text(std::vector<std::string_view>{left, right});
    while (size % 16 == 15 && left.size() + right.size() < 4000) {
        left += " " + left + right;
        right += ". " + right;
    }
    check_scores(models[size / 16 % 2], std::vector<std::string_view>{left, right});
    return 0;
}
