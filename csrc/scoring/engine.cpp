#include "scoring/engine.hpp"

#include <algorithm>

#include "base/compiler.hpp"
#include "scoring/lease.hpp"

namespace fastsim {

Engine::Engine(Plan& plan, const Regressor* regressor, ScoreRules rules, ReadBy read_by)
    : plan_(plan), regressor_(regressor), rules_(std::move(rules)) {
    check(rules_.top >= 0 && rules_.top <= kTopScore, "its top score is out of range");
    check(read_by != ReadBy::nothing || !(rules_.need_vectors() || rules_.documents),
          "its rules need text vectors, and its groups give none");
    if (read_by == ReadBy::nothing) return;
    reader_ = read_by == ReadBy::matcher ? matcher_reader(plan) : aligner_reader(plan);
    dimensions_ = reader_->dimensions();
}

Engine::~Engine() {
    for (auto& slot : idle_) delete slot.load();
}

void Engine::complete(AnalysedText& text) const {
    text.outline.reset();
    text.document_share = 0;
    if (!reader_ || text.status() != TextStatus::ok) return;
    text.vector = reader_->vector(text);
    if (rules_.documents) text.document_share = reader_->document_share(text);
}

void Engine::paired(Texts left, Texts right, Output out, const RunOptions& options) const {
    const auto bytes = [&](size_t i) { return left[i].size() + right[i].size(); };
    const auto score_chunk = [&](Worker& worker, size_t begin, size_t end) {
        Lease lease(*this, out, &worker);
        for (size_t i = begin; i < end; ++i) {
            // Python's strings lie all over the heap.
            for (Texts side : {left, right}) {
                if (i + 2 >= side.size() || side[i + 2].empty()) continue;
                prefetch_line(&side[i + 2].front());
                prefetch_line(&side[i + 2].back());
            }
            const bool repeats_left = i > begin && left[i].data() == left[i - 1].data() &&
                                      left[i].size() == left[i - 1].size();
            repeats_left ? lease.add_to_left(right[i], i, options.lenient)
                         : lease.add(left[i], right[i], i, options.lenient);
        }
        lease.flush();
    };
    const std::vector<size_t> bounds = chunk_bounds(left.size(), bytes);
    run_chunks(bounds, options, score_chunk, late_long_chunks(bounds, options.workers, bytes));
}

std::vector<AnalysedText> Engine::analyse_all(Texts texts, Side side, const RunOptions& options,
                                              const std::vector<size_t>* positions) const {
    std::vector<AnalysedText> analysed(positions ? positions->size() : texts.size());
    const auto position = [&](size_t i) { return positions ? (*positions)[i] : i; };
    const auto bytes = [&](size_t i) { return texts[position(i)].size(); };
    run_chunks(chunk_bounds(analysed.size(), bytes), options,
               [&](Worker& worker, size_t begin, size_t end) {
                   Lease lease(*this, {}, &worker);
                   for (size_t i = begin; i < end; ++i) {
                       lease.analyse(texts[position(i)], analysed[i], position(i), side,
                                     options.lenient);
                       lease.add_outline(analysed[i]);
                   }
               });
    return analysed;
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
    const std::vector<AnalysedText> analysed = analyse_all(texts, Side::only, options, &used);
    const auto bytes = [&](size_t k) { return texts[first[k]].size() + texts[second[k]].size(); };
    run_chunks(chunk_bounds(count, bytes), options, [&](Worker& worker, size_t begin, size_t end) {
        Lease lease(*this, out, &worker);
        for (size_t k = begin; k < end; ++k) {
            lease.add(analysed[slots[first[k]]], analysed[slots[second[k]]], k);
        }
        lease.flush();
    });
}

template <class Visit>
void Engine::for_each_text(Texts texts, const RunOptions& options, Visit visit) const {
    const auto bytes = [&](size_t i) { return texts[i].size(); };
    run_chunks(chunk_bounds(texts.size(), bytes), options,
               [&](Worker& worker, size_t begin, size_t end) {
                   Lease lease(*this, {}, &worker);
                   for (size_t i = begin; i < end; ++i)
                       visit(i, lease.analyse(texts[i], i, Side::only, options.lenient));
               });
}

void Engine::text_statuses(Texts texts, TextStatus* statuses, const RunOptions& options) const {
    for_each_text(texts, options,
                  [&](size_t i, const Document& text) { statuses[i] = text.status(); });
}

void Engine::text_vectors(Texts texts, int8_t* values, float* scales, TextStatus* statuses,
                          const RunOptions& options) const {
    for_each_text(texts, options, [&](size_t i, const AnalysedText& text) {
        int8_t* row = values + i * dimensions();
        statuses[i] = text.status();
        if (text.status() == TextStatus::ok) {
            std::copy_n(text.vector.values, dimensions(), row);
            scales[i] = text.vector.scale;
        } else {
            std::fill_n(row, dimensions(), 0);
            scales[i] = 0;
        }
    });
}

std::vector<documents::TracedPassage> Engine::trace_passages(std::string_view left,
                                                             std::string_view right,
                                                             const RunOptions& options) const {
    std::vector<documents::TracedPassage> traced;
    run_chunks({0, 1}, options, [&](Worker& worker, size_t, size_t) {
        Lease lease(*this, {}, &worker);
        const AnalysedText& a = lease.analyse(left, 0, Side::left, false);
        const AnalysedText& b = lease.analyse(right, 0, Side::right, false);
        if (a.status() == TextStatus::ok && b.status() == TextStatus::ok &&
            std::max(a.document_share, b.document_share) > 0) {
            traced = lease.trace_passages(a, b);
        }
    });
    return traced;
}

float Engine::single(std::string_view left, std::string_view right, bool lenient,
                     float cutoff) const {
    float score;
    Lease lease(*this, {&score, nullptr, nullptr, cutoff}, nullptr);
    lease.add(left, right, 0, lenient);
    lease.flush();
    return score;
}

}  // namespace fastsim
