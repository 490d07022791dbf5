#include "retrieval/ranker.hpp"

#include <limits>
#include <utility>

namespace fastsim::retrieval {
namespace {

constexpr size_t kSmallestPool = 64, kPooledOfOneText = 4;
// With fewer passages than this that share a word, those with the nearest vectors join them.
constexpr size_t kFewestByWords = 16;
constexpr float kWordShare = 0.45f, kVectorShare = 0.55f, kCoverageShare = 1.4f;
constexpr size_t kFeedbackPassages = 3;
constexpr float kWordFeedback = 1.0f, kVectorFeedback = 0.4f;
constexpr size_t kExcerptBytes = 320;

}  // namespace

Span<Weighted> Ranker::rank(const Corpus& corpus, const Query& query, size_t k) {
    by_passage_.resize(corpus.size());
    by_word_.resize(corpus.word_count());
    const size_t passages_for_k = corpus.has_long_texts() ? kPooledOfOneText * k : k;
    pool_size_ = std::max(kSmallestPool, kPooledOfOneText * k);
    pool_by_words(corpus, query);
    if (pool_.size() < std::max(kFewestByWords, passages_for_k) && query.scale > 0)
        add_by_vector(corpus, query);
    if (pool_.empty()) return {};

    // Only BM25's order tells, so its best gets 1. `best` then puts the result on a fixed scale.
    const float top_words = std::min_element(pool_.begin(), pool_.end(), is_heavier)->weight;
    float best = 0;
    for (Weighted& passage : pool_) {
        const float cosine = corpus.nearness(query.vector(), passage.id);
        const float found = passage.weight > 0
                                ? std::min(1.0f, (1 + kSaturation) * passage.weight / query.worth)
                                : 0;
        best = std::max(best, query.scale > 0 ? kWordShare * found + kVectorShare * cosine : found);
        passage.weight =
            kWordShare * (top_words > 0 ? passage.weight / top_words : 0) + kVectorShare * cosine;
    }
    add_coverage(corpus, query);
    add_feedback(corpus);
    reduce(corpus, k, 1, pool_);
    std::sort(pool_.begin(), pool_.end(), is_heavier);
    const float scale = pool_[0].weight > 0 ? best / pool_[0].weight : 0;
    for (Weighted& passage : pool_) passage.weight = std::clamp(passage.weight * scale, 0.0f, 1.0f);
    return pool_;
}

void Ranker::pool_by_words(const Corpus& corpus, const Query& query) {
    float* scores = by_passage_.data();
    size_t postings = 0;
    for (const auto [word, worth] : query.words) {
        for (const auto [passage, count] : corpus.postings(word)) scores[passage] += worth * count;
        postings += corpus.postings(word).size();
    }
    pool_.clear();
    least_offer_ = std::numeric_limits<float>::min();
    const auto collect = [&](uint32_t passage) {
        const float score = std::exchange(scores[passage], 0);
        if (score >= least_offer_) offer(corpus, {passage, score}, pool_);
    };
    if (postings > corpus.size()) {
        for (uint32_t passage = 0; passage < corpus.size(); ++passage) collect(passage);
    } else {
        for (const Weighted word : query.words) {
            for (const Weighted passage : corpus.postings(word.id)) collect(passage.id);
        }
    }
    reduce(corpus, pool_size_, kPooledOfOneText, pool_);
}

void Ranker::add_by_vector(const Corpus& corpus, const Query& query) {
    nearest_.clear();
    least_offer_ = -1;
    for (const Weighted passage : pool_) by_passage_[passage.id] = 1;
    for (uint32_t passage = 0; passage < corpus.size(); ++passage) {
        if (std::exchange(by_passage_[passage], 0) > 0) continue;
        const float cosine = corpus.nearness(query.vector(), passage);
        if (cosine >= least_offer_) offer(corpus, {passage, cosine}, nearest_);
    }
    reduce(corpus, pool_size_, kPooledOfOneText, nearest_);
    for (const Weighted passage : nearest_) pool_.push_back({passage.id, 0});
}

void Ranker::offer(const Corpus& corpus, Weighted passage, std::vector<Weighted>& pool) {
    pool.push_back(passage);
    if (pool.size() < 3 * pool_size_) return;
    reduce(corpus, pool_size_, kPooledOfOneText, pool);
    if (pool.size() == pool_size_)
        least_offer_ = std::max_element(pool.begin(), pool.end(), is_heavier)->weight;
}

void Ranker::reduce(const Corpus& corpus, size_t size, size_t of_one_text,
                    std::vector<Weighted>& pool) {
    if (corpus.has_long_texts()) {
        const auto text = [&](Weighted passage) { return corpus[passage.id].text; };
        std::sort(pool.begin(), pool.end(), [&](Weighted a, Weighted b) {
            return text(a) != text(b) ? text(a) < text(b) : is_heavier(a, b);
        });
        size_t kept = 0;
        for (const Weighted passage : pool) {
            if (kept < of_one_text || text(pool[kept - of_one_text]) != text(passage))
                pool[kept++] = passage;
        }
        pool.resize(kept);
    }
    if (pool.size() <= size) return;
    std::nth_element(pool.begin(), pool.begin() + size, pool.end(), is_heavier);
    pool.resize(size);
}

void Ranker::add_coverage(const Corpus& corpus, const Query& query) {
    // It is the dearest step, so only the best are compared. The rest get the least of theirs.
    const size_t count = std::min(pool_size_ * 3 / 8, pool_.size());
    std::nth_element(pool_.begin(), pool_.begin() + count, pool_.end(), is_heavier);
    matches_.assign(corpus, query, {pool_.data(), count});
    float least = 1;
    for (size_t at = 0; at < pool_.size(); ++at) {
        const float covered = at < count ? matches_.coverage(corpus, query, pool_[at].id) : least;
        least = std::min(least, covered);
        pool_[at].weight += kCoverageShare * query.leading_share * covered;
    }
}

void Ranker::add_feedback(const Corpus& corpus) {
    const size_t count = std::min(kFeedbackPassages, pool_.size()),
                 dimensions = corpus.reader().dimensions();
    std::partial_sort(pool_.begin(), pool_.begin() + count, pool_.end(), is_heavier);
    const Span<Weighted> best(pool_.data(), count);
    const auto say = [](Weighted passage) {
        const float square = passage.weight > 0 ? passage.weight * passage.weight : 0;
        return square * square;
    };
    float total = 0;
    for (const Weighted passage : best) total += say(passage);
    if (total == 0) return;

    terms::VectorSum sum(dimensions);
    for (const Weighted passage : best) {
        const float share = say(passage) / total;
        sum.add(corpus.vector(passage.id).values, share * corpus.vector(passage.id).scale);
        for (const auto [word, weight] : corpus.words_of(passage.id))
            by_word_[word] += share * weight;
    }
    alignas(64) int8_t values[matcher::kDimensions];
    const simd::TextVector mean{values, sum.round(values)};
    for (Weighted& passage : pool_) {
        float shared = 0;
        for (const auto [word, weight] : corpus.words_of(passage.id))
            shared += weight * by_word_[word];
        passage.weight +=
            kWordFeedback * shared +
            kVectorFeedback * simd::cosine(mean, corpus.vector(passage.id), dimensions);
    }
    for (const Weighted passage : best) {
        for (const Weighted word : corpus.words_of(passage.id)) by_word_[word.id] = 0;
    }
}

Bytes Ranker::excerpt(const Corpus& corpus, const Query& query, size_t passage,
                      std::string_view text) {
    const Bytes whole = corpus[passage].bytes;
    if (whole.end - whole.begin <= kExcerptBytes) return whole;
    const size_t dimensions = corpus.reader().dimensions();
    const std::vector<Bytes> sentences = sentences_of(text, whole, kExcerptBytes);
    std::vector<float> scores;
    std::vector<Counted> counted;
    for (const auto [word, worth] : query.words) by_word_[word] += worth;
    for (const Bytes sentence : sentences) {
        corpus.reader().read(sentence.of(text), line_, terms_);
        count_terms(terms_, counted);
        terms::VectorSum sum(dimensions);
        float found = 0;
        for (const Counted& own : counted) {
            const uint32_t id = corpus.word_id(own.term.key);
            if (id != SymbolIds::kAbsent) found += by_word_[id];
            if (own.term.vector) sum.add(own.term.vector, corpus.vector_weight(own.term, id, 1));
        }
        alignas(64) int8_t values[matcher::kDimensions];
        const float scale = sum.round(values);
        scores.push_back(found +
                         query.worth * simd::cosine(query.vector(), {values, scale}, dimensions));
    }
    for (const Weighted word : query.words) by_word_[word.id] = 0;

    // The best sentence, and the better neighbour for as long as one fits.
    size_t first = std::max_element(scores.begin(), scores.end()) - scores.begin(), last = first;
    for (;;) {
        const auto fits = [&](size_t from, size_t to) {
            return sentences[to].end - sentences[from].begin <= kExcerptBytes;
        };
        const bool fits_before = first > 0 && fits(first - 1, last);
        const bool fits_after = last + 1 < sentences.size() && fits(first, last + 1);
        if (!fits_before && !fits_after) return {sentences[first].begin, sentences[last].end};
        fits_after && (!fits_before || scores[last + 1] >= scores[first - 1]) ? ++last : --first;
    }
}

}  // namespace fastsim::retrieval
