// models_test DUMP...: each model gives the scores that it gave in Python, on every SIMD path, and
// the same bits however it is called.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <thread>

#include "dump.hpp"

namespace fastsim {
namespace {

using Scores = std::vector<float>;

bool same_bits(float a, float b) { return std::memcmp(&a, &b, sizeof a) == 0; }

struct Cases {
    explicit Cases(const DumpedModel& model)
        : model(model),
          left(strings_of(model.arrays, "left")),
          right(strings_of(model.arrays, "right")),
          scores(model.score(left, right)) {}

    void expect_first(const Scores& found, const char* what) const {
        expect(std::equal(found.begin(), found.end(), scores.begin(), same_bits), what);
    }

    const DumpedModel& model;
    const std::vector<std::string_view> left, right;
    const Scores scores;
};

// Returns the largest difference.
float test_saved_scores(const Cases& cases) {
    const Span<float> saved = cases.model.arrays.unchecked<float>("scores", cases.scores.size());
    float largest = 0;
    for (size_t i = 0; i < saved.size(); ++i) {
        expect(std::isnan(saved[i]) == std::isnan(cases.scores[i]), "missing score");
        if (!std::isnan(saved[i]))
            largest = std::max(largest, std::abs(saved[i] - cases.scores[i]));
    }
    expect(largest <= 1e-4f, "score");
    return largest;
}

void test_shared_by_threads(const Cases& cases) {
    const Texts left = Texts(cases.left).slice(0, 100), right = Texts(cases.right).slice(0, 100);
    std::thread batches([&] { cases.expect_first(cases.model.score(left, right, 3), "batch"); });
    Scores singles;
    for (size_t i = 0; i < left.size(); ++i) {
        singles.push_back(cases.model.engine.single(left[i], right[i], true));
    }
    batches.join();
    cases.expect_first(singles, "single score");
}

void test_crossed_and_indexed(const Cases& cases) {
    constexpr size_t kCount = 12;
    const RunOptions options{3, nullptr, true};
    const Texts left = Texts(cases.left).slice(0, kCount);
    Scores matrix(kCount * kCount), found(kCount);
    cases.model.engine.crossed(left, Texts(cases.right).slice(0, kCount), {matrix.data()}, options);
    for (size_t i = 0; i < kCount; ++i) found[i] = matrix[i * kCount + i];
    cases.expect_first(found, "diagonal");

    std::vector<std::string_view> texts(left.begin(), left.end());
    texts.insert(texts.end(), cases.right.begin(), cases.right.end());
    int64_t places[2 * kCount];
    std::iota(places, places + 2 * kCount, 0);
    cases.model.engine.indexed(texts, places, places + kCount, kCount, {found.data()}, options);
    cases.expect_first(found, "indexed score");
}

void test_cutoff_zeroes_only_low_scores(const Cases& cases) {
    constexpr size_t kCount = 24;
    constexpr float kCutoff = 3.9f;
    const Texts left = Texts(cases.left).slice(0, kCount);
    const Texts right = Texts(cases.right).slice(0, kCount);
    Scores matrix(kCount * kCount);
    cases.model.engine.crossed(left, right, {matrix.data(), nullptr, nullptr, kCutoff},
                               {3, nullptr, true});
    const Scores paired = cases.model.score(left, right, 1, kCutoff);
    for (size_t i = 0; i < kCount; ++i) {
        const float wanted = cases.scores[i] < kCutoff ? 0 : cases.scores[i];
        expect(same_bits(paired[i], wanted) && same_bits(matrix[i * kCount + i], wanted), "cutoff");
    }
}

void test_refusal_names_the_first_bad_text(const Cases& cases) {
    std::vector<std::string_view> texts(300, "fine");
    texts[130] = texts[200] = "\xff";
    Scores scores(texts.size());
    size_t position = 0;
    try {
        cases.model.engine.paired(texts, texts, {scores.data()}, {3});
    } catch (const TextRefused& refused) {
        position = refused.position;
    }
    expect(position == 130, "place of a refusal");
}

// The bodies never end by themselves.
void test_interrupt_stops_every_thread() {
    try {
        run_chunks({0, 1, 2, 3, 4}, {3, [] { return 1; }}, [](Worker& worker, size_t, size_t) {
            for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) worker.poll();
        });
    } catch (const Interrupted&) {
        return;
    }
    expect(false, "end of an interrupted run");
}

}  // namespace
}  // namespace fastsim

int main(int count, char** paths) {
    using namespace fastsim;
    expect(count > 1, "number of dumps");
    test_interrupt_stops_every_thread();
    for (int i = 1; i < count; ++i) {
        const Dump dump = read_dump(paths[i]);
        const DumpedModel model(dump);
        on_each_path([&](const char* level) {
            const Cases cases(model);
            const float difference = test_saved_scores(cases);
            test_shared_by_threads(cases);
            test_crossed_and_indexed(cases);
            if (model.engine.rules().need_vectors()) test_cutoff_zeroes_only_low_scores(cases);
            test_refusal_names_the_first_bad_text(cases);
            std::printf("%s: the %s path passes, %g from Python\n", paths[i], level, difference);
        });
    }
}
