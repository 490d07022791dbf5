#include "matcher/languages/head.hpp"

#include "matcher/comparison.hpp"
#include "matcher/evidence.hpp"
#include "matcher/languages/unit_reader.hpp"

namespace fastsim::matcher {
namespace {

constexpr float kFirmCosine = 0.75f, kLostCosine = 0.4f, kLogitScale = 0.2f, kScoreScale = 0.4f;
constexpr float kMostValue = 1e3f;

float squashed(float count) { return count / (count + 1); }

size_t count_negations(const Translator& translator, const Units& units) {
    size_t count = 0;
    for (size_t i = 0; i < units.size(); ++i) {
        for (const uint64_t negation : translator.negations) count += units[i].identity == negation;
    }
    return count;
}

// In the order of TranslatedInputs::kOfText.
void describe_text(const Lexicon& lexicon, Comparison::Side& side, const Reading& other,
                   bool negated, float covered_logit, float* out) {
    const Reading& own = *side.reading;
    float cosines = 0, squares = 0, firm = 0, lost = 0, equal = 0, most_missing = 0, unknown = 0;
    float lost_values = 0, other_values = 0, lost_names = 0, opposites = 0, siblings = 0;
    for (size_t i = 0; i < own.size(); ++i) {
        const Link link = side.link(i);
        const Unit &unit = own.units[i], &partner = other.units[link.partner];
        const float weight = unit.record->weight, found = weight * link.cosine;
        cosines += found, squares += found * link.cosine;
        firm += link.cosine >= kFirmCosine ? weight : 0;
        lost += link.cosine < kLostCosine ? weight : 0;
        unknown += unit.is_unknown ? weight : 0;
        most_missing = std::max(most_missing, weight - found);
        const uint16_t bits = evidence(lexicon, own.units, unit, other.units, partner, 0);
        if (bits & (kEqual | kSameStem)) {
            equal += weight;
            continue;
        }
        lost_values += unit.value != Unit::kNoValue, other_values += (bits & kOtherValue) != 0;
        lost_names += unit.is_capital ? weight - found : 0;
        opposites += bits & kAntonym ? weight : 0, siblings += bits & kSibling ? weight : 0;
    }
    const float mass = own.sum.mass;
    const float values[TranslatedInputs::kTextSize] = {cosines / mass,
                                                       squares / mass,
                                                       firm / mass,
                                                       lost / mass,
                                                       equal / mass,
                                                       most_missing,
                                                       squashed(std::max(mass - cosines, 0.0f) / 3),
                                                       mass / (mass + other.sum.mass),
                                                       squashed(mass / 8),
                                                       unknown / mass,
                                                       squashed(lost_values),
                                                       squashed(other_values),
                                                       squashed(std::max(lost_names, 0.0f)),
                                                       squashed(opposites),
                                                       squashed(siblings),
                                                       float(negated),
                                                       float(!own.origin.is_foreign()),
                                                       covered_logit * kLogitScale};
    std::copy(std::begin(values), std::end(values), out);
}

// Two English texts have one too, since the head learns from such pairs as well.
float spelling_cosine(const Reading& a, const Reading& b) {
    if (a.origin.is_foreign() != b.origin.is_foreign()) return 0;
    if (a.origin.is_foreign()) return a.origin.trigrams[0].cosine(b.origin.trigrams[0]);
    languages::Trigrams left, right;
    count_trigrams(a.units, left), count_trigrams(b.units, right);
    return left.cosine(right);
}

template <size_t kOutputs>
void add_rows(const MatrixView<float>& layer, size_t first, const float* inputs, size_t count,
              float (&sums)[kOutputs]) {
    for (size_t i = 0; i < count; ++i) {
        if (inputs[i] == 0) continue;
        for (size_t k = 0; k < kOutputs; ++k) sums[k] += inputs[i] * layer.row(first + i)[k];
    }
}

template <size_t kOutputs>
void start_with_bias(const MatrixView<float>& layer, float (&sums)[kOutputs]) {
    std::copy_n(layer.row(layer.rows - 1), kOutputs, sums);
}

}  // namespace

TranslatedInputs::TranslatedInputs(const Translator& translator, Comparison& pair,
                                   const Answers& answers) {
    const Reading &a = *pair.sides[0].reading, &b = *pair.sides[1].reading;
    const size_t negations[] = {count_negations(translator, a.units),
                                count_negations(translator, b.units)};
    const bool negated[] = {negations[0] > 0, negations[1] > 0};
    for (size_t s = 0; s < 2; ++s) {
        describe_text(translator.lexicon, pair.sides[s], s ? a : b, negated[s],
                      answers.covered_logits[s], texts[s]);
    }
    // A short text may not show its language.
    const bool may_be_one = a.origin.language == b.origin.language ||
                            std::max(a.origin.language, b.origin.language) == languages::kUndecided;
    const bool is_one =
        a.origin.is_foreign() == b.origin.is_foreign() && (may_be_one || !a.origin.is_foreign());
    const float values[kPairSize] = {text_cosine(a, b),
                                     spelling_cosine(a, b),
                                     float(is_one),
                                     float(negated[0] != negated[1]),
                                     float(negations[0] != negations[1]),
                                     answers.score * kScoreScale,
                                     answers.same_logit * kLogitScale};
    std::copy(std::begin(values), std::end(values), both);
}

TranslatedHead::TranslatedHead(const Arrays& arrays)
    : first_(arrays.matrix<float>("first", TranslatedInputs::kSize + 1, kWidth)),
      second_(arrays.matrix<float>("second", kWidth + 1, kWidth)),
      outputs_(arrays.matrix<float>("outputs", kWidth + 1, kHeadOutputs)) {
    for (const MatrixView<float>& layer : {first_, second_, outputs_}) {
        check(std::all_of(layer.data, layer.row(layer.rows),
                          [](float weight) { return std::abs(weight) < kMostValue; }),
              "a weight is out of range");
    }
}

Answers TranslatedHead::correct(const TranslatedInputs& inputs, Answers answers) const {
    constexpr size_t kTextSize = TranslatedInputs::kTextSize;
    float changes[2][kHeadOutputs];
    for (size_t s = 0; s < 2; ++s) {
        float first[kWidth], second[kWidth];
        start_with_bias(first_, first), start_with_bias(second_, second);
        start_with_bias(outputs_, changes[s]);
        add_rows(first_, 0, inputs.texts[s], kTextSize, first);
        add_rows(first_, kTextSize, inputs.texts[1 - s], kTextSize, first);
        add_rows(first_, 2 * kTextSize, inputs.both, TranslatedInputs::kPairSize, first);
        for (float& value : first) value = std::max(value, 0.0f);
        add_rows(second_, 0, first, kWidth, second);
        for (float& value : second) value = std::max(value, 0.0f);
        add_rows(outputs_, 0, second, kWidth, changes[s]);
        answers.covered_logits[s] += changes[s][kCoveredLogit];
    }
    answers.score += changes[0][kHalfScore] + changes[1][kHalfScore];
    answers.same_logit += changes[0][kHalfSameLogit] + changes[1][kHalfSameLogit];
    return answers;
}

}  // namespace fastsim::matcher
