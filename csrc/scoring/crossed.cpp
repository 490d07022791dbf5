// Every text of one list against every text of another. The shorter list is analysed and held; the
// longer one streams past it.
#include <algorithm>
#include <cmath>

#include "scoring/lease.hpp"
#include "simd/cosine_scan.hpp"

namespace fastsim {
namespace {

// The vectors of some texts, side by side for the matrix product.
class VectorTable {
  public:
    void reset(size_t count, size_t dimensions) {
        values_.assign(count * dimensions, 0);
        scales_.assign(count, 0);
        dimensions_ = dimensions;
    }
    void set(size_t i, simd::TextVector vector) {
        std::copy_n(vector.values, dimensions_, &values_[i * dimensions_]);
        scales_[i] = vector.scale;
    }
    simd::VectorRows rows() const {
        return {values_.data(), scales_.data(), scales_.size(), dimensions_};
    }

  private:
    simd::Aligned<int8_t> values_;
    std::vector<float> scales_;
    size_t dimensions_ = 0;
};

}  // namespace

struct Engine::Crossing {
    bool holds_left;
    Texts streamed;
    std::vector<AnalysedText> held;

    Side streamed_side() const { return holds_left ? Side::right : Side::left; }
    size_t place(size_t s, size_t h) const {
        return holds_left ? h * streamed.size() + s : s * held.size() + h;
    }
    void add(Lease& lease, const AnalysedText& one, size_t s, size_t h) const {
        lease.add(holds_left ? held[h] : one, holds_left ? one : held[h], place(s, h));
    }
};

void Engine::crossed(Texts left, Texts right, Output out, const RunOptions& options) const {
    const bool hold_left = left.size() < right.size();
    const Crossing job{
        hold_left, hold_left ? right : left,
        analyse_all(hold_left ? left : right, hold_left ? Side::left : Side::right, options)};
    // Against a few texts, one dot product a pair costs less than gathering vectors.
    constexpr size_t kFewestForProduct = 16;
    const float radius = rules_.radius(out.cutoff);
    if (rules_.need_vectors() && std::isfinite(radius) && !out.rows &&
        job.held.size() >= kFewestForProduct) {
        return cross_within(radius, job, out, options);
    }
    const auto bytes = [&](size_t i) { return job.streamed[i].size() * job.held.size(); };
    run_chunks(chunk_bounds(job.streamed.size(), bytes), options,
               [&](Worker& worker, size_t begin, size_t end) {
                   Lease lease(*this, out, &worker);
                   for (size_t s = begin; s < end; ++s) {
                       AnalysedText& one =
                           lease.analyse(job.streamed[s], s, job.streamed_side(), options.lenient);
                       if (job.held.size() > 1) lease.add_outline(one);
                       for (size_t h = 0; h < job.held.size(); ++h) job.add(lease, one, s, h);
                   }
                   lease.flush();
               });
}

// No pair outside the radius reaches the cutoff, so only those inside it are aligned.
void Engine::cross_within(float radius, const Crossing& job, Output out,
                          const RunOptions& options) const {
    const auto is_missing = [](const Document& text) { return text.status() != TextStatus::ok; };
    VectorTable held;
    held.reset(job.held.size(), dimensions());
    std::vector<float> unaligned(job.held.size(), kNoScore);  // what such a pair gets, by held text
    for (size_t h = 0; h < job.held.size(); ++h) {
        if (is_missing(job.held[h])) continue;
        held.set(h, job.held[h].vector);
        unaligned[h] = 0;
    }

    struct Block {
        std::vector<AnalysedText> texts;
        std::vector<float> unaligned;
        VectorTable vectors;
        simd::CosineScan scan;
    };
    // The product wants many texts at once, so blocks hold more bytes than other chunks.
    const auto bytes = [&](size_t i) { return job.streamed[i].size() / 32; };
    const std::vector<size_t> bounds = chunk_bounds(job.streamed.size(), bytes);
    std::vector<Block> blocks(std::min(options.workers, bounds.size()));
    run_chunks(bounds, options, [&](Worker& worker, size_t begin, size_t end) {
        Lease lease(*this, out, &worker);
        Block& block = blocks[worker.index()];
        const size_t count = end - begin;
        if (block.texts.size() < count) block.texts.resize(count);
        block.vectors.reset(count, dimensions());
        block.unaligned.assign(count, kNoScore);
        for (size_t i = 0; i < count; ++i) {
            AnalysedText& text = block.texts[i];
            lease.analyse(job.streamed[begin + i], text, begin + i, job.streamed_side(),
                          options.lenient);
            if (is_missing(text)) continue;
            block.vectors.set(i, text.vector);
            block.unaligned[i] = 0;
        }
        const std::vector<float>& down = job.holds_left ? unaligned : block.unaligned;
        const std::vector<float>& across = job.holds_left ? block.unaligned : unaligned;
        const size_t stride = job.holds_left ? job.streamed.size() : job.held.size();
        for (size_t row = 0; row < down.size(); ++row) {
            std::transform(across.begin(), across.end(),
                           out.scores + job.place(begin, 0) + row * stride,
                           [of_row = down[row]](float of_column) { return of_row + of_column; });
        }
        block.scan.set_queries(block.vectors.rows(), radius);
        block.scan.scan(held.rows(), [&](size_t i, size_t h, float) {
            lease.add_outline(block.texts[i]);
            job.add(lease, block.texts[i], begin + i, h);
        });
        lease.flush();
        if (lease.has_read_much()) block.texts.clear();
    });
}

}  // namespace fastsim
