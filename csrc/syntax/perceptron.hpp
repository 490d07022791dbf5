// The one learner: an averaged perceptron (Collins 2002) with a margin. It follows its own
// choices, so it learns to recover from its mistakes (Goldberg and Nivre 2012).
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "syntax/decoder.hpp"

namespace fastsim::syntax {

class Perceptron {
  public:
    Perceptron(size_t weight_count, int32_t margin)
        : weights_(weight_count), timed_changes_(weight_count), margin_(margin) {}

    // Decodes one sentence, and learns from each decision. `gold` has a label for each token.
    template <typename Task>
    void learn(Task task, const int32_t* gold) {
        constexpr size_t kActions = Task::kActions;
        decode_greedily(task, weights_.size(), [&](const Features& features, ActionSet allowed) {
            const auto scores = sum_weights<kActions>(weights_.data(), features);
            const ActionSet correct = task.correct(gold);
            ++time_;
            if (correct != 0 && correct != allowed) {
                const size_t right = best_action<kActions>(scores, correct);
                const size_t wrong = best_action<kActions>(scores, allowed & ~correct);
                if (scores[right] <= scores[wrong] + margin_) {
                    change(features, right, 1);
                    change(features, wrong, -1);
                }
            }
            return best_action<kActions>(scores, allowed);
        });
    }

    // Each weight's mean over all decisions so far.
    std::vector<float> averaged_weights() const {
        std::vector<float> means(weights_.size());
        for (size_t i = 0; i < means.size(); ++i) {
            means[i] =
                static_cast<float>(weights_[i] - static_cast<double>(timed_changes_[i]) / time_);
        }
        return means;
    }

  private:
    void change(const Features& features, size_t action, int32_t step) {
        for (const uint32_t offset : features) {
            weights_[offset + action] += step;
            timed_changes_[offset + action] += step * time_;
        }
    }

    std::vector<int32_t> weights_;
    std::vector<int64_t> timed_changes_;
    int32_t margin_;
    int64_t time_ = 1;
};

}  // namespace fastsim::syntax
