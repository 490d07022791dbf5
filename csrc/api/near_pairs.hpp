// All pairs of text vectors within a radius.
#pragma once

#include <algorithm>
#include <vector>

#include "base/parallel.hpp"
#include "simd/cosine_scan.hpp"

namespace fastsim {

// Python reads these through a NumPy record type with the same fields.
struct NearPair {
    uint32_t query, row;
    float cosine;
};

// The pairs whose cosine is least[query] or more, by query and then by row. Each query meets only
// the rows before ends[query], which lets a list meet itself once.
inline std::vector<NearPair> near_pairs(simd::VectorRows queries, simd::VectorRows rows,
                                        const float* least, const int64_t* ends,
                                        const RunOptions& options) {
    constexpr size_t kRowsBetweenPolls = 1 << 14;
    const size_t step = std::clamp<size_t>(queries.count / options.workers / 32, 1, 4) * 32;
    std::vector<size_t> bounds{0};
    while (bounds.back() < queries.count)
        bounds.push_back(std::min(bounds.back() + step, queries.count));
    std::vector<std::vector<NearPair>> parts(bounds.size() - 1);
    run_chunks(bounds, options, [&](Worker& worker, size_t begin, size_t end) {
        std::vector<NearPair> part;
        simd::CosineScan scan;
        scan.set_queries(queries.slice(begin, end), 0);
        for (size_t query = begin; query < end; ++query) scan.least(query - begin) = least[query];
        const size_t count =
            std::clamp<int64_t>(*std::max_element(ends + begin, ends + end), 0, rows.count);
        for (size_t first = 0; first < count; first += kRowsBetweenPolls) {
            worker.poll();
            const auto add = [&](size_t query, size_t row, float cosine) {
                const NearPair pair{uint32_t(begin + query), uint32_t(first + row), cosine};
                if (pair.row < ends[pair.query]) part.push_back(pair);
            };
            scan.scan(rows.slice(first, std::min(first + kRowsBetweenPolls, count)), add);
        }
        std::stable_sort(part.begin(), part.end(),
                         [](const NearPair& a, const NearPair& b) { return a.query < b.query; });
        parts[begin / step] = std::move(part);
    });
    std::vector<NearPair> pairs;
    for (const auto& part : parts) pairs.insert(pairs.end(), part.begin(), part.end());
    return pairs;
}

}  // namespace fastsim
