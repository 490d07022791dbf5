// The linear model that turns four word measures, each in 0..1, into one similarity in about 0..5.
#pragma once

#include <cmath>

#include "base/arrays.hpp"

namespace fastsim {

struct WordRegression {
    static constexpr const char* kName = "word_regression";

    explicit WordRegression(const Arrays& arrays) {
        const auto values = arrays.get<float>("coefficients", 5);
        for (float value : values)
            check(std::abs(value) <= 1e6f, "a coefficient is over a million");
        intercept = values[0];
        levenshtein = values[1];
        vector = values[2];
        wordnet = values[3];
        paraphrase = values[4];
    }

    float of_equal_words() const { return intercept + levenshtein + vector + paraphrase + wordnet; }

    // Whether equal words outscore all others: only they have a Levenshtein similarity of 1.
    bool prefers_equal_words() const {
        return levenshtein > 0 && vector >= 0 && wordnet >= 0 && paraphrase >= 0;
    }

    float intercept, levenshtein, vector, wordnet, paraphrase;
};

}  // namespace fastsim
