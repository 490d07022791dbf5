#include "retrieval/word_matches.hpp"

#include <array>
#include <utility>

namespace fastsim::retrieval {
namespace {

constexpr float kSynonymCosine = 0.7f;  // from here up, a match is as good as the word itself

size_t whole_tiles(size_t count) {
    return (count + simd::kCosineTile - 1) / simd::kCosineTile * simd::kCosineTile;
}

const int8_t* soft_vector(const Term& term) {
    return may_match_softly(term) ? term.vector : simd::kZeroVector;
}

}  // namespace

void WordMatches::assign(const Corpus& corpus, const Query& query, Span<Weighted> pool) {
    rows_.resize(corpus.word_count());
    is_seen_.resize(corpus.word_count());
    size_t most = kMostLeading, count = 0;
    for (const Weighted passage : pool) most += corpus.words_of(passage.id).size();
    words_.resize(most);
    // With no branch, since it could not be predicted.
    const auto add = [&count, words = words_.data(), is_seen = is_seen_.data()](uint32_t word) {
        words[count] = word;
        count += !std::exchange(is_seen[word], 1);
    };

    std::array<const int8_t*, kMostLeading> leading;
    leading.fill(simd::kZeroVector);
    for (size_t at = 0; at < query.leading.size(); ++at) {
        leading[at] = soft_vector(query.leading[at].term);
        if (query.leading[at].id != SymbolIds::kAbsent) add(query.leading[at].id);
    }
    for (const Weighted passage : pool) {
        for (const Weighted word : corpus.words_of(passage.id)) add(word.id);
    }

    const size_t rows = whole_tiles(count), columns = whole_tiles(query.leading.size());
    vectors_.assign(rows, simd::kZeroVector);
    for (uint32_t row = 0; row < count; ++row) {
        const uint32_t word = words_[row];
        is_seen_[word] = 0;
        rows_[word] = row;
        vectors_[row] = soft_vector(corpus.word(word));
    }
    cosines_.resize(std::max(cosines_.size(), rows * kMostLeading));
    transposed_.resize(cosines_.size());
    const terms::Reader& reader = corpus.reader();
    simd::short_cosines({vectors_.data(), rows, cosines_.data(), kMostLeading},
                        {leading.data(), columns, transposed_.data(), rows}, reader.dimensions(),
                        reader.vector_scale() * reader.vector_scale());
    for (size_t at = 0; at < query.leading.size(); ++at) {
        const uint32_t id = query.leading[at].id;
        if (id != SymbolIds::kAbsent) cosines_[rows_[id] * kMostLeading + at] = 1;
    }
}

float WordMatches::coverage(const Corpus& corpus, const Query& query, size_t passage) const {
    std::array<float, kMostLeading> best{};
    for (const Weighted word : corpus.words_of(passage)) {
        const float* row = &cosines_[rows_[word.id] * kMostLeading];
        for (size_t at = 0; at < kMostLeading; ++at) best[at] = std::max(best[at], row[at]);
    }
    float covered = 0, worth = 0;
    for (size_t at = 0; at < query.leading.size(); ++at) {
        covered += query.leading[at].worth * std::min(1.0f, best[at] / kSynonymCosine);
        worth += query.leading[at].worth;
    }
    return worth > 0 ? covered / worth : 0;
}

}  // namespace fastsim::retrieval
