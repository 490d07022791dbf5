#include "metrics/meteor/aligner.hpp"

#include <algorithm>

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

uint64_t add_distance(uint64_t cost, const Match& match) {
    const uint64_t distance = std::abs(int64_t{match.hypothesis} - match.reference);
    const uint64_t room = kMaxDistance - (cost >> kDistanceShift & kMaxDistance);
    return cost + (std::min(distance, room) << kDistanceShift);
}

// The two mask words that a match's hypothesis words lie in, from the one where it starts.
std::pair<uint64_t, uint64_t> hypothesis_bits(const Match& match) {
    const uint64_t bits = (uint64_t{1} << match.hypothesis_length) - 1;
    const unsigned shift = match.hypothesis % 64;
    return {bits << shift, bits >> 1 >> (63 - shift)};
}

// Quick when the values are nearly in order, as those of neighbouring paths are.
void insert_in_order(uint64_t* sorted, size_t size, uint64_t value) {
    for (; size > 0 && sorted[size - 1] > value; --size) sorted[size] = sorted[size - 1];
    sorted[size] = value;
}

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
    for (size_t rank = 0; rank < ranking_.size(); ++rank) {
        const uint64_t index = ranking_[rank] & kNoOption;
        Path& path = beam_[index];
        if (path.resumes_at <= position) {
            path.cost +=
                kChunk * breaks_chunk(path.chunk_end, settled ? settled->hypothesis : kNoChunk);
            path.chunk_end = settled ? settled->hypothesis + settled->hypothesis_length : kNoChunk;
        }
        insert_in_order(ranking_.data(), rank, path.cost | rank << kOptionBits | index);
    }
}

// Offers each path every match that starts at this word, and the choice of none.
void Aligner::branch(uint32_t position, size_t first_option, size_t end_option) {
    offers_.resize(width_);
    uint64_t* const best = offers_.data();
    size_t count = 0;
    const auto offer = [&](uint64_t cost) {
        if (count < width_) {
            insert_in_order(best, count++, cost);
        } else if (cost < best[count - 1]) {
            insert_in_order(best, count - 1, cost);
        }
    };
    for (size_t rank = 0; rank < ranking_.size(); ++rank) {
        const size_t index = ranking_[rank] & kNoOption;
        const Path& path = beam_[index];
        uint64_t cost = path.cost | rank << kOptionBits;
        if (path.resumes_at <= position) {
            for (size_t k = first_option; k < end_option; ++k) {
                const Match& match = *options_[k];
                const uint64_t* used = &used_[index * mask_size_ + match.hypothesis / 64];
                const auto [low, high] = hypothesis_bits(match);
                if ((used[0] & low) | (used[1] & high)) continue;
                offer(cost - kWord * words_covered(match) +
                      kChunk * breaks_chunk(path.chunk_end, match.hypothesis) + (k - first_option));
                // METEOR 1.5 charges a match's distance to the options after it, not to the match.
                cost = add_distance(cost, match);
            }
            cost += kChunk * breaks_chunk(path.chunk_end, kNoChunk);
        }
        offer(cost | kNoOption);
    }
    keep_best(position, first_option, count);
}

void Aligner::keep_best(uint32_t position, size_t first_option, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        const size_t parent = ranking_[(offers_[i] & kTies) >> kOptionBits] & kNoOption;
        const uint32_t option = offers_[i] & kNoOption;
        Path& path = next_beam_[i] = beam_[parent];
        path.cost = offers_[i] & ~kTies;
        uint64_t* const used = &next_used_[i * mask_size_];
        for (size_t w = 0; w + 1 < mask_size_; ++w) used[w] = used_[parent * mask_size_ + w];
        if (option != kNoOption) {
            const Match& match = *options_[first_option + option];
            const auto [low, high] = hypothesis_bits(match);
            used[match.hypothesis / 64] |= low;
            used[match.hypothesis / 64 + 1] |= high;
            path.resumes_at = position + match.reference_length;
            path.chunk_end = match.hypothesis + match.hypothesis_length;
            steps_.push_back({path.last_step, static_cast<uint32_t>(first_option + option)});
            path.last_step = static_cast<uint32_t>(steps_.size() - 1);
        } else if (path.resumes_at <= position) {
            path.chunk_end = kNoChunk;
        }
    }
    beam_.swap(next_beam_);
    used_.swap(next_used_);
    ranking_.resize(count);
    for (size_t i = 0; i < count; ++i) ranking_[i] = i;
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
    ranking_.assign(1, 0);
    steps_.assign(1, {0, 0});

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
