// Runs a batch on threads, and stops it on Ctrl-C.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <string_view>
#include <vector>

#include "base/span.hpp"

namespace fastsim {

// A batch of UTF-8 texts. A missing text is a view with null data.
using Texts = Span<std::string_view>;

struct RunOptions {
    size_t workers = 1;
    // Asked on the calling thread about every 50 ms; non-zero stops the run with Interrupted.
    int (*interrupted)() = nullptr;
    // Whether a refused text counts as missing, instead of throwing TextRefused.
    bool lenient = false;
};

struct Interrupted : std::exception {};

// One thread's view of a run.
class Worker {
  public:
    size_t index() const { return index_; }  // 0 is the calling thread

    // Throws Interrupted if the run should stop. Called between chunks; a body that can take
    // long calls it too.
    void poll();

  private:
    friend class Run;
    Worker(size_t index, const RunOptions& options, std::atomic<bool>& interrupted)
        : index_(index), options_(options), interrupted_(interrupted) {}

    size_t index_;
    const RunOptions& options_;
    std::atomic<bool>& interrupted_;
    std::chrono::steady_clock::time_point next_poll_{};
};

using ChunkBody = std::function<void(Worker&, size_t begin, size_t end)>;

// Calls body on each [bounds[i], bounds[i + 1]), in order, on whichever thread is free. Threads
// live for this call only, so the process can fork. The earliest chunk's exception is rethrown.
// The chunks in `urgent`, which must be sorted, start before all others.
void run_chunks(const std::vector<size_t>& bounds, const RunOptions& options, const ChunkBody& body,
                const std::vector<size_t>& urgent = {});

// About what a chunk of sentence pairs holds, and how many bytes a thread handles between polls.
constexpr size_t kChunkBytes = 8192;

// Cuts [0, count) into chunks of at most 64 items. Long items get chunks of their own, which
// keeps threads evenly loaded.
template <class BytesOf>
std::vector<size_t> chunk_bounds(size_t count, BytesOf bytes_of) {
    std::vector<size_t> bounds{0};
    size_t bytes = 0;
    for (size_t i = 0; i < count; ++i) {
        bytes += bytes_of(i);
        if (bytes >= kChunkBytes || i + 1 - bounds.back() == 64 || i + 1 == count) {
            bounds.push_back(i + 1);
            bytes = 0;
        }
    }
    return bounds;
}

// The chunks that one thread, taking them in order, would still work on when the others are done.
template <class BytesOf>
std::vector<size_t> late_long_chunks(const std::vector<size_t>& bounds, size_t workers,
                                     BytesOf bytes_of) {
    std::vector<size_t> found;
    for (size_t chunk = bounds.size() - 1, later = 0; workers > 1 && chunk-- > 0;) {
        // Only a chunk's last item can be long.
        const size_t bytes = bytes_of(bounds[chunk + 1] - 1);
        if (bytes > kChunkBytes && bytes > later / workers) {
            found.push_back(chunk);
        } else {
            later += std::max(bytes, kChunkBytes);
        }
    }
    return {found.rbegin(), found.rend()};
}

// Calls body(scratch, i) for each i in [0, count), with one Scratch for each thread.
template <class Scratch, class BytesOf, class Body>
void parallel_for(size_t count, const RunOptions& options, BytesOf bytes_of, Body body) {
    struct alignas(64) Own {
        Scratch scratch;
    };
    const std::vector<size_t> bounds = chunk_bounds(count, bytes_of);
    std::vector<Own> own(std::min(options.workers, bounds.size() - 1));
    run_chunks(bounds, options, [&](Worker& worker, size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) body(own[worker.index()].scratch, i);
    });
}

}  // namespace fastsim
