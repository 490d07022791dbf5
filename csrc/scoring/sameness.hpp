// The chance that either of two texts can stand in for the other. A network scores each pair, and
// the guards of same/ then check those that could merge.
#pragma once

#include "same/changes.hpp"
#include "same/guards.hpp"
#include "same/languages.hpp"
#include "scoring/engine.hpp"

namespace fastsim {

// A pair's chance, and where that is low, the difference that decided it. Python reads the fields.
struct SameVerdict {
    float chance;
    uint8_t reason;          // a same::Reason
    SourceSpan left, right;  // empty if that text has nothing to show
};

// Safe to share between threads. What it is made from must outlive it.
class Sameness {
  public:
    // Under this score, a pair merges only if its wording is the same. Outside the radius that the
    // scorer's ceiling gives for it, none does.
    static constexpr float kLeastScore = 4.2f;

    // `multilingual` is the scorer's plan if that reads other languages than English, else null.
    Sameness(const Engine& scorer, const Arrays& lexicon, const aligner::Identifier& identifier,
             Plan* multilingual)
        : scorer_(scorer), lexicon_(lexicon), languages_(identifier, multilingual) {}

    // As the Engine's methods of these names. A chance under `cutoff` is given as 0.
    void paired(Texts left, Texts right, float* chances, float cutoff,
                const RunOptions& options) const;
    void indexed(Texts texts, const int64_t* first, const int64_t* second, size_t count,
                 float* chances, float cutoff, const RunOptions& options) const;

    // Runs the guards whatever the score. Precondition: neither text is blank.
    SameVerdict explain(std::string_view left, std::string_view right,
                        const RunOptions& options) const;

  private:
    struct Scratch {
        same::Terms terms[2];
        same::Passage passages[2];
        same::Languages::Scratch glossing;
        std::vector<same::Change> changes;
        bool is_swapped;
    };
    struct Finding {
        float chance;
        same::Difference difference;
    };

    template <class PairAt>
    void scores_to_chances(size_t count, PairAt pair_at, float* values, float cutoff,
                           const RunOptions& options) const;
    float chance(std::string_view left, std::string_view right, float score,
                 Scratch& scratch) const;
    bool are_within_radius(std::string_view left, std::string_view right) const;
    Finding check(std::string_view left, std::string_view right, float score,
                  Scratch& scratch) const;
    Finding check_change(const same::Change& change, float score, Scratch& scratch) const;

    const Engine& scorer_;
    const same::Lexicon lexicon_;
    const same::Languages languages_;
};

}  // namespace fastsim
