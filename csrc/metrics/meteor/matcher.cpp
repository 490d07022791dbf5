#include "metrics/meteor/matcher.hpp"

#include <algorithm>
#include <tuple>

#include "base/compiler.hpp"

namespace fastsim::meteor {
namespace {

uint32_t position(size_t block, size_t start) {
    return static_cast<uint32_t>(block * kBlockWords + start);
}

template <class Visit>
void for_each_start(uint64_t starts, size_t block, Visit visit) {
    for (; starts; starts &= starts - 1) {
        visit(position(block, trailing_zeros(starts)));
    }
}

}  // namespace

inline void Matcher::add(const Match& match) {
    uint8_t& count = counts_[match.module][match.reference % kBlockWords];
    if (count == kMaxMatches) return;
    ++count;
    matches_[match.module].push_back(match);
}

// Equal words have equal stems, so one look-up serves both modules.
void Matcher::match_forms(size_t hypothesis_block, size_t reference_block) {
    by_stem_.assign(hypothesis_->stems_in(hypothesis_block));
    for (const auto& stem : reference_->stems_in(reference_block)) {
        const uint32_t j = position(reference_block, stem.start);
        for_each_start(by_stem_[stem.key].starts, hypothesis_block, [&](uint32_t i) {
            const bool equal = hypothesis_->words[i].hash == reference_->words[j].hash;
            add({j, i, 1, 1, equal ? kExact : kStem, i});
        });
    }
}

void Matcher::match_synonyms(size_t hypothesis_block, size_t reference_block) {
    by_number_.assign(hypothesis_->synsets_in(hypothesis_block));
    uint64_t partners[kBlockWords] = {}, has_partners = 0;
    for (const auto& synset : reference_->synsets_in(reference_block)) {
        const uint64_t starts = by_number_[synset.key].starts;
        partners[synset.start] |= starts;
        has_partners |= uint64_t{starts != 0} << synset.start;
    }
    for_each_start(has_partners, reference_block, [&](uint32_t j) {
        for_each_start(partners[j % kBlockWords], hypothesis_block, [&](uint32_t i) {
            const bool equal = hypothesis_->words[i].hash == reference_->words[j].hash;
            if (!equal) add({j, i, 1, 1, kSynonym, i});
        });
    });
}

// The table is directed, and is read from each side in turn: a pair listed both ways matches twice.
void Matcher::match_paraphrases(size_t hypothesis_block, size_t reference_block,
                                const Lexicon& lexicon) {
    struct Phrase {
        uint32_t number, start;
        uint8_t length;
    };
    const auto for_each_pair = [&](const Sentence& from, size_t from_block, const Sentence& to,
                                   size_t to_block, auto visit) {
        by_number_.assign(to.phrases_in(to_block));
        for (const auto& source : from.phrases_in(from_block)) {
            for (uint32_t key : lexicon.paraphrases(source.key)) {
                if (FASTSIM_LIKELY(!by_number_.may_have(key))) continue;
                const auto& places = by_number_[key];
                for_each_start(places.starts, to_block, [&](uint32_t start) {
                    visit(Phrase{source.key, position(from_block, source.start),
                                 static_cast<uint8_t>(source.length)},
                          Phrase{key, start, static_cast<uint8_t>(places.length)});
                });
            }
        }
    };
    const auto add_pair = [&](Phrase r, Phrase h, uint64_t rank) {
        add({r.start, h.start, r.length, h.length, kParaphrase, rank});
    };
    for_each_pair(*reference_, reference_block, *hypothesis_, hypothesis_block,
                  [&](Phrase r, Phrase h) {
                      add_pair(r, h, uint64_t{r.length} << 60 | uint64_t{h.number} << 28 | h.start);
                  });
    for_each_pair(
        *hypothesis_, hypothesis_block, *reference_, reference_block, [&](Phrase h, Phrase r) {
            add_pair(r, h, uint64_t{1} << 63 | uint64_t{h.start} << 8 | h.length << 4 | r.length);
        });
}

const MatchesByModule& Matcher::find(const Sentence& hypothesis, const Sentence& reference,
                                     const Lexicon& lexicon, Modules modules) {
    hypothesis_ = &hypothesis;
    reference_ = &reference;
    for (auto& matches : matches_) matches.clear();
    const size_t blocks = hypothesis.block_count();
    for (size_t j = 0; j < reference.block_count(); ++j) {
        std::memset(counts_, 0, sizeof counts_);
        // The nearest blocks come first: the one opposite, the next, the one before...
        const size_t opposite = j * blocks / reference.block_count();
        for (size_t step = 0, visited = 0; visited < std::min(blocks, kMaxBlocks); ++step) {
            const size_t i = step % 2 ? opposite + (step + 1) / 2 : opposite - step / 2;
            if (i >= blocks) continue;  // also where the subtraction wrapped round
            ++visited;
            if (modules & (1u << kExact | 1u << kStem)) match_forms(i, j);
            if (modules & 1u << kSynonym) match_synonyms(i, j);
            if (modules & 1u << kParaphrase) match_paraphrases(i, j, lexicon);
        }
    }
    for (int module = blocks > 1 ? kExact : kParaphrase; module < kModuleCount; ++module) {
        std::sort(matches_[module].begin(), matches_[module].end(),
                  [](const Match& a, const Match& b) {
                      return std::tie(a.reference, a.rank) < std::tie(b.reference, b.rank);
                  });
    }
    return matches_;
}

}  // namespace fastsim::meteor
