// The similarity of every token of one text to every token of another, for a batch of pairs.
#pragma once

#include <cstdint>
#include <optional>

#include "base/parallel.hpp"
#include "engine/plan.hpp"

namespace fastsim {

class DenseLayer;

// For pair i, shapes[2 * i] and shapes[2 * i + 1] are the numbers of tokens in its two texts.
void word_matrix_shapes(Texts left, Texts right, const RunOptions& options, int64_t* shapes);

class WordMatrices {
  public:
    // By the cosine of the plan's dense vectors, or else by the edit similarity of the
    // lower-cased tokens. `plan` must outlive this.
    WordMatrices(Plan& plan, bool by_vectors);

    // Writes the matrix of pair i, row-major, from values[offsets[i]] on.
    void fill(Texts left, Texts right, const RunOptions& options, const int64_t* offsets,
              float* values) const;

  private:
    const Plan& plan_;
    std::optional<Layer<DenseLayer>> dense_;
};

}  // namespace fastsim
