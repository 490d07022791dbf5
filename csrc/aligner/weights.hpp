// Everything that the aligner has learned, but its regressor.
#pragma once

#include "aligner/segmenter.hpp"
#include "aligner/synonyms.hpp"

namespace fastsim::aligner {

// A word's context inputs are its traits, followed by its context state.
constexpr size_t kContextInputs = kTraits + kState;
constexpr size_t kPooled = 16, kJudgeOutputs = 2 * kPooled, kMostHidden = 128;
// The judge reads the last two measures, and the categories, only with the switch "relations".
constexpr size_t kBasicMeasures = 16, kMeasures = 18;

// What stands in a word's place in the other text, going by one of its neighbours.
enum class Slot : uint8_t {
    unknown,      // the neighbour has no match
    partner,      // so the order is kept
    edge,         // the other text ends there
    unmatched,    // a substitution
    skipped,      // a matched word, and this one has no match: an insertion
    other_match,  // a matched word, and this one is matched too: a move or a swap
};
constexpr size_t kSlots = 6;

// Each category of a match selects one row of weights, which is added to the hidden layer.
constexpr size_t kCategories = 5;
constexpr size_t kKindRows = kRelations, kSlotRows = kKindRows + kKinds * kKinds,
                 kMarkerBeforeRows = kSlotRows + kSlots * kSlots,
                 kMarkerAfterRows = kMarkerBeforeRows + kMarkers * kMarkers,
                 kCategoryRows = kMarkerAfterRows + kMarkers * kMarkers;

// The judge works in fixed point: these many steps make 1.
constexpr float kValueSteps = 1024, kWeightSteps = 2048, kStateSteps = 1 << 14;

struct JudgeInputs {
    uint8_t contexts[2 * kContextInputs];  // its own, then how far each lies from its partner's
    int16_t measures[kMeasures];
    uint16_t rows[kCategories];
};

// The hidden layer's weights of the context inputs. Bytes multiply twice as fast as int16, but
// their sums are int16: so each unit has two sums, each with its own start and its own scale.
struct ContextLayer {
    Span<int8_t> weights;        // [inputs / 4][outputs][4]
    Span<int16_t> start, scale;  // [outputs][2]
};

struct JudgeLayer {
    Span<int16_t> weights;  // [inputs / 2][outputs][2]
    Span<int32_t> bias;
};

struct Weights : Records {
    static constexpr const char* kName = "aligner";

    explicit Weights(const Arrays& arrays);
    Weights(const Weights&) = delete;

    Lexicon lexicon;
    Segmenter segmenter;
    Synonyms::Lists synonyms;
    int16_t start[kState];
    // What a step of a word's two weights is worth: by its kind, and by whether it is a name.
    // Padded to a vector.
    float boosts[kKinds][2][4] = {};

    // The judge sees how each word relates to its partner, and passes over settled words: those
    // that meet themselves between equal neighbours with no swap around them, or in order and under
    // the same marker.
    const bool judges_relations;
    size_t measures;
    size_t hidden_units;  // the rest of the layer's width is padding
    ContextLayer contexts;
    JudgeLayer hidden, output;
    Span<int16_t> categories;        // [kCategoryRows][hidden width]
    Span<int32_t> settled_verdicts;  // what stands for the judge's outputs on a settled word
};

}  // namespace fastsim::aligner
