// The passages of many texts: an inverted index with BM25's weights (Robertson and Zaragoza 2009),
// the words of each passage, and its vector.
#pragma once

#include "base/parallel.hpp"
#include "base/symbol_ids.hpp"
#include "retrieval/cutting.hpp"
#include "simd/cosine_scan.hpp"
#include "terms/reader.hpp"

namespace fastsim::retrieval {

using terms::Term;

// A term that weighs no more than this is like "the", and counts only in a query that has no other.
constexpr float kStopWeight = 0.1f;

constexpr float kSaturation = 1.5f, kLengthShare = 0.75f;  // BM25's k1 and b

struct Weighted {
    uint32_t id;  // of a passage or of a word
    float weight;
};

// Ties go to the lower id.
inline constexpr auto is_heavier = [](Weighted a, Weighted b) {
    return a.weight != b.weight ? a.weight > b.weight : a.id < b.id;
};

inline float three_quarters_power(float value) { return std::sqrt(value * std::sqrt(value)); }

struct Counted {
    Term term;
    uint32_t count;
};

// Replaces `out` with the distinct terms, by key. Reorders `terms`.
void count_terms(std::vector<Term>& terms, std::vector<Counted>& out);

class Corpus {
  public:
    struct Passage {
        uint32_t text;
        Bytes bytes;
    };

    // `reader` must outlive this. A refused text is on the right side.
    Corpus(const terms::Reader& reader, Texts texts, const RunOptions& options);

    const terms::Reader& reader() const { return reader_; }
    size_t size() const { return passages_.size(); }
    const Passage& operator[](size_t passage) const { return passages_[passage]; }
    bool has_long_texts() const { return has_long_texts_; }

    // The distinct terms are its words. One that no passage has is SymbolIds::kAbsent.
    size_t word_count() const { return words_.size(); }
    uint32_t word_id(uint64_t key) const { return ids_.find(key); }
    const Term& word(uint32_t id) const { return words_[id]; }
    float rarity(uint32_t id) const {
        return id == SymbolIds::kAbsent ? top_rarity_ : rarities_[id];
    }
    // What a match of the term is worth: its rarity here, less for a word that says little
    // anywhere. A few passages can't show that "much" is common, so there the latter counts more.
    float worth(const Term& term, uint32_t id) const {
        const float usual = std::sqrt(std::min(term.weight, 1.0f));
        const float here = rarity(id) * (id == SymbolIds::kAbsent ? 1 : burstiness_[id]);
        return here * usual * (1 - doubt_ + doubt_ * term.weight);
    }
    // Its share in a vector.
    float vector_weight(const Term& term, uint32_t id, float count) const {
        return three_quarters_power(term.topic_weight) * std::sqrt(count * rarity(id));
    }

    // The passages that have a word, each with its saturated count: 0 to 1.
    Span<Weighted> postings(uint32_t id) const {
        return Span(postings_).slice(posting_starts_[id], posting_starts_[id + 1]);
    }
    // The words of a passage, as a vector of length 1.
    Span<Weighted> words_of(size_t passage) const {
        return Span(contents_).slice(content_starts_[passage], content_starts_[passage + 1]);
    }
    simd::TextVector vector(size_t passage) const {
        return {&values_[passage * reader_.dimensions()], scales_[passage]};
    }
    // The cosine, but less for a passage that says little: such a one is like many a query.
    float nearness(simd::TextVector query, size_t passage) const {
        return fullness_[passage] * simd::cosine(query, vector(passage), reader_.dimensions());
    }

  private:
    void read(Texts texts, size_t first, size_t last, const RunOptions& options);
    uint32_t add_word(const Term& term);
    void weigh(const RunOptions& options);

    const terms::Reader& reader_;
    std::vector<Passage> passages_;
    bool has_long_texts_ = false;
    SymbolIds ids_;
    size_t room_for_words_ = 0;
    std::vector<Term> words_;
    std::vector<float> rarities_, burstiness_;
    float top_rarity_ = 0, doubt_ = 0;
    std::vector<size_t> posting_starts_, content_starts_{0};
    std::vector<Weighted> postings_, contents_;  // until weigh(), the contents' weights are counts
    simd::Aligned<int8_t> values_;
    std::vector<float> scales_, fullness_;
};

}  // namespace fastsim::retrieval
