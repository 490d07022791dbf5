// Labelling and training one text at a time, for the recipes and the tests.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/plan.hpp"
#include "syntax/perceptron.hpp"
#include "syntax/tagger.hpp"

namespace fastsim::syntax {

// `task` is the name of a resource throughout: tagger, chunker, recogniser or parser.

// What each label of a task stands for. The parser's labels are heads, and have no names.
std::vector<std::string> label_names(const std::string& task);

class Annotator {
  public:
    Annotator(const std::string& task, const std::map<std::string, Arrays>& resources);

    // A label for each token; none for a text that is blank or over the limits.
    std::vector<int32_t> labels(const std::string& text);

  private:
    Plan plan_;
    Plan::Scratch scratch_;
    Document document_;
    std::function<std::vector<int32_t>()> read_labels_;
};

class Trainer {
  public:
    // Training the tagger itself uses only the lexicon of `tagger`.
    Trainer(const std::string& task, const Arrays& tagger, size_t weight_count, int32_t margin);

    // Throws std::invalid_argument unless `gold` has a valid label for each token.
    void learn(const std::string& text, const std::vector<int32_t>& gold);
    std::vector<float> averaged_weights() const { return perceptron_.averaged_weights(); }

  private:
    std::string task_;
    size_t label_count_;
    Tagger tagger_;
    Perceptron perceptron_;
    Text text_;
    Words words_;
};

}  // namespace fastsim::syntax
