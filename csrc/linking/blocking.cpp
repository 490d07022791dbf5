#include "linking/blocking.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace fastsim::linking {
namespace {

constexpr size_t kShortlistFactor = 4;

struct Scored {
    float score;
    int32_t row;

    bool operator<(const Scored& other) const {
        return score != other.score ? score > other.score : row < other.row;
    }
};

struct Scratch {
    std::vector<float> sums, query;  // by row and by key; all zero between queries
    std::vector<int32_t> touched;
    std::vector<std::pair<int64_t, int64_t>> keys;  // how many rows have it; its place in queries
    std::vector<Scored> leaders;
};

void keep_best(std::vector<Scored>& rows, size_t count) {
    if (rows.size() <= count) return;
    std::nth_element(rows.begin(), rows.begin() + (count - 1), rows.end());
    rows.resize(count);
}

// Returns how many rows were touched.
size_t follow_keys(SparseRows queries, size_t query, SparseRows postings, int64_t budget,
                   Scratch& s) {
    s.keys.clear();
    for (int64_t at = queries.starts[query]; at < queries.starts[query + 1]; ++at) {
        const int32_t key = queries.columns[at];
        s.keys.emplace_back(postings.starts[key + 1] - postings.starts[key], at);
    }
    std::sort(s.keys.begin(), s.keys.end());
    size_t touched = 0;
    for (const auto& [length, at] : s.keys) {
        // Part of a list would favour the first rows, so it is only better than nothing.
        if (length > budget && touched > 1) break;
        const int64_t first = postings.starts[queries.columns[at]];
        const int64_t last = first + std::min(length, budget);
        const float weight = queries.values[at];
        for (int64_t p = first; p < last; ++p) {
            const int32_t row = postings.columns[p];
            s.touched[touched] = row;
            touched += s.sums[row] == 0;
            s.sums[row] += weight * postings.values[p];
        }
        budget -= last - first;
    }
    return touched;
}

void shortlist(size_t touched, size_t count, Scratch& s) {
    s.leaders.clear();
    float least = 0;
    for (size_t t = 0; t < touched; ++t) {
        const float sum = std::exchange(s.sums[s.touched[t]], 0.0f);
        if (sum <= least) continue;
        s.leaders.push_back({sum, s.touched[t]});
        if (s.leaders.size() == 2 * count) {
            keep_best(s.leaders, count);
            least = s.leaders.back().score;
        }
    }
    keep_best(s.leaders, count);
}

void score_in_full(SparseRows queries, size_t query, SparseRows rows, Scratch& s) {
    const int64_t first = queries.starts[query], last = queries.starts[query + 1];
    for (int64_t at = first; at < last; ++at) s.query[queries.columns[at]] = queries.values[at];
    for (Scored& leader : s.leaders) {
        float sum = 0;
        for (int64_t at = rows.starts[leader.row]; at < rows.starts[leader.row + 1]; ++at)
            sum += s.query[rows.columns[at]] * rows.values[at];
        leader.score = sum;
    }
    for (int64_t at = first; at < last; ++at) s.query[queries.columns[at]] = 0;
    std::sort(s.leaders.begin(), s.leaders.end());
}

}  // namespace

void block(SparseRows queries, SparseRows rows, SparseRows postings, size_t k, size_t budget,
           const RunOptions& options, int32_t* found) {
    parallel_for<Scratch>(
        queries.count, options, [](size_t) { return size_t{0}; },
        [&](Scratch& s, size_t query) {
            s.sums.resize(rows.count);
            s.touched.resize(budget + 1);
            s.query.resize(postings.count);
            const size_t touched =
                follow_keys(queries, query, postings, static_cast<int64_t>(budget), s);
            shortlist(touched, kShortlistFactor * k, s);
            score_in_full(queries, query, rows, s);
            for (size_t n = 0; n < k; ++n)
                found[query * k + n] = n < s.leaders.size() ? s.leaders[n].row : -1;
        });
}

void dot_rows(SparseRows rows, const int64_t* i, const int64_t* j, size_t count,
              const RunOptions& options, float* out) {
    parallel_for<char>(
        count, options, [](size_t) { return size_t{0}; },
        [&](char&, size_t n) {
            int64_t a = rows.starts[i[n]], b = rows.starts[j[n]];
            const int64_t a_end = rows.starts[i[n] + 1], b_end = rows.starts[j[n] + 1];
            float sum = 0;
            while (a < a_end && b < b_end) {
                const int32_t first = rows.columns[a], second = rows.columns[b];
                if (first == second) sum += rows.values[a] * rows.values[b];
                a += first <= second;
                b += second <= first;
            }
            out[n] = sum;
        });
}

}  // namespace fastsim::linking
