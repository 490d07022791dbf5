// NaCTeM's measures on count vectors: the cosine of the summed vectors, and the average maximum
// cosine. An unknown word is a context of its own. Twin: tests/reference/macro.py.
#include "lexical/count.hpp"
#include "base/compiler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/symbol_ids.hpp"
#include "lexical/cosine.hpp"
#include "lexical/stop_words.hpp"

namespace fastsim {
namespace {

class CountLayer {
  public:
    struct Word {
        uint64_t key;  // the term, or an unknown word's hash
        CountVectors::Vector vector;
    };
    using Data = std::vector<Word>;

    explicit CountLayer(Plan& plan)
        : vectors_(plan.resource<CountVectors>()),
          terms_(vectors_.terms().column(plan)),
          words_(plan.layer<WordsLayer>()) {
        terms_.prefetch_from(&vectors_.vector(0));
    }

    void analyse(const Document& text, Data& words) const {
        const std::vector<uint32_t>& positions = text[words_].positions;
        const uint32_t unknown = vectors_.terms().unknown();
        words.resize(positions.size());
        for (size_t i = 0; i < words.size(); ++i) {
            const uint32_t term = terms_.find(text, positions[i], unknown);
            const uint64_t hash = text.tokens()[positions[i]].hash;
            const CountVectors::Vector& vector = vectors_.vector(term);
            words[i] = {term == unknown ? hash : term, vector};
            prefetch_line(vector.entries);
        }
    }

  private:
    const CountVectors& vectors_;
    WordColumn terms_;
    Layer<WordsLayer> words_;
};

// An inverted index of one pair's words, small enough for the first-level cache.
class ContextIndex {
  public:
    // Empties the index, and makes room for `entries`.
    void reset(size_t entries) {
        forgotten_ += static_cast<uint32_t>(size_);
        if (forgotten_ > INT32_MAX) buckets_.clear(), forgotten_ = 0;
        size_ = repeat_count_ = 0;
        mask_ = 4095;
        while (mask_ < 16 * entries && mask_ < CountVectors::kMaxContexts) mask_ = 2 * mask_ + 1;
        if (buckets_.size() <= mask_) buckets_.resize(mask_ + 1);
        if (links_.size() <= entries) {
            links_.resize(entries + 1);
            repeats_.resize(entries + 1);
        }
    }

    // No branch depends on a context: which of them were met before is a coin toss.
    void add(uint32_t word, const CountVectors::Vector& vector) {
        size_t size = size_, repeat_count = repeat_count_;
        const uint32_t forgotten = forgotten_;
        for (const uint32_t entry : Span<uint32_t>(vector.entries, vector.size)) {
            const uint32_t newest = std::exchange(buckets_[bucket_of(entry)], forgotten + ++size);
            const uint32_t previous = std::max(newest, forgotten) - forgotten;
            links_[size] = {previous, entry, word};
            repeats_[repeat_count] = size;
            repeat_count += previous != 0;
        }
        size_ = size, repeat_count_ = repeat_count;
    }

    // Calls visit(word, earlier word, product of weights) for each shared context, with the words
    // in the order of their adding. It may also call it with a product of 0.
    template <class Visit>
    void for_each_shared(Visit visit) const {
        for (const uint32_t repeat : Span<uint32_t>(repeats_.data(), repeat_count_)) {
            const Link own = links_[repeat];
            uint32_t at = own.previous;
            do {
                const Link other = links_[at];
                const bool is_same =
                    CountVectors::context(own.entry) == CountVectors::context(other.entry);
                visit(
                    own.word, other.word,
                    is_same * CountVectors::weight(own.entry) * CountVectors::weight(other.entry));
                at = other.previous;
            } while (at != 0);
        }
    }

  private:
    struct Link {
        uint32_t previous, entry, word;
    };

    size_t bucket_of(uint32_t entry) const { return CountVectors::context(entry) & mask_; }

    std::vector<uint32_t> buckets_;  // the newest link of each, plus forgotten_
    uint32_t forgotten_ = 0;  // the links of earlier pairs, which spares emptying the buckets
    std::vector<Link> links_;
    std::vector<uint32_t> repeats_;  // the links that have a previous one
    size_t size_ = 0, repeat_count_ = 0, mask_ = 0;
};

// Both measures follow from the dot products of the pair's distinct words.
class CountGroup {
  public:
    struct Word {
        const CountVectors::Vector* vector;
        uint32_t counts[2];  // in each text
        float inverse_norm;
        uint32_t dot;  // with the current word
        float best;    // cosine with a word of the second text
    };
    struct Scratch {
        SymbolIds keys;
        std::vector<Word> words;
        std::vector<uint16_t> touched;
        ContextIndex index;
    };

    explicit CountGroup(Plan& plan) : layer_(plan.layer<CountLayer>()) {}

    std::vector<std::string> columns() const { return {"count_sum_cosine", "count_max_cosine"}; }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        const Span<Word> distinct = merge(a[layer_], b[layer_], scratch);
        Word* words = scratch.words.data();
        int64_t aa = 0, ab = 0, bb = 0;
        for (uint32_t i = 0; i < distinct.size(); ++i) {
            scratch.index.add(i, *words[i].vector);
            const int64_t in_a = words[i].counts[0], in_b = words[i].counts[1];
            const int64_t square = words[i].vector->square;
            aa += in_a * in_a * square, ab += in_a * in_b * square, bb += in_b * in_b * square;
        }

        uint16_t* touched = scratch.touched.data();
        size_t touches = 0, current = 0;
        const auto finish_word = [&] {
            Word& word = words[current];
            // The products with the summed vectors of each text's earlier words.
            int64_t with_a = 0, with_b = 0;
            for (uint16_t earlier : Span<uint16_t>(touched, std::exchange(touches, 0))) {
                Word& other = words[earlier];
                with_a += int64_t{other.dot} * other.counts[0];
                with_b += int64_t{other.dot} * other.counts[1];
                const float cosine = other.dot * (word.inverse_norm * other.inverse_norm);
                word.best = std::max(word.best, cosine * (other.counts[1] != 0));
                other.best = std::max(other.best, cosine * (word.counts[1] != 0));
                other.dot = 0;
            }
            const int64_t in_a = word.counts[0], in_b = word.counts[1];
            aa += 2 * in_a * with_a, ab += in_a * with_b + in_b * with_a, bb += 2 * in_b * with_b;
        };
        scratch.index.for_each_shared([&](uint32_t word, uint32_t earlier, uint32_t product) {
            if (word != current) finish_word();
            current = word;
            touched[touches] = earlier;
            touches += (words[earlier].dot == 0) & (product != 0);
            words[earlier].dot += product;
        });
        finish_word();
        row[0] = cosine_of(ab, aa, bb);

        float maxima = 0;
        for (const Word& word : distinct) maxima += word.counts[0] * std::min(word.best, 1.0f);
        row[1] = maxima / static_cast<float>(std::max(a[layer_].size(), b[layer_].size()));
    }

  private:
    static Span<Word> merge(const CountLayer::Data& a, const CountLayer::Data& b,
                            Scratch& scratch) {
        const size_t most = a.size() + b.size();
        if (scratch.words.size() < most) {
            scratch.words.resize(most);
            scratch.touched.resize(most);
        }
        scratch.keys.reset(most);
        size_t size = 0, entries = 0;
        for (size_t side : {0, 1}) {
            for (const auto& [key, vector] : side ? b : a) {
                const size_t at = scratch.keys.add(key);
                Word& word = scratch.words[at];
                if (at == size) {
                    ++size;
                    entries += vector.size;
                    word = {
                        &vector, {0, 0}, 1 / std::sqrt(static_cast<float>(vector.square)), 0, 0};
                }
                ++word.counts[side];
                word.best = static_cast<float>(side);
            }
        }
        scratch.index.reset(entries);
        return {scratch.words.data(), size};
    }

    Layer<CountLayer> layer_;
};

FASTSIM_FEATURE_GROUP(CountGroup, "count");

}  // namespace
}  // namespace fastsim
