// The public metrics, over whole batches of raw text. A missing text gives NaN.
#pragma once

#include "base/parallel.hpp"
#include "engine/plan.hpp"

namespace fastsim {

// Two batches of one length, and a place for one score a pair.
struct MetricBatch {
    Texts hypotheses, references;
    RunOptions options;
    double* scores = nullptr;
};

void bleu_batch(const MetricBatch& batch);
void ter_batch(const MetricBatch& batch);
// Precondition: `order` is from 1 to 5.
void nist_batch(const MetricBatch& batch, int order, bool cumulative);
// `plan` must hold the group of the same name already. `modules` is a meteor::Modules, and not 0.
void meteor_batch(const MetricBatch& batch, Plan& plan, unsigned modules, bool normalize);
void beer_batch(const MetricBatch& batch, Plan& plan);

}  // namespace fastsim
