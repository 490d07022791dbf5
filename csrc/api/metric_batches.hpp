// The public metrics, over whole batches of raw text.
#pragma once

#include "base/parallel.hpp"
#include "engine/plan.hpp"
#include "metrics/chrf.hpp"
#include "metrics/rouge.hpp"

namespace fastsim {

// Each metric writes a row of `out` for each hypothesis: one score, unless it says otherwise.
// A missing reference is passed over. With no hypothesis or no reference, the row is NaN.
struct MetricBatch {
    Texts hypotheses, references;
    // Hypothesis i has the references from offsets[i] to offsets[i + 1]; if null, reference i.
    const int64_t* offsets = nullptr;
    RunOptions options;
    double* out = nullptr;
};

void bleu_batch(const MetricBatch& batch);
// Two lengths, then the matches and the n-grams of the hypothesis for each order.
constexpr size_t kBleuCountWidth = 10;
void bleu_counts_batch(const MetricBatch& batch);
// The fewest edits, and the references' mean length.
void ter_counts_batch(const MetricBatch& batch);
void chrf_batch(const MetricBatch& batch, ChrfOptions options);
// For each order, the n-grams of the hypothesis, those of the reference, and the matches.
void chrf_counts_batch(const MetricBatch& batch, ChrfOptions options);
// Precision, recall and F.
void rouge_batch(const MetricBatch& batch, RougeVariant variant, bool stem);
// Precondition: `order` is from 1 to 5.
void nist_batch(const MetricBatch& batch, int order, bool cumulative);
// `plan` must hold the group of the same name already. `modules` is a meteor::Modules, and not 0.
void meteor_batch(const MetricBatch& batch, Plan& plan, unsigned modules, bool normalize);
void beer_batch(const MetricBatch& batch, Plan& plan);

}  // namespace fastsim
