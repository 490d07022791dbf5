// Chooses among the possible matches by beam search, as Denkowski and Lavie (2014) describe: each
// word is used at most once; cover the most words, then make the fewest chunks, then move least.
#pragma once

#include <vector>

#include "metrics/meteor/matcher.hpp"

namespace fastsim::meteor {

// Holds only scratch memory. Time is linear in the number of matches.
class Aligner {
  public:
    static constexpr size_t kBeamWidth = 40;

    // The chosen matches, in reference order. They last as long as `matches`, or until the next
    // call.
    const std::vector<const Match*>& align(const MatchesByModule& matches, Modules modules,
                                           size_t hypothesis_size, size_t reference_size);

  private:
    // A partial alignment of the reference words so far.
    struct Path {
        uint64_t cost;        // see aligner.cpp
        uint32_t resumes_at;  // the reference word after its last match
        uint32_t chunk_end;   // the hypothesis word after it, while its chunk is open
        uint32_t last_step;
    };
    struct Step {
        uint32_t previous, option;
    };

    void gather(const MatchesByModule& matches, Modules modules);
    bool settle_unrivalled(size_t hypothesis_size, size_t reference_size);
    void search(size_t hypothesis_size, size_t reference_size);
    void pass_word(uint32_t position, const Match* settled);
    void branch(uint32_t position, size_t first_option, size_t end_option);

    std::vector<const Match*> options_, chosen_, merged_;
    std::vector<uint8_t> is_chosen_;  // for each option
    std::vector<uint32_t> hypothesis_cover_, reference_cover_;

    size_t width_ = 0, mask_size_ = 0, beam_size_ = 0, step_count_ = 0;
    std::vector<Path> beam_, next_beam_;
    std::vector<uint64_t> used_, next_used_;  // for each path, a bit for each hypothesis word
    uint64_t ranking_[kBeamWidth];            // the beam in order, as costs that name their path
    std::vector<Step> steps_;
};

}  // namespace fastsim::meteor
