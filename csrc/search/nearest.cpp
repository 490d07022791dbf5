#include "search/nearest.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "aligner/text_vector.hpp"
#include "base/compiler.hpp"

namespace fastsim::search {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr size_t kRowsBetweenPolls = 1 << 14;

struct Neighbour {
    float cosine;
    int64_t row;
};

constexpr auto is_nearer = [](const Neighbour& a, const Neighbour& b) {
    return a.cosine > b.cosine || (a.cosine == b.cosine && a.row < b.row);
};

// Keeps the nearest `count`, in order. Sorting only once a list has doubled beats a heap.
void trim(std::vector<Neighbour>& list, size_t count) {
    std::sort(list.begin(), list.end(), is_nearer);
    list.resize(std::min(list.size(), count));
}

}  // namespace

void nearest_rows(simd::VectorRows queries, simd::VectorRows rows, const float* least,
                  const int64_t* ends, size_t count, const RunOptions& options, float* cosines,
                  int64_t* found) {
    const size_t step = std::clamp<size_t>(queries.count / options.workers / 32, 1, 4) * 32;
    std::vector<size_t> bounds{0};
    while (bounds.back() < queries.count)
        bounds.push_back(std::min(bounds.back() + step, queries.count));
    run_chunks(bounds, options, [&](Worker& worker, size_t begin, size_t end) {
        std::vector<std::vector<Neighbour>> lists(end - begin);
        simd::CosineScan scan;
        scan.set_queries(queries.slice(begin, end), 0);
        for (size_t query = begin; query < end; ++query) scan.least(query - begin) = least[query];
        const size_t last =
            std::clamp<int64_t>(*std::max_element(ends + begin, ends + end), 0, rows.count);
        for (size_t first = 0; first < last; first += kRowsBetweenPolls) {
            worker.poll();
            const auto offer = [&](size_t query, size_t place, float cosine) {
                const auto row = static_cast<int64_t>(first + place);
                if (row >= ends[begin + query]) return;
                std::vector<Neighbour>& list = lists[query];
                list.push_back({cosine, row});
                if (list.size() < 2 * count) return;
                trim(list, count);
                scan.least(query) = std::nextafter(list.back().cosine, kInfinity);
            };
            scan.scan(rows.slice(first, std::min(first + kRowsBetweenPolls, last)), offer);
        }
        for (size_t query = begin; query < end; ++query) {
            std::vector<Neighbour>& list = lists[query - begin];
            trim(list, count);
            list.resize(count, {-kInfinity, -1});
            for (size_t k = 0; k < count; ++k) {
                cosines[query * count + k] = list[k].cosine;
                found[query * count + k] = list[k].row;
            }
        }
    });
}

void pair_cosines(simd::VectorRows left, const int64_t* i, simd::VectorRows right, const int64_t* j,
                  size_t count, float* cosines) {
    constexpr size_t kAhead = 8;
    for (size_t k = 0; k < count; ++k) {
        if (k + kAhead < count && j[k + kAhead] >= 0) {
            for (size_t at = 0; at < right.dim; at += 64)
                prefetch_line(right.row(j[k + kAhead]) + at);
            prefetch_line(right.scales + j[k + kAhead]);
        }
        cosines[k] = j[k] < 0 ? -kInfinity
                              : aligner::cosine({left.row(i[k]), left.scales[i[k]]},
                                                {right.row(j[k]), right.scales[j[k]]}, left.dim);
    }
}

}  // namespace fastsim::search
