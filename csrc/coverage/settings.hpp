// The few numbers and words that coverage adds to the matcher. recipes/coverage/ writes them.
#pragma once

#include "base/arrays.hpp"
#include "text/vocabulary.hpp"

namespace fastsim::coverage {

// What a small word does to its clause.
enum class Role : uint8_t {
    none,
    negation,
    denial,  // negates a clause that follows a kThat: "false that"
    that,
    only,    // lifts a negation before it: "not only"
    joiner,  // starts a clause: "but"
    count
};

// See Checker::ask().
struct Weights {
    // These make the log odds that a claim is said in full.
    float bias, logit, said, none_missing, crossed, one_negates;
    float reverse_bias;  // of the odds that the claim says all of its evidence
    // What an unconfirmed claim earns by its words: in the evidence, and elsewhere.
    float for_said, for_elsewhere;
    float negation_loss, crossing_loss;  // of those earnings, if the evidence has every word
    float for_clauses;                   // of what its clauses earn one by one
};

struct Settings {
    static constexpr const char* kName = "coverage";

    explicit Settings(const Arrays& arrays)
        : words(arrays.get<uint8_t>("words")),
          roles(arrays.indices<uint8_t>("roles", size_t(Role::count), words.size())) {
        const Span<float> listed = arrays.get<float>("weights", sizeof weights / sizeof(float));
        std::memcpy(&weights, listed.data(), sizeof weights);
    }

    Vocabulary words;
    Span<uint8_t> roles;
    Weights weights;
};

}  // namespace fastsim::coverage
