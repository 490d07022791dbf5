#include "metrics/meteor/aligner.hpp"

#include <algorithm>
#include <numeric>

namespace fastsim::meteor {
namespace {

// A cost is one number that orders paths. From the top bit: words not covered, chunks, distance,
// and, for ties, the rank of the path that it grew from and the option that it took.
constexpr int kOptionBits = 8, kRankBits = 6, kDistanceBits = 13, kChunkBits = 18;
constexpr int kDistanceShift = kOptionBits + kRankBits;
constexpr uint64_t kTies = (1 << kDistanceShift) - 1;
constexpr uint64_t kMaxDistance = (1 << kDistanceBits) - 1;
constexpr uint64_t kChunk = uint64_t{1} << (kDistanceShift + kDistanceBits);
constexpr uint64_t kWord = kChunk << kChunkBits;
constexpr uint64_t kStartCost = 0 - kWord;
constexpr uint32_t kNoOption = (1 << kOptionBits) - 1;
static_assert(kModuleCount * Matcher::kMaxMatches < kNoOption);
static_assert(Aligner::kBeamWidth <= 1 << kRankBits);

constexpr uint32_t kNoChunk = UINT32_MAX;
// On very long texts the beam narrows, so that about this many steps are taken at most.
constexpr size_t kMaxWork = 1 << 23;

// Words of inexact matches count a half, rounded down on each side.
uint64_t words_covered(const Match& match) {
    return match.module == kExact ? 2 : match.hypothesis_length / 2 + match.reference_length / 2;
}

bool breaks_chunk(uint32_t chunk_end, uint32_t next) {
    return chunk_end != kNoChunk && chunk_end != next;
}

// What taking a match means to a path, worked out once for the whole beam.
struct Choice {
    uint64_t gain, distance;
    uint64_t low_bits, high_bits;  // its hypothesis words, in the two mask words from `mask_word`
    uint32_t mask_word, start, end, reference_end;

    Choice() = default;
    explicit Choice(const Match& match)
        : gain(kWord * words_covered(match)),
          distance(std::abs(int64_t{match.hypothesis} - match.reference)),
          mask_word(match.hypothesis / 64),
          start(match.hypothesis),
          end(match.hypothesis + match.hypothesis_length),
          reference_end(match.reference + match.reference_length) {
        const uint64_t bits = (uint64_t{1} << match.hypothesis_length) - 1;
        low_bits = bits << start % 64;
        high_bits = bits >> 1 >> (63 - start % 64);
    }
};

uint64_t add_distance(uint64_t cost, uint64_t distance) {
    const uint64_t room = kMaxDistance - (cost >> kDistanceShift & kMaxDistance);
    return cost + (std::min(distance, room) << kDistanceShift);
}

// Quick when the values are nearly in order, as those of neighbouring paths are.
void insert_in_order(uint64_t* sorted, size_t size, uint64_t value) {
    for (; size > 0 && sorted[size - 1] > value; --size) sorted[size] = sorted[size - 1];
    sorted[size] = value;
}

// The lowest of the costs that it is offered, in order.
class BestCosts {
  public:
    explicit BestCosts(size_t limit) : limit_(limit) {}

    void offer(uint64_t cost) {
        if (size_ < limit_) {
            insert_in_order(costs_, size_++, cost);
        } else if (cost < costs_[size_ - 1]) {
            insert_in_order(costs_, size_ - 1, cost);
        }
    }

    // Writes the best of both, and returns how many.
    size_t merge(BestCosts& other, uint64_t* out) {
        costs_[size_] = other.costs_[other.size_] = UINT64_MAX;
        const size_t count = std::min(limit_, size_ + other.size_);
        for (size_t mine = 0, i = 0; i < count; ++i) {
            const uint64_t a = costs_[mine], b = other.costs_[i - mine];
            out[i] = std::min(a, b);
            mine += a < b;
        }
        return count;
    }

  private:
    uint64_t costs_[Aligner::kBeamWidth + 1];
    size_t size_ = 0, limit_;
};

}  // namespace

void Aligner::gather(const MatchesByModule& matches, Modules modules) {
    options_.clear();
    for (int module = 0; module < kModuleCount; ++module) {
        if (!(modules >> module & 1) || matches[module].empty()) continue;
        merged_.resize(options_.size() + matches[module].size());
        auto earlier = options_.begin(), out = merged_.begin();
        for (const Match& match : matches[module]) {
            while (earlier != options_.end() && (*earlier)->reference <= match.reference) {
                *out++ = *earlier++;
            }
            *out++ = &match;
        }
        std::copy(earlier, options_.end(), out);
        options_.swap(merged_);
    }
}

// Chooses each match that shares no word with another. True if that was all of them.
bool Aligner::settle_unrivalled(size_t hypothesis_size, size_t reference_size) {
    hypothesis_cover_.assign(hypothesis_size, 0);
    reference_cover_.assign(reference_size, 0);
    const auto for_each_cover = [&](const Match& match, auto visit) {
        for (int i = 0; i < match.hypothesis_length; ++i)
            visit(hypothesis_cover_[match.hypothesis + i]);
        for (int j = 0; j < match.reference_length; ++j)
            visit(reference_cover_[match.reference + j]);
    };
    for (const Match* match : options_) for_each_cover(*match, [](uint32_t& cover) { ++cover; });
    is_chosen_.resize(options_.size());
    bool all = true;
    for (size_t k = 0; k < options_.size(); ++k) {
        bool alone = true;
        for_each_cover(*options_[k], [&](uint32_t cover) { alone &= cover == 1; });
        is_chosen_[k] = alone;
        all &= alone;
    }
    return all;
}

// A word that leaves no choice: it has a settled match, or none. Only chunks can reorder the beam.
void Aligner::pass_word(uint32_t position, const Match* settled) {
    for (size_t rank = 0; rank < beam_size_; ++rank) {
        const uint64_t index = ranking_[rank] & kNoOption;
        Path& path = beam_[index];
        if (path.resumes_at <= position) {
            path.cost +=
                kChunk * breaks_chunk(path.chunk_end, settled ? settled->hypothesis : kNoChunk);
            path.chunk_end = settled ? settled->hypothesis + settled->hypothesis_length : kNoChunk;
        }
        insert_in_order(ranking_, rank, path.cost | rank << kOptionBits | index);
    }
}

// Offers each path every match that starts at this word, and the choice of none.
void Aligner::branch(uint32_t position, size_t first_option, size_t end_option) {
    Choice choices[kNoOption];
    const size_t choice_count = end_option - first_option, mask_size = mask_size_;
    for (size_t k = 0; k < choice_count; ++k) choices[k] = Choice(*options_[first_option + k]);

    BestCosts matching(width_), skipping(width_);
    for (size_t rank = 0; rank < beam_size_; ++rank) {
        const size_t index = ranking_[rank] & kNoOption;
        const Path path = beam_[index];
        const uint64_t* const used = &used_[index * mask_size];
        uint64_t cost = path.cost | rank << kOptionBits;
        if (path.resumes_at <= position) {
            for (size_t k = 0; k < choice_count; ++k) {
                const Choice& choice = choices[k];
                const uint64_t* const near = used + choice.mask_word;
                if ((near[0] & choice.low_bits) | (near[1] & choice.high_bits)) continue;
                matching.offer(cost - choice.gain +
                               kChunk * breaks_chunk(path.chunk_end, choice.start) + k);
                // METEOR 1.5 charges a match's distance to the options after it, not to the match.
                cost = add_distance(cost, choice.distance);
            }
            cost += kChunk * breaks_chunk(path.chunk_end, kNoChunk);
        }
        skipping.offer(cost | kNoOption);
    }

    uint64_t best[kBeamWidth];
    const size_t count = matching.merge(skipping, best);
    auto step = static_cast<uint32_t>(step_count_);
    if (steps_.size() < step + count) steps_.resize(2 * (step + count));
    for (size_t i = 0; i < count; ++i) {
        const size_t parent = ranking_[(best[i] & kTies) >> kOptionBits] & kNoOption;
        Path path = beam_[parent];
        path.cost = best[i] & ~kTies;
        uint64_t* const used = &next_used_[i * mask_size];
        used[0] = used_[parent * mask_size];
        if (mask_size > 2) std::copy_n(&used_[parent * mask_size], mask_size, used);
        if (const size_t k = best[i] & kNoOption; k != kNoOption) {
            used[choices[k].mask_word] |= choices[k].low_bits;
            used[choices[k].mask_word + 1] |= choices[k].high_bits;
            steps_[step] = {path.last_step, static_cast<uint32_t>(first_option + k)};
            path = {path.cost, choices[k].reference_end, choices[k].end, step++};
        } else if (path.resumes_at <= position) {
            path.chunk_end = kNoChunk;
        }
        next_beam_[i] = path;
    }
    beam_.swap(next_beam_);
    used_.swap(next_used_);
    step_count_ = step;
    beam_size_ = count;
    std::iota(ranking_, ranking_ + count, 0);
}

void Aligner::search(size_t hypothesis_size, size_t reference_size) {
    mask_size_ = (hypothesis_size + 63) / 64 + 1;
    const size_t work_per_path = options_.size() + reference_size * mask_size_ / 4;
    width_ = std::clamp<size_t>(kMaxWork / work_per_path, 1, kBeamWidth);
    beam_.resize(width_);
    next_beam_.resize(width_);
    used_.resize(width_ * mask_size_);
    next_used_.resize(width_ * mask_size_);
    std::fill_n(used_.begin(), mask_size_, 0);
    beam_[0] = {kStartCost, 0, kNoChunk, 0};
    ranking_[0] = 0;
    beam_size_ = step_count_ = 1;  // step 0 stands for none

    size_t option = 0;
    for (uint32_t position = 0; position <= reference_size;) {
        size_t end = option;
        while (end < options_.size() && options_[end]->reference == position) ++end;
        if (end == option) {
            pass_word(position++, nullptr);
        } else if (is_chosen_[option]) {
            pass_word(position, options_[option]);
            position += options_[option]->reference_length;
        } else {
            branch(position++, option, end);
        }
        option = end;
    }
    for (uint32_t step = beam_[ranking_[0] & kNoOption].last_step; step;
         step = steps_[step].previous) {
        is_chosen_[steps_[step].option] = true;
    }
}

const std::vector<const Match*>& Aligner::align(const MatchesByModule& matches, Modules modules,
                                                size_t hypothesis_size, size_t reference_size) {
    gather(matches, modules);
    if (options_.empty() || settle_unrivalled(hypothesis_size, reference_size)) return options_;
    search(hypothesis_size, reference_size);
    chosen_.clear();
    for (size_t k = 0; k < options_.size(); ++k) {
        if (is_chosen_[k]) chosen_.push_back(options_[k]);
    }
    return chosen_;
}

}  // namespace fastsim::meteor
