#include "scoring/engine.hpp"

#include <algorithm>
#include <limits>

namespace fastsim {
namespace {
constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
}  // namespace

struct Engine::Workspace {
    explicit Workspace(const Plan& plan)
        : scratch(plan.make_scratch()), rows(Regressor::kBlockRows * plan.width()) {}

    Plan::Scratch scratch;
    Document left, right;
    std::vector<float> rows;
    size_t places[Regressor::kBlockRows];
    float most[Regressor::kBlockRows];
};

// A workspace on loan to one thread. It collects feature rows and predicts them a block at a time.
class Engine::Lease {
  public:
    Lease(const Engine& engine, Output out, Worker* worker)
        : engine_(engine), out_(out), worker_(worker), slot_(worker ? worker->index() : 0) {
        for (size_t i = 0; i < engine.idle_.size() && !space_; ++i) {
            if (idle(i).load(std::memory_order_relaxed)) space_.reset(idle(i).exchange(nullptr));
            if (slot_) break;  // a helper thread keeps to its own, which is warm in its cache
        }
        if (!space_) space_ = std::make_unique<Workspace>(engine.plan_);
    }

    ~Lease() {
        Workspace* space = space_.release();
        for (size_t i = 0; i < engine_.idle_.size(); ++i) {
            Workspace* empty = nullptr;
            if (idle(i).compare_exchange_strong(empty, space)) return;
        }
        delete space;
    }

    void analyse(std::string_view raw, Document& document, size_t position, Side side,
                 bool lenient) {
        accept(engine_.plan_.analyse(raw, document, space_->scratch), position, side, lenient);
    }

    const Document& analyse(std::string_view raw, size_t position, Side side, bool lenient) {
        Document& document = side == Side::left ? space_->left : space_->right;
        analyse(raw, document, position, side, lenient);
        return document;
    }

    void add(std::string_view left, std::string_view right, size_t place, bool lenient) {
        engine_.plan_.analyse(left, right, space_->left, space_->right, space_->scratch);
        accept(space_->left.status(), place, Side::left, lenient);
        accept(space_->right.status(), place, Side::right, lenient);
        add(space_->left, space_->right, place);
    }

    void add(const Document& a, const Document& b, size_t place) {
        const bool missing = a.status() != TextStatus::ok || b.status() != TextStatus::ok;
        const bool equal = a.normal() == b.normal();
        const size_t width = engine_.plan_.width();
        if (out_.rows) {
            out_.states[place] = missing ? kPairMissing : equal ? kPairEqual : kPairScored;
            float* row = out_.rows + place * width;
            if (missing) {
                std::fill_n(row, width, kNaN);
            } else {
                engine_.plan_.compute(a, b, space_->scratch, row);
            }
        } else if (missing || equal) {
            out_.scores[place] = missing ? kNaN : kTopScore;
        } else {
            score(a, b, place);
        }
        bytes_since_poll_ += 1 + a.normal().size() + b.normal().size();
        if (bytes_since_poll_ > kChunkBytes && worker_) {
            bytes_since_poll_ = 0;
            worker_->poll();
        }
    }

    void flush() {
        if (!waiting_) return;
        float raw[Regressor::kBlockRows];
        engine_.regressor_->predict(space_->rows.data(), waiting_, engine_.plan_.width(), raw);
        for (size_t i = 0; i < waiting_; ++i) {
            out_.scores[space_->places[i]] = std::clamp(raw[i], 0.0f, space_->most[i]);
        }
        waiting_ = 0;
    }

  private:
    void score(const Document& a, const Document& b, size_t place) {
        const ScoreRules& rules = engine_.rules_;
        float most = rules.top;
        if (rules.need_vectors()) {
            const auto& reading = engine_.reading_;
            const float cosine = aligner::cosine(a[reading].text_vector(), b[reading].text_vector(),
                                                 engine_.dimensions());
            most = rules.most(cosine);
            if (rules.is_unjudged(cosine)) {
                out_.scores[place] = most;
                return;
            }
        }
        float* row = space_->rows.data() + waiting_ * engine_.plan_.width();
        engine_.plan_.compute(a, b, space_->scratch, row);
        space_->most[waiting_] = most;
        space_->places[waiting_++] = place;
        if (waiting_ == Regressor::kBlockRows) flush();
    }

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

Engine::Engine(Plan& plan, const Regressor* regressor, ScoreRules rules, bool with_vectors)
    : plan_(plan), regressor_(regressor), rules_(std::move(rules)) {
    check(rules_.top >= 0 && rules_.top <= kTopScore, "its top score is out of range");
    check(with_vectors || !(rules_.need_vectors() || rules_.documents),
          "its rules need text vectors, and its groups give none");
    if (with_vectors) reading_ = plan.layer<aligner::ReadingLayer>();
}

Engine::~Engine() {
    for (auto& slot : idle_) delete slot.load();
}

void Engine::paired(Texts left, Texts right, Output out, const RunOptions& options) const {
    const auto bytes = [&](size_t i) { return left[i].size() + right[i].size(); };
    run_chunks(chunk_bounds(left.size(), bytes), options,
               [&](Worker& worker, size_t begin, size_t end) {
                   Lease lease(*this, out, &worker);
                   for (size_t i = begin; i < end; ++i) {
                       // Python's strings lie all over the heap.
                       for (Texts side : {left, right}) {
                           if (i + 2 >= side.size() || side[i + 2].empty()) continue;
                           __builtin_prefetch(&side[i + 2].front());
                           __builtin_prefetch(&side[i + 2].back());
                       }
                       lease.add(left[i], right[i], i, options.lenient);
                   }
                   lease.flush();
               });
}

std::vector<Document> Engine::analyse_all(Texts texts, Side side, const RunOptions& options,
                                          const std::vector<size_t>* positions) const {
    std::vector<Document> documents(positions ? positions->size() : texts.size());
    const auto position = [&](size_t i) { return positions ? (*positions)[i] : i; };
    const auto bytes = [&](size_t i) { return texts[position(i)].size(); };
    run_chunks(chunk_bounds(documents.size(), bytes), options,
               [&](Worker& worker, size_t begin, size_t end) {
                   Lease lease(*this, {}, &worker);
                   for (size_t i = begin; i < end; ++i) {
                       lease.analyse(texts[position(i)], documents[i], position(i), side,
                                     options.lenient);
                   }
               });
    return documents;
}

// The shorter list is analysed and held; the longer one streams past it.
void Engine::crossed(Texts left, Texts right, Output out, const RunOptions& options) const {
    const bool hold_left = left.size() < right.size();
    const Texts streamed = hold_left ? right : left;
    const Side streamed_side = hold_left ? Side::right : Side::left;
    const std::vector<Document> held =
        analyse_all(hold_left ? left : right, hold_left ? Side::left : Side::right, options);
    const auto bytes = [&](size_t i) { return streamed[i].size() * held.size(); };
    run_chunks(chunk_bounds(streamed.size(), bytes), options,
               [&](Worker& worker, size_t begin, size_t end) {
                   Lease lease(*this, out, &worker);
                   for (size_t s = begin; s < end; ++s) {
                       const Document& one =
                           lease.analyse(streamed[s], s, streamed_side, options.lenient);
                       for (size_t h = 0; h < held.size(); ++h) {
                           if (hold_left) {
                               lease.add(held[h], one, h * right.size() + s);
                           } else {
                               lease.add(one, held[h], s * right.size() + h);
                           }
                       }
                   }
                   lease.flush();
               });
}

void Engine::indexed(Texts texts, const int64_t* first, const int64_t* second, size_t count,
                     Output out, const RunOptions& options) const {
    std::vector<size_t> slots(texts.size(), 0), used;
    for (size_t k = 0; k < count; ++k) slots[first[k]] = slots[second[k]] = 1;
    for (size_t i = 0; i < texts.size(); ++i) {
        if (!slots[i]) continue;
        slots[i] = used.size();
        used.push_back(i);
    }
    const std::vector<Document> documents = analyse_all(texts, Side::only, options, &used);
    const auto bytes = [&](size_t k) { return texts[first[k]].size() + texts[second[k]].size(); };
    run_chunks(chunk_bounds(count, bytes), options, [&](Worker& worker, size_t begin, size_t end) {
        Lease lease(*this, out, &worker);
        for (size_t k = begin; k < end; ++k) {
            lease.add(documents[slots[first[k]]], documents[slots[second[k]]], k);
        }
        lease.flush();
    });
}

void Engine::text_vectors(Texts texts, int8_t* values, float* scales, TextStatus* statuses,
                          const RunOptions& options) const {
    const auto bytes = [&](size_t i) { return texts[i].size(); };
    run_chunks(
        chunk_bounds(texts.size(), bytes), options, [&](Worker& worker, size_t begin, size_t end) {
            Lease lease(*this, {}, &worker);
            for (size_t i = begin; i < end; ++i) {
                const Document& text = lease.analyse(texts[i], i, Side::only, options.lenient);
                int8_t* row = values + i * dimensions();
                statuses[i] = text.status();
                if (text.status() == TextStatus::ok) {
                    const aligner::TextVector vector = text[reading_].text_vector();
                    std::copy_n(vector.values, dimensions(), row);
                    scales[i] = vector.scale;
                } else {
                    std::fill_n(row, dimensions(), 0);
                    scales[i] = 0;
                }
            }
        });
}

float Engine::single(std::string_view left, std::string_view right, bool lenient) const {
    float score;
    Lease lease(*this, {&score}, nullptr);
    lease.add(left, right, 0, lenient);
    lease.flush();
    return score;
}

}  // namespace fastsim
