// Trained weights in eight bits, as the tagger, chunker, entity recogniser and parser store them.
#pragma once

#include "storage/arrays.hpp"
#include "syntax/decoder.hpp"

namespace fastsim::syntax {

class Classifier {
  public:
    explicit Classifier(const Arrays& arrays);

    template <typename Task>
    void decode(Task task) const {
        constexpr size_t kActions = Task::kActions;
        decode_greedily(task, weights_.size(), [this](const Features& features, ActionSet allowed) {
            if constexpr (kActions > kLanes) {
                if (allowed == first_actions(kActions)) {
                    return best_in_vectors<(kActions + kLanes - 1) / kLanes>(features, kActions);
                }
            }
            return best_action<kActions>(sum_weights<kActions>(weights_.data(), features), allowed);
        });
    }

    // Scores are summed this many at a time.
    static constexpr size_t kLanes = 16;

  private:
    // The best of the first `actions`, which reach into the last vector. For 2 or 3 vectors.
    template <size_t Vectors>
    size_t best_in_vectors(const Features& features, size_t actions) const;

    Span<int8_t> weights_;
};

}  // namespace fastsim::syntax
