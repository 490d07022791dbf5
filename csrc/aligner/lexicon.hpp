// What is known of words besides their records: rare words, prefixes, typos, and related pairs.
// A file without the switch "lexicon" has empty ones.
#pragma once

#include "aligner/letter_runs.hpp"
#include "aligner/spelling.hpp"

namespace fastsim::aligner {

// How a unit stands to its partner. The judge has weights for each, so the order is part of the
// file format.
enum class Relation : uint8_t {
    none,
    same,
    inflection,
    spelling,  // a typo, or a British spelling
    synonym,
    paraphrase,  // a looser synonym
    derived,     // decide, decision
    broader,
    joined,  // "data base" and "database"
    close,   // values, as values::Relation has them
    less_exact,
    sibling,       // Monday, Tuesday
    other_prefix,  // install, reinstall
    antonym,
    opposed_prefix,  // mute, unmute; hypertension, hypotension
    other_amount,
    other_unit,
    other_date,
    other_code
};
constexpr size_t kRelations = 19;

// Whether the two can't both be true of one thing.
constexpr bool is_conflict(Relation relation) { return relation >= Relation::antonym; }

enum class Prefix : uint8_t { none, negating, other };

constexpr size_t kRareParts = 3;

class Lexicon {
  public:
    Lexicon(const Arrays& arrays, const Records& records);

    // The lemma of a real word that has no record, or kAbsent.
    uint32_t rare_lemma(uint64_t hash) const {
        const int32_t word = rare_words_.find(hash);
        return word == Vocabulary::kUnknown ? kAbsent : rare_lemmas_[word];
    }
    void prefetch_rare(uint64_t hash) const { rare_words_.prefetch(hash); }
    // Adds the parts of a lemma's vector, times `share`. Returns the noise that goes with them.
    float add_parts(uint32_t lemma, float share, Units& out) const;

    static constexpr size_t kLongestPrefix = 7;
    Prefix prefix(std::string_view start) const {
        const bool may_be = !start.empty() && prefix_sizes_[first_letters(start)] & size_bit(start);
        return may_be ? find_prefix(start) : Prefix::none;
    }

    Relation relation(uint32_t lemma, uint32_t other) const;
    void prefetch_relation(uint32_t lemma, uint32_t other) const;

    const bool is_present;
    TypoIndex typos;
    LetterRuns letter_runs;  // of the words with records too

  private:
    static size_t first_letters(std::string_view word) {
        return (word[0] & 31) << 5 | (word[word.size() > 1] & 31);
    }
    static uint8_t size_bit(std::string_view word) { return 1 << word.size() % 8; }
    Prefix find_prefix(std::string_view start) const;

    const Records& records_;
    uint8_t prefix_sizes_[32 * 32] = {};  // by their first letters, which rule out most strings
    Vocabulary rare_words_, prefixes_;
    Span<uint32_t> rare_lemmas_;
    MatrixView<uint16_t> rare_parts_;
    Span<uint8_t> rare_shares_, prefix_kinds_;
    Table<uint32_t> pairs_;  // 27 bits of the pair's hash, then its relation; 0 is empty
};

}  // namespace fastsim::aligner
