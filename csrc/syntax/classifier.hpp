// Trained weights in eight bits, as the tagger, chunker, entity recogniser and parser store them.
#pragma once

#include "base/arrays.hpp"
#include "base/compiler.hpp"
#include "base/table.hpp"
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

    // The same for two tasks, which take turns: one decides while the other's weights arrive.
    template <typename Task>
    void decode(Task first, Task second) const {
        constexpr size_t kActions = Task::kActions;
        Task tasks[] = {first, second};
        Features features[] = {Features(weights_.size()), Features(weights_.size())};
        for (bool started = false; !tasks[0].done() || !tasks[1].done(); started = true) {
#pragma GCC unroll 1
            for (size_t i = 0; i < 2; ++i) {
                Task& task = tasks[i];
                if (started && !task.done()) {
                    const auto sums = sum_weights<kActions>(weights_.data(), features[i]);
                    task.apply(best_action<kActions>(sums, task.allowed()));
                }
                if (task.done()) continue;
                features[i].clear();
                task.describe(features[i]);
#pragma GCC unroll 48
                for (const uint32_t offset : features[i]) prefetch_line(weights_.data() + offset);
            }
        }
    }

    // The same, but faster, for a task that labels words and always allows every action.
    template <typename Task>
    void label(Task task) const {
        for (Labelling<Task> labelling(*this, task); !labelling.done();) labelling.step();
    }

    // Two such tasks take turns, so that they wait for their weights together.
    template <typename Task>
    void label(Task first, Task second) const {
        Labelling<Task> both[] = {{*this, first}, {*this, second}};
        while (!both[0].done() || !both[1].done()) {
            for (Labelling<Task>& labelling : both) {
                if (!labelling.done()) labelling.step();
            }
        }
    }

    // Scores are summed this many at a time.
    static constexpr size_t kLanes = 16;

  private:
    static constexpr size_t kWordsAhead = 3;

    static constexpr size_t vectors_for(size_t actions) { return (actions + kLanes - 1) / kLanes; }

    // A task, and the features of its next few words.
    template <typename Task>
    class Labelling {
      public:
        Labelling(const Classifier& classifier, Task task) : classifier_(classifier), task_(task) {
            for (size_t i = 0; i < kWordsAhead; ++i) classifier.fetch_ahead(task_, ahead_[i]);
        }

        bool done() const { return task_.done(); }

        FASTSIM_INLINE void step() {
            classifier_.fetch_ahead(task_, ahead_[(steps_ + kWordsAhead) % std::size(ahead_)]);
            Features& features = ahead_[steps_++ % std::size(ahead_)];
            task_.describe_decisions(features);
            constexpr size_t kVectors = vectors_for(Task::kActions);
            task_.apply(classifier_.template best_in_vectors<kVectors>(features, Task::kActions));
        }

      private:
        Features no_features() const { return Features(classifier_.weights_.size()); }

        const Classifier& classifier_;
        Task task_;
        Features ahead_[kWordsAhead + 1] = {no_features(), no_features(), no_features(),
                                            no_features()};
        size_t steps_ = 0;
    };

    // Other feature groups push the weights out of the cache between one text and the next.
    template <typename Task>
    FASTSIM_INLINE void fetch_ahead(Task& task, Features& features) const {
        const auto* word = task.foresee();
        if (!word) return;
        features.clear();
        Task::describe_word(word, features);
        const size_t certain = features.size();
        task.guess_decisions(word, features);
#pragma GCC unroll 24
        for (const uint32_t offset : features) {
            prefetch_line(weights_.data() + offset);
            prefetch_line(weights_.data() + offset + vectors_for(Task::kActions) * kLanes - 1);
        }
        features.keep_first(certain);
    }

    // The best of the first `actions`, which reach into the last vector. For 2 or 3 vectors.
    template <size_t Vectors>
    size_t best_in_vectors(const Features& features, size_t actions) const;

    Table<int8_t> weights_;  // a copy, for the sake of huge pages
};

}  // namespace fastsim::syntax
