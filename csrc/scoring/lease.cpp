#include "scoring/lease.hpp"

#include <algorithm>

namespace fastsim {

Engine::Lease::Lease(const Engine& engine, Output out, Worker* worker)
    : engine_(engine), out_(out), worker_(worker), slot_(worker ? worker->index() : 0) {
    for (size_t i = 0; i < engine.idle_.size() && !space_; ++i) {
        if (idle(i).load(std::memory_order_relaxed)) space_.reset(idle(i).exchange(nullptr));
        if (slot_) break;  // a helper thread keeps to its own, which is warm in its cache
    }
    if (!space_) space_ = std::make_unique<Workspace>(engine.plan_);
}

Engine::Lease::Lease(Lease& outer, Output out)
    : engine_(outer.engine_),
      out_(out),
      worker_(outer.worker_),
      slot_(0),
      outer_(&outer),
      space_(std::move(outer.space_->for_passages)) {
    if (!space_) space_ = std::make_unique<Workspace>(engine_.plan_);
}

Engine::Lease::~Lease() {
    if (outer_) outer_->space_->for_passages = std::move(space_);
    if (outer_ || has_read_much()) return;
    Workspace* space = space_.release();
    for (size_t i = 0; i < engine_.idle_.size(); ++i) {
        Workspace* empty = nullptr;
        if (idle(i).compare_exchange_strong(empty, space)) return;
    }
    delete space;
}

void Engine::Lease::analyse(std::string_view raw, AnalysedText& text, size_t position, Side side,
                            bool lenient) {
    longest_text_ = std::max(longest_text_, raw.size());
    const TextLimits limits = engine_.limits();
    accept(engine_.plan_.analyse(raw, text, space_->scratch, limits), position, side, lenient,
           limits);
    engine_.complete(text);
}

AnalysedText& Engine::Lease::analyse(std::string_view raw, size_t position, Side side,
                                     bool lenient) {
    AnalysedText& text = side == Side::left ? space_->left : space_->right;
    analyse(raw, text, position, side, lenient);
    return text;
}

void Engine::Lease::add(std::string_view left, std::string_view right, size_t place, bool lenient) {
    AnalysedText &a = space_->left, &b = space_->right;
    longest_text_ = std::max({longest_text_, left.size(), right.size()});
    const TextLimits limits = engine_.limits();
    engine_.plan_.analyse(left, right, a, b, space_->scratch, limits);
    accept(a.status(), place, Side::left, lenient, limits);
    accept(b.status(), place, Side::right, lenient, limits);
    engine_.complete(a), engine_.complete(b);
    add(a, b, place);
}

void Engine::Lease::add(const AnalysedText& a, const AnalysedText& b, size_t place) {
    add(a, b, a.normal() == b.normal(), place);
    note_work(1 + a.normal().size() + b.normal().size());
}

void Engine::Lease::add(const AnalysedText& a, const AnalysedText& b, bool equal, size_t place) {
    const bool missing = a.status() != TextStatus::ok || b.status() != TextStatus::ok;
    const size_t width = engine_.plan_.width();
    float* row = out_.rows ? out_.rows + place * width : nullptr;
    if (row) {
        out_.states[place] = missing ? kPairMissing : equal ? kPairEqual : kPairScored;
        std::fill_n(row, width, kNoScore);
    }
    if (!out_.scores) {
        if (!missing) engine_.plan_.compute(a, b, space_->scratch, row);
    } else if (missing || equal) {
        give(place, missing ? kNoScore : kTopScore);
    } else {
        score(a, b, place);
    }
}

void Engine::Lease::score(const AnalysedText& a, const AnalysedText& b, size_t place) {
    const ScoreRules& rules = engine_.rules_;
    const float most = rules.need_vectors()
                           ? rules.most(simd::cosine(a.vector, b.vector, engine_.dimensions()))
                           : rules.top;
    if (most < out_.cutoff) return give(place, 0);
    const size_t width = engine_.plan_.width();
    const float share = outer_ ? 0 : std::max(a.document_share, b.document_share);
    if (share > 0) {
        float* highest = out_.rows ? out_.rows + place * width : nullptr;
        return give(place, std::min(score_documents(a, b, share, highest), most));
    }
    float* row = space_->rows.data() + waiting_ * width;
    engine_.plan_.compute(a, b, space_->scratch, row);
    if (out_.rows) std::copy_n(row, width, out_.rows + place * width);
    space_->most[waiting_] = most;
    space_->places[waiting_++] = place;
    if (waiting_ == Regressor::kBlockRows) flush();
}

void Engine::Lease::flush() {
    if (!waiting_) return;
    float raw[Regressor::kBlockRows];
    engine_.regressor_->predict(space_->rows.data(), waiting_, engine_.plan_.width(), raw);
    for (size_t i = 0; i < waiting_; ++i)
        give(space_->places[i], std::clamp(raw[i], 0.0f, space_->most[i]));
    waiting_ = 0;
}

void Engine::Lease::note_work(size_t bytes) {
    bytes_since_poll_ += bytes;
    if (bytes_since_poll_ > kChunkBytes && worker_) {
        bytes_since_poll_ = 0;
        worker_->poll();
    }
}

}  // namespace fastsim
