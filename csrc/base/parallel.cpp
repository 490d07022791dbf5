#include "base/parallel.hpp"

#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

namespace fastsim {
namespace {
constexpr std::chrono::milliseconds kPollInterval{50};
}

void Worker::poll() {
    if (index_ == 0 && options_.interrupted && !interrupted_) {
        const auto now = std::chrono::steady_clock::now();
        if (now >= next_poll_) {
            // The first poll only starts the clock: a short call never takes the GIL.
            if (next_poll_.time_since_epoch().count() && options_.interrupted())
                interrupted_ = true;
            next_poll_ = now + kPollInterval;
        }
    }
    if (interrupted_.load(std::memory_order_relaxed)) throw Interrupted();
}

class Run {
  public:
    Run(const std::vector<size_t>& bounds, const RunOptions& options, const ChunkBody& body,
        const std::vector<size_t>& urgent)
        : bounds_(bounds),
          urgent_(urgent),
          options_(options),
          body_(body),
          chunks_(bounds.size() - 1) {}

    void execute() {
        std::vector<std::thread> threads;
        const size_t wanted = std::min(options_.workers, chunks_);
        threads.reserve(wanted ? wanted - 1 : 0);
        try {
            for (size_t i = 1; i < wanted; ++i) threads.emplace_back([this, i] { help(i); });
        } catch (const std::system_error&) {
            // The process may start no more threads; those it has will do the work.
        }
        Worker caller(0, options_, interrupted_);
        work(caller);
        wait_for(threads.size(), caller);
        for (std::thread& thread : threads) thread.join();
        if (interrupted_) throw Interrupted();
        if (error_) std::rethrow_exception(error_);
    }

  private:
    void work(Worker& worker) {
        for (size_t turn; (turn = next_.fetch_add(1)) < urgent_.size() + chunks_;) {
            const bool is_urgent = turn < urgent_.size();
            const size_t chunk = is_urgent ? urgent_[turn] : turn - urgent_.size();
            if (!is_urgent && std::binary_search(urgent_.begin(), urgent_.end(), chunk)) continue;
            // After a failure, only an earlier chunk can change what is thrown.
            if (interrupted_ || (chunk > failed_chunk_ && !is_urgent)) return;
            if (chunk > failed_chunk_) continue;
            try {
                worker.poll();
                body_(worker, bounds_[chunk], bounds_[chunk + 1]);
            } catch (...) {
                const std::lock_guard<std::mutex> lock(mutex_);
                if (chunk < failed_chunk_) {
                    failed_chunk_ = chunk;
                    error_ = std::current_exception();
                }
            }
        }
    }

    void help(size_t index) {
        Worker worker(index, options_, interrupted_);
        work(worker);
        const std::lock_guard<std::mutex> lock(mutex_);
        ++finished_;
        one_finished_.notify_one();
    }

    // Only the calling thread can see Ctrl-C, so it keeps looking while the others finish.
    void wait_for(size_t helpers, Worker& caller) {
        std::unique_lock<std::mutex> lock(mutex_);
        while (!one_finished_.wait_for(lock, kPollInterval, [&] { return finished_ == helpers; })) {
            try {
                caller.poll();
            } catch (const Interrupted&) {
                return;
            }
        }
    }

    const std::vector<size_t>&bounds_, &urgent_;
    const RunOptions& options_;
    const ChunkBody& body_;
    const size_t chunks_;
    std::atomic<size_t> next_{0}, failed_chunk_{SIZE_MAX};
    std::atomic<bool> interrupted_{false};
    std::mutex mutex_;
    std::condition_variable one_finished_;
    size_t finished_ = 0;
    std::exception_ptr error_;
};

void run_chunks(const std::vector<size_t>& bounds, const RunOptions& options, const ChunkBody& body,
                const std::vector<size_t>& urgent) {
    Run(bounds, options, body, urgent).execute();
}

}  // namespace fastsim
