// Any two texts, with a tab between them, through every feature group and every metric.
#include <algorithm>
#include <cmath>

#include "api/metric_batches.hpp"
#include "dump.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace fastsim;
    static const Dump dumps[] = {read_dump("dumps/small.dump"),
                                 read_dump("dumps/small-with-options.dump")};
    static DumpedModel models[] = {DumpedModel(dumps[0]), DumpedModel(dumps[1])};
    DumpedModel& model = models[size % 2];

    const std::string_view both(reinterpret_cast<const char*>(data), size);
    const size_t tab = std::min(both.find('\t'), size);
    const std::vector<std::string_view> left{both.substr(0, tab)}, right{both.substr(tab)};
    const RunOptions lenient{1, nullptr, true};

    std::vector<std::vector<float>> rows;
    on_each_path([&](const char*) {
        std::vector<float>& row = rows.emplace_back(model.plan.width());
        uint8_t state;
        model.engine.paired(left, right, {nullptr, row.data(), &state}, lenient);
        if (state == kPairMissing) return;
        for (const float value : row) expect(std::isfinite(value), "feature");
        expect(row == rows[0], "features, against the portable path's,");
    });

    // The whole input is a second reference, for half of the inputs.
    const std::vector<std::string_view> references{right[0], both};
    const int64_t offsets[] = {0, static_cast<int64_t>(1 + size / 4 % 2)};
    double out[3 * (kChrfCharacterOrders + 2)];
    const MetricBatch batch{left, references, offsets, lenient, out};
    const auto expect_within = [&](double most, const char* what) {
        expect(std::isnan(out[0]) || (out[0] >= 0 && out[0] <= most * (1 + 1e-9)), what);
    };
    bleu_batch(batch), expect_within(1, "BLEU");
    bleu_counts_batch(batch), expect_within(size, "BLEU's length");
    ter_counts_batch(batch), expect_within(2.0 * size, "TER's edits");
    chrf_batch(batch, {2, 2}), expect_within(1, "chrF++");
    chrf_counts_batch(batch, {2, 2}), expect_within(size, "chrF's characters");
    for (int variant = 0; variant < 4; ++variant) {
        rouge_batch(batch, static_cast<RougeVariant>(variant), size % 2), expect_within(1, "ROUGE");
    }
    nist_batch(batch, 5, true), expect_within(100, "NIST");
    meteor_batch(batch, model.plan, 15, size / 2 % 2), expect_within(1, "METEOR");
    beer_batch(batch, model.plan), expect_within(1, "BEER");
    return 0;
}
