// Finds the words of a whole that a claim is to be judged against: the stretch of one passage that
// says most of it, and stretches of up to two more. What lies outside them counts for nothing.
#pragma once

#include <optional>
#include <vector>

#include "aligner/comparison.hpp"
#include "documents/passage_layer.hpp"

namespace fastsim::coverage {

using documents::Stretch;

// Stretches of a text, joined into a reading of their own. Meant to be reused.
class Excerpt {
  public:
    void assign(const aligner::Weights& weights, const aligner::Reading& text,
                Span<Stretch> stretches);

    const aligner::Reading& reading() const { return reading_; }
    // The place in the text of one of its units.
    uint32_t origin(size_t unit) const { return origins_[unit]; }

  private:
    aligner::Reading reading_;
    std::vector<aligner::Unit> units_;
    std::vector<uint32_t> origins_;
};

// Whether the unit is a full stop, a comma or the like.
bool is_stop(const aligner::Reading& text, size_t unit);
bool ends_clause(const aligner::Reading& text, size_t unit);
bool negates(const aligner::Reading& text, size_t unit);

// How many words on a negation reaches.
constexpr size_t kNegationReach = 4;

// Where the claim stands word for word in these passages, with no negation before it.
std::optional<uint32_t> find_verbatim(const aligner::Reading& claim, const aligner::Reading& whole,
                                      Span<Stretch> passages);

class EvidenceFinder {
  public:
    // Precondition: the passages are in order, and there is one at least.
    void find(const aligner::Weights& weights, const aligner::Reading& claim,
              const aligner::Reading& whole, Span<Stretch> passages, aligner::Comparison& work);

    // In the whole's order.
    Span<Stretch> stretches() const { return stretches_; }
    Stretch main_stretch() const { return main_stretch_; }
    // The main passage and those next to it.
    Stretch neighbourhood() const { return neighbourhood_; }
    // The similarity of a claim's word to the likest word within a few sentences of the main
    // stretch.
    float best_nearby(size_t word) const { return best_nearby_[word]; }

  private:
    // A claim's word, in one passage.
    struct Match {
        float value, similarity, neighbours;
        uint32_t unit;  // in the whole
    };

    void match_words(const aligner::Matches& claim, Span<Stretch> passages);
    void match_nearby(const aligner::Matches& claim);
    float gain(const aligner::Reading& claim, size_t passage) const;
    Stretch take(const aligner::Reading& claim, size_t passage, Stretch within, bool is_main);

    Excerpt pool_;
    std::vector<Match> matches_;  // [passage][word]
    std::vector<float> taken_;    // each word's value so far
    std::vector<float> best_nearby_;
    std::vector<Stretch> stretches_;
    Stretch main_stretch_{}, neighbourhood_{};
};

}  // namespace fastsim::coverage
