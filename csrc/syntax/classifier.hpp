// Trained weights in eight bits, as the tagger, chunker, entity recogniser and parser store them.
#pragma once

#include "base/arrays.hpp"
#include "base/compiler.hpp"
#include "syntax/decoder.hpp"

namespace fastsim::syntax {

class Classifier {
  public:
    explicit Classifier(const Arrays& arrays);

    template <typename Task>
    void decode(Task task) const {
        decode_greedily(task, weights_.size(), [this](const Features& features, ActionSet allowed) {
            constexpr size_t kActions = Task::kActions;
            return best_action<kActions>(sum_weights<kActions>(weights_.data(), features), allowed);
        });
    }

    // The same, but faster, for a task that labels words and always allows every action.
    template <typename Task>
    void label(Task task) const {
        for (size_t i = 0; i < kWordsAhead; ++i) fetch_ahead(task);
        decode_greedily(task, weights_.size(), [&](const Features& features, ActionSet) {
            fetch_ahead(task);
            return best_in_vectors<vectors_for(Task::kActions)>(features, Task::kActions);
        });
    }

    // Scores are summed this many at a time.
    static constexpr size_t kLanes = 16;

  private:
    static constexpr size_t kWordsAhead = 2;

    static constexpr size_t vectors_for(size_t actions) { return (actions + kLanes - 1) / kLanes; }

    // Other feature groups push the weights out of the cache between one text and the next.
    template <typename Task>
    FASTSIM_INLINE void fetch_ahead(Task& task) const {
        const auto* word = task.foresee();
        if (!word) return;
        Features features(weights_.size());
        Task::describe_word(word, features);
#pragma GCC unroll 16
        for (const uint32_t offset : features) {
            prefetch_line(weights_.data() + offset);
            prefetch_line(weights_.data() + offset + vectors_for(Task::kActions) * kLanes - 1);
        }
    }

    // The best of the first `actions`, which reach into the last vector. For 2 or 3 vectors.
    template <size_t Vectors>
    size_t best_in_vectors(const Features& features, size_t actions) const;

    Span<int8_t> weights_;
};

}  // namespace fastsim::syntax
