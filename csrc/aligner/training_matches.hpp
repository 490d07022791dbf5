// What the judge is given for many pairs, for the recipe that trains it.
#pragma once

#include "aligner/comparison.hpp"
#include "text/refusal.hpp"

namespace fastsim::aligner {

// Python reads these two through NumPy record types with the same fields.
struct TrainingWord {
    JudgeInputs inputs;
    uint16_t unused;
    uint32_t record, partner_record;
    float share;
};

struct TrainingText {
    uint32_t judged_count;
    float topic, same;  // of the pair
    float matched_share, weight_column, length_column, mass, settled_share;
    float tallies[kTallies];
};

struct TrainingMatches {
    std::vector<TrainingText> texts;  // left, right, left, right...
    std::vector<TrainingWord> words;  // the judged words of each in turn
};

// Precondition: the sides are equally long, and the plan holds the "default" group.
inline TrainingMatches training_matches(Plan& plan, Texts left, Texts right) {
    const Layer<ReadingLayer> reading = plan.layer<ReadingLayer>();
    check(reading->weights.judges_relations, "only a judge of relations can be trained");
    Plan::Scratch scratch = plan.make_scratch();
    Document a, b;
    Comparison work;
    TrainingMatches found;
    for (size_t i = 0; i < left.size(); ++i) {
        plan.analyse(left[i], right[i], a, b, scratch, plan.limits());
        if (!accept(a.status(), i, Side::left) || !accept(b.status(), i, Side::right))
            throw std::invalid_argument("a training text is blank");
        float row[kColumns];
        work.compare(reading->weights, a[reading], b[reading], row);
        const JudgeInputs* inputs = work.judge_inputs.data();
        for (int s : {0, 1}) {
            const Matches& own = work.sides[s];
            const Reading &text = *own.reading, &other = *work.sides[!s].reading;
            found.texts.push_back({static_cast<uint32_t>(own.judged_count),
                                   row[0],
                                   row[7],
                                   own.matched_share,
                                   own.weight_column(),
                                   own.length_column(),
                                   text.mass,
                                   own.settled_share,
                                   {}});
            std::copy_n(own.tallies, kTallies, found.texts.back().tallies);
            for (const uint32_t x : Span(own.judged, own.judged_count)) {
                found.words.push_back({*inputs++, 0, text.units[x].record,
                                       other.units[own.partner_of(x)].record, text.words[x].share});
            }
        }
    }
    return found;
}

}  // namespace fastsim::aligner
