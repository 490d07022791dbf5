// One thread's share of an Engine's work: it analyses texts and scores pairs.
#pragma once

#include "scoring/engine.hpp"

namespace fastsim {

struct Engine::Workspace {
    explicit Workspace(const Plan& plan)
        : scratch(plan.make_scratch()), rows(Regressor::kBlockRows * plan.width()) {}

    Plan::Scratch scratch;
    Document left, right;
    // The pairs that wait for the regressor.
    std::vector<float> rows;
    size_t places[Regressor::kBlockRows];
    float most[Regressor::kBlockRows];
};

// A workspace on loan to one thread. It collects feature rows and predicts them a block at a time.
class Engine::Lease {
  public:
    // `worker` is null outside a batch.
    Lease(const Engine& engine, Output out, Worker* worker);
    ~Lease();

    void analyse(std::string_view raw, Document& document, size_t position, Side side,
                 bool lenient);
    // The result holds until this side is analysed again.
    const Document& analyse(std::string_view raw, size_t position, Side side, bool lenient);

    // The pair's result is in the output after flush() at the latest.
    void add(std::string_view left, std::string_view right, size_t place, bool lenient);
    void add(const Document& a, const Document& b, size_t place);
    void flush();

  private:
    void score(const Document& a, const Document& b, size_t place);
    void give(size_t place, float score) { out_.scores[place] = score < out_.cutoff ? 0 : score; }
    void note_work(size_t bytes);
    std::atomic<Workspace*>& idle(size_t i) const {
        return engine_.idle_[(slot_ + i) % engine_.idle_.size()];
    }

    const Engine& engine_;
    Output out_;
    Worker* worker_;
    size_t slot_;
    std::unique_ptr<Workspace> space_;
    size_t waiting_ = 0, bytes_since_poll_ = 0;
};

}  // namespace fastsim
