// The chance that either of two texts can stand in for the other. The matcher judges each pair, and
// the guards of same/ then check those that could merge.
#pragma once

#include <optional>

#include "same/changes.hpp"
#include "same/guards.hpp"
#include "same/languages.hpp"
#include "same/sketch.hpp"
#include "scoring/engine.hpp"
#include "scoring/same_chance.hpp"

namespace fastsim {

// A pair's chance, and where that is low, the difference that decided it. Python reads the fields.
struct SameVerdict {
    float chance;
    uint8_t reason;          // a same::Reason
    SourceSpan left, right;  // empty if that text has nothing to show
    bool is_foreign;         // either text
};

// Safe to share between threads. What it is made from must outlive it.
class Sameness {
  public:
    // The model that is asked. No pair merges unless the cosine of its vectors reaches `radius`, or
    // its texts share a key of their wording.
    struct Model {
        const Engine* engine;
        float radius;
        bool has_synonyms;
        bool has_judges_vectors;  // if not, it reads a pair that may merge once more
    };

    Sameness(Plan& matcher, Model model, const Arrays& lexicon)
        : judge_(matcher),
          reader_(matcher_reader(matcher)),
          model_(model),
          lexicon_(lexicon),
          languages_(judge_.translator()) {}

    // As the Engine's methods of these names. A chance under `cutoff` is given as 0.
    void paired(Texts left, Texts right, float* chances, float cutoff,
                const RunOptions& options) const;
    void indexed(Texts texts, const int64_t* first, const int64_t* second, size_t count,
                 float* chances, float cutoff, const RunOptions& options) const;

    // As paired(), for texts that are not two spellings of one wording. The guards can then only
    // lower a chance, so they don't look at a pair that the network puts under the cutoff.
    void reworded(Texts left, Texts right, float* chances, float cutoff,
                  const RunOptions& options) const;

    void sketch(Texts texts, same::Sketch* sketches, const RunOptions& options) const;

    // Runs the guards whatever the matcher says. Precondition: neither text is blank.
    SameVerdict explain(std::string_view left, std::string_view right) const;

  private:
    // One that no guard stops, and that the network has yet to judge.
    struct OpenChange {
        same::Difference places;
        size_t own_words[2];
    };
    struct Scratch {
        SameJudge::Scratch judging, judging_change;
        same::Terms terms[2];
        same::Passage passages[2];
        same::Languages::Scratch glossing;
        std::vector<same::Change> changes;
        std::vector<OpenChange> open;
        bool is_swapped, is_translated;
    };
    struct Finding {
        float chance;
        same::Difference difference;
    };

    using Opinion = SameJudge::Opinion;

    void judge_pairs(Texts left, Texts right, float* chances, float cutoff, bool are_reworded,
                     const RunOptions& options) const;
    // None if a text is missing. An error names the left text's position and side, or the right's.
    std::optional<Opinion> first_opinion(std::string_view left, std::string_view right,
                                         std::array<size_t, 2> positions, std::array<Side, 2> sides,
                                         bool lenient, Scratch& scratch) const;
    // These go on from what first_opinion() read.
    float chance(std::optional<Opinion> opinion, float cutoff, Scratch& scratch) const;
    bool are_within_radius(const SameJudge::Scratch& read) const;
    Finding check(Opinion opinion, Scratch& scratch) const;
    Finding check_change(const same::Change& change, Opinion opinion, Scratch& scratch) const;
    float judge_change(const OpenChange& change, Scratch& scratch) const;

    const SameJudge judge_;
    const std::unique_ptr<TextReader> reader_;
    const Model model_;
    const same::Lexicon lexicon_;
    const same::Languages languages_;
};

}  // namespace fastsim
