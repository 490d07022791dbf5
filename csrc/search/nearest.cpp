#include "search/nearest.hpp"

#include <algorithm>
#include <limits>
#include <memory>

#include "base/compiler.hpp"
#include "search/neighbour.hpp"
#include "simd/text_vector.hpp"

namespace fastsim::search {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr size_t kRowsBetweenPolls = 1 << 14, kVisitorsAtOnce = 128, kAhead = 8;

void prefetch_row(simd::VectorRows rows, size_t row) {
    for (size_t at = 0; at < rows.dim; at += 64) prefetch_line(rows.row(row) + at);
    prefetch_line(rows.scales + row);
}

// The nearest rows so far, for each of some queries.
class Shortlists {
  public:
    Shortlists(const float* least, size_t queries, size_t count)
        : count_(count),
          room_(count <= kLongestSorted ? count : 2 * count),
          lists_(new Neighbour[queries * room_]),
          sizes_(queries),
          least_(least, least + queries) {}

    // What a row must reach to be of use.
    float least(size_t query) const { return least_[query]; }

    // A short list is kept in order. For a long one, choosing once it has doubled beats a heap.
    void offer(size_t query, Neighbour offered) {
        Neighbour* list = &lists_[query * room_];
        size_t& size = sizes_[query];
        if (count_ <= kLongestSorted) {
            size_t at = size < count_ ? size++ : size - 1;
            for (; at > 0 && list[at - 1] > offered; --at) list[at] = list[at - 1];
            list[at] = offered;
            if (size < count_) return;
        } else {
            list[size++] = offered;
            if (size < room_) return;
            std::nth_element(list, list + count_ - 1, list + room_);
            size = count_;
        }
        least_[query] = cosine_of(list[count_ - 1] - (uint64_t{1} << 32));  // the next float up
    }

    void write(float* cosines, int64_t* found) {
        for (size_t query = 0; query < sizes_.size(); ++query) {
            Neighbour* list = &lists_[query * room_];
            const size_t size = std::min(sizes_[query], count_);
            if (count_ > kLongestSorted) sort_nearest(list, sizes_[query], size);
            for (size_t at = 0; at < count_; ++at) {
                *cosines++ = at < size ? cosine_of(list[at]) : -kInfinity;
                *found++ = at < size ? row_of(list[at]) : -1;
            }
        }
    }

  private:
    static constexpr size_t kLongestSorted = 32;

    size_t count_, room_;
    std::unique_ptr<Neighbour[]> lists_;
    std::vector<size_t> sizes_;
    std::vector<float> least_;
};

// Scans cells for one chunk of the queries.
class CellScan {
  public:
    CellScan(simd::VectorRows queries, const int64_t* ends, const Cells& cells, Shortlists& lists)
        : queries_(queries), ends_(ends), cells_(cells), lists_(lists) {}

    void visit(size_t cell, const uint32_t* visitors, size_t count, Worker& worker) {
        values_.resize(count * queries_.dim);
        scales_.resize(count);
        int64_t end = 0;
        for (size_t k = 0; k < count; ++k) {
            if (k + kAhead < count) prefetch_row(queries_, visitors[k + kAhead]);
            std::copy_n(queries_.row(visitors[k]), queries_.dim, &values_[k * queries_.dim]);
            scales_[k] = queries_.scales[visitors[k]];
            end = std::max(end, ends_[visitors[k]]);
        }
        scan_.set_queries({values_.data(), scales_.data(), count, queries_.dim}, 0);
        for (size_t k = 0; k < count; ++k) scan_.least(k) = lists_.least(visitors[k]);

        const size_t last = cells_.first_from(cell, end);
        for (size_t first = cells_.begins[cell]; first < last; first += kRowsBetweenPolls) {
            worker.poll();
            const auto offer = [&](size_t k, size_t place, float cosine) {
                const int64_t row = cells_.id(first + place);
                if (row >= ends_[visitors[k]]) return;
                lists_.offer(visitors[k], neighbour(cosine, row));
                scan_.least(k) = lists_.least(visitors[k]);
            };
            scan_.scan(cells_.rows.slice(first, std::min(first + kRowsBetweenPolls, last)), offer);
        }
    }

  private:
    simd::VectorRows queries_;
    const int64_t* ends_;
    const Cells& cells_;
    Shortlists& lists_;
    std::vector<int8_t> values_;
    std::vector<float> scales_;
    simd::CosineScan scan_;
};

}  // namespace

size_t Cells::first_from(size_t cell, int64_t id) const {
    if (!ids) return std::clamp(id, begins[cell], ends[cell]);
    return std::lower_bound(ids + begins[cell], ids + ends[cell], id) - ids;
}

void nearest_rows(const Queries& queries, const Cells& cells, size_t count,
                  const RunOptions& options, float* cosines, int64_t* found) {
    // A chunk is as large as it can be, so that many of its queries visit a cell together.
    const size_t total = queries.vectors.count, share = total / options.workers / 32 + 1;
    const size_t step = 32 * (cells.count > 1 ? share : std::min(share, kVisitorsAtOnce / 32));
    std::vector<size_t> bounds{0};
    while (bounds.back() < total) bounds.push_back(std::min(bounds.back() + step, total));
    run_chunks(bounds, options, [&](Worker& worker, size_t begin, size_t end) {
        std::vector<std::vector<uint32_t>> visitors(cells.count);
        for (size_t at = begin * queries.probe_count; at < end * queries.probe_count; ++at) {
            if (queries.probes[at] >= 0)
                visitors[queries.probes[at]].push_back(at / queries.probe_count - begin);
        }
        Shortlists lists(queries.least + begin, end - begin, count);
        CellScan scan(queries.vectors.slice(begin, end), queries.ends + begin, cells, lists);
        for (size_t cell = 0; cell < cells.count; ++cell) {
            const size_t size = visitors[cell].size();
            for (size_t at = 0; at < size; at += kVisitorsAtOnce)
                scan.visit(cell, &visitors[cell][at], std::min(kVisitorsAtOnce, size - at), worker);
        }
        lists.write(cosines + begin * count, found + begin * count);
    });
}

void pair_cosines(simd::VectorRows left, const int64_t* i, simd::VectorRows right, const int64_t* j,
                  size_t count, float* cosines) {
    for (size_t k = 0; k < count; ++k) {
        if (k + kAhead < count && j[k + kAhead] >= 0) prefetch_row(right, j[k + kAhead]);
        cosines[k] = j[k] < 0 ? -kInfinity
                              : simd::cosine({left.row(i[k]), left.scales[i[k]]},
                                             {right.row(j[k]), right.scales[j[k]]}, left.dim);
    }
}

}  // namespace fastsim::search
