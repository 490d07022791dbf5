#include "search/shared_text.hpp"

#include <algorithm>
#include <unordered_map>

#include "search/phrases.hpp"
#include "text/hash.hpp"

namespace fastsim::search {
namespace {

// A phrase is common once texts have given it this many votes: twelve short texts, or four long
// ones, in which shared text hides more.
constexpr uint8_t kCommonVotes = 12, kLongVotes = 3;
constexpr size_t kShortestText = 12, kLongText = 64;  // in words
// What differs keeps the rest of its sentence on each side, if that is at most kSentenceReach
// words. Otherwise a piece of under kContext words, which says little alone, keeps that many.
constexpr size_t kSentenceReach = 8, kContext = 4;
// "Much" of a text is one word in this many. A shared piece of kLongRun words is much of any text.
constexpr size_t kMuchIsOneIn = 5, kLongRun = 100;

// Open addressing. A hash of 0 counts as 1, since 0 marks a free slot.
class HashSet {
  public:
    void assign(PhraseHashes hashes) {
        for (shift_ = 62; (size_t{1} << (64 - shift_)) < 4 * hashes.size();) --shift_;
        slots_.assign(size_t{1} << (64 - shift_), 0);
        for (uint64_t hash : hashes) slots_[place(hash)] = std::max<uint64_t>(hash, 1);
    }

    bool contains(uint64_t hash) const { return slots_[place(hash)] != 0; }

  private:
    size_t place(uint64_t hash) const {
        hash = std::max<uint64_t>(hash, 1);
        size_t at = hash * 0x9E3779B97F4A7C15 >> shift_;
        while (slots_[at] && slots_[at] != hash) at = (at + 1) & (slots_.size() - 1);
        return at;
    }

    std::vector<uint64_t> slots_;
    unsigned shift_ = 62;
};

// One text, and which of its words stay when a set of phrases is cut out.
class Cutter {
  public:
    void cut(std::string_view text, const HashSet& shared) {
        phrases_.assign(text);
        mark_own_words(shared);
        add_context();
    }

    std::string what_stays() const {
        std::string out;
        for (size_t first = 0; first < size(); ++first) {
            if (!stays_[first]) continue;
            size_t last = first;
            while (last + 1 < size() && stays_[last + 1]) ++last;
            if (!out.empty()) out += ' ';
            out += phrases_.text(first, last);
            first = last;
        }
        return out;
    }

    // 0 if little was cut.
    uint64_t frame() const {
        uint64_t hash = 0;
        size_t words = 0;
        for (size_t w = 0; w < size(); ++w) {
            if (stays_[w]) continue;
            hash = hash_mix(hash, phrases_.words()[w].hash);
            ++words;
        }
        return words >= kPhraseWords && is_much(words) ? hash | 1 : 0;
    }

    bool has_long_run() const { return is_much(longest_run_) || longest_run_ >= kLongRun; }

  private:
    size_t size() const { return phrases_.words().size(); }
    bool is_much(size_t words) const { return words * kMuchIsOneIn >= size(); }
    bool ends_sentence(size_t w) const { return phrases_.words()[w].ends_sentence; }

    // A word is the text's own if no shared phrase holds it. So are the two at a seam between
    // shared phrases within a sentence, where other texts have a word that this one lacks.
    void mark_own_words(const HashSet& shared) {
        const std::vector<uint64_t>& hashes = phrases_.hashes();
        is_own_.assign(size(), false);
        longest_run_ = 0;
        size_t run_begin = 0, run_end = 0;
        for (size_t w = 0; w < size(); ++w) {
            if (w < hashes.size() && shared.contains(hashes[w])) {
                if (w >= run_end) run_begin = w;
                if (w == run_end && w > 0 && !ends_sentence(w - 1))
                    is_own_[w - 1] = is_own_[w] = true;
                run_end = w + kPhraseWords;
                longest_run_ = std::max(longest_run_, run_end - run_begin);
            }
            if (w >= run_end) is_own_[w] = true;
        }
    }

    void add_context() {
        stays_ = is_own_;
        for (size_t first = 0; first < size(); ++first) {
            if (!is_own_[first]) continue;
            size_t end = first;
            while (end < size() && is_own_[end]) ++end;
            const size_t fallback = end - first < kContext ? kContext : 0;
            size_t before = 0, after = 0;
            while (before <= kSentenceReach && !starts_sentence(first - before)) ++before;
            while (after <= kSentenceReach && !starts_sentence(end + after)) ++after;
            if (before > kSentenceReach) before = fallback;
            if (after > kSentenceReach) after = fallback;
            // A footer may follow a text that has no full stop.
            if (after && is_capitalized(end)) after = 0;
            std::fill(stays_.begin() + first - before, stays_.begin() + end + after, true);
            first = end;
        }
    }

    bool starts_sentence(size_t w) const { return w == 0 || w == size() || ends_sentence(w - 1); }

    bool is_capitalized(size_t w) const {
        const std::string_view word = phrases_.text(w, w);
        return word.size() > 1 && word[0] >= 'A' && word[0] <= 'Z' && word[1] >= 'a';
    }

    Phrases phrases_;
    std::vector<uint8_t> is_own_, stays_;
    size_t longest_run_ = 0;
};

// Calls body(text, hashes, votes) for each text that is long enough to vote, on this thread.
template <class Body>
void for_each_voter(Texts texts, RunOptions options, Body body) {
    options.workers = 1;
    const auto bytes = [&](size_t i) { return texts[i].size(); };
    parallel_for<Phrases>(texts.size(), options, bytes, [&](Phrases& phrases, size_t i) {
        phrases.assign(texts[i]);
        const size_t words = phrases.words().size();
        if (words >= kShortestText) body(i, phrases.hashes(), words >= kLongText ? kLongVotes : 1);
    });
}

}  // namespace

// Most phrases occur once. A first pass over a table of small counters, which phrases share, rules
// them out, so that only the rest are counted exactly.
std::vector<uint64_t> common_phrases(Texts texts, const RunOptions& options) {
    size_t bytes = 0;
    for (std::string_view text : texts) bytes += text.size();
    std::vector<uint8_t> counters(bytes / 3 + 1);
    const auto counter = [&](uint64_t hash) -> uint8_t& {
        return counters[static_cast<__uint128_t>(hash * 0x9E3779B97F4A7C15) * counters.size() >>
                        64];
    };
    for_each_voter(texts, options, [&](size_t, const auto& hashes, uint8_t votes) {
        for (uint64_t hash : hashes) counter(hash) += counter(hash) < kCommonVotes ? votes : 0;
    });

    struct Tally {
        size_t last_voter = SIZE_MAX, votes = 0;
    };
    std::unordered_map<uint64_t, Tally> tallies;
    for_each_voter(texts, options, [&](size_t text, const auto& hashes, uint8_t votes) {
        for (uint64_t hash : hashes) {
            if (counter(hash) < kCommonVotes) continue;
            Tally& tally = tallies[hash];
            if (tally.last_voter != text) tally = {text, tally.votes + votes};
        }
    });
    std::vector<uint64_t> common;
    for (const auto& [hash, tally] : tallies) {
        if (tally.votes >= kCommonVotes) common.push_back(hash);
    }
    std::sort(common.begin(), common.end());
    return common;
}

void own_texts(Texts texts, PhraseHashes phrases, const RunOptions& options,
               std::vector<std::string>& own, uint64_t* frames, uint8_t* is_framed) {
    HashSet shared;
    shared.assign(phrases);
    own.assign(texts.size(), {});
    const auto bytes = [&](size_t i) { return texts[i].size(); };
    parallel_for<Cutter>(texts.size(), options, bytes, [&](Cutter& cutter, size_t i) {
        cutter.cut(texts[i], shared);
        frames[i] = cutter.frame();
        is_framed[i] = frames[i] && cutter.has_long_run();
        if (frames[i]) own[i] = cutter.what_stays();
    });
}

void differing_texts(Texts texts, Texts others, const RunOptions& options,
                     std::vector<std::string>& out) {
    struct Scratch {
        Phrases other;
        HashSet shared;
        Cutter cutter;
    };
    out.assign(texts.size(), {});
    const auto bytes = [&](size_t i) { return texts[i].size() + others[i].size(); };
    parallel_for<Scratch>(texts.size(), options, bytes, [&](Scratch& scratch, size_t i) {
        scratch.other.assign(others[i]);
        scratch.shared.assign({scratch.other.hashes().data(), scratch.other.hashes().size()});
        scratch.cutter.cut(texts[i], scratch.shared);
        out[i] = scratch.cutter.what_stays();
    });
}

}  // namespace fastsim::search
