// The cosine of two texts' topic vectors, in each LDA model. Inference is one pass with no
// sampling: a text's vector is the sum over its words of their topic weights. An unknown word is a
// topic of its own. Twin: tests/reference/macro.py.
#include "lexical/topics.hpp"
#include "base/compiler.hpp"

#include <algorithm>

#include "lexical/cosine.hpp"
#include "lexical/stop_words.hpp"

namespace fastsim {
namespace {

// As the rarest of the known words.
constexpr int64_t kUnknownWeight = TopicModels::kMaxWeight;

class TopicsLayer {
  public:
    using Scratch = std::vector<uint32_t>;

    struct Data {
        std::vector<const uint16_t*> rows;
        std::vector<uint64_t> unknown;  // hashes
    };

    explicit TopicsLayer(Plan& plan)
        : models_(plan.resource<TopicModels>()),
          stop_words_(plan.resource<StopWords>()),
          words_(plan.layer<WordsLayer>()) {}

    void prefetch(const Text& text) const { models_.terms().prefetch(text); }
    void analyse(const Document& text, Scratch& terms, Data& data) const {
        data.rows.clear();
        data.unknown.clear();
        const Span<Token> tokens = text.tokens();
        const std::vector<uint32_t>& positions = text[words_].positions;
        models_.terms().find_all(tokens, terms);
        for (uint32_t i : positions) {
            if (terms[i] != models_.terms().unknown()) {
                const uint16_t* row = data.rows.emplace_back(models_.row(terms[i]));
                for (size_t k = 0; k < models_.row_size(); k += 32) prefetch_line(row + k);
            } else if (!stop_words_.contains(tokens[i])) {
                data.unknown.push_back(tokens[i].hash);
            }
        }
        // The models have no stop words, so a text of nothing else is compared word by word.
        if (data.rows.empty() && data.unknown.empty()) {
            for (uint32_t i : positions) data.unknown.push_back(tokens[i].hash);
        }
    }

  private:
    const TopicModels& models_;
    const StopWords& stop_words_;
    Layer<WordsLayer> words_;
};

int64_t unknown_dot(const TopicsLayer::Data& a, const TopicsLayer::Data& b) {
    int64_t equal = 0;
    for (uint64_t hash : a.unknown) equal += std::count(b.unknown.begin(), b.unknown.end(), hash);
    return equal * kUnknownWeight * kUnknownWeight;
}

class TopicsGroup {
  public:
    // Each number below is two: the first text's in its lower half, and the second's in its upper.
    struct Term {
        const uint16_t* row;
        uint64_t counts;
    };
    struct Scratch {
        std::vector<Term> terms;
        uint64_t sums[TopicModels::kMaxTopics] = {};  // of each topic; all zero between models
    };

    explicit TopicsGroup(Plan& plan)
        : topic_counts_(plan.resource<TopicModels>().topic_counts()),
          layer_(plan.layer<TopicsLayer>()) {}

    std::vector<std::string> columns() const {
        std::vector<std::string> names;
        for (uint16_t count : topic_counts_) names.push_back("topics_" + std::to_string(count));
        return names;
    }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        const TopicsLayer::Data &left = a[layer_], &right = b[layer_];
        const int64_t unknown_ab = unknown_dot(left, right), unknown_aa = unknown_dot(left, left),
                      unknown_bb = unknown_dot(right, right);
        const Span<Term> terms = merge(left, right, scratch.terms);
        uint64_t* sums = scratch.sums;
        for (size_t model = 0; model < topic_counts_.size(); ++model) {
            const size_t first = model * kSlots;
            int64_t twice_ab = 2 * unknown_ab, aa = unknown_aa, bb = unknown_bb;
            for (const Term& term : terms) {
                // Adding w to a sum s adds w (s + (s + w)) to its square.
                uint64_t dots = 0;
                for (const uint16_t slot : Span(term.row + first, kSlots)) {
                    uint64_t& sum = sums[topic_of(slot)];
                    const uint64_t before = sum;
                    sum += weight_of(slot) * term.counts;
                    dots += weight_of(slot) * (before + sum);
                }
                aa += lower(term.counts) * lower(dots);
                bb += upper(term.counts) * upper(dots);
                twice_ab += lower(term.counts) * upper(dots) + upper(term.counts) * lower(dots);
            }
            for (const Term& term : terms) {
                for (const uint16_t slot : Span(term.row + first, kSlots)) sums[topic_of(slot)] = 0;
            }
            row[model] = cosine_of(twice_ab / 2, aa, bb);
        }
    }

  private:
    static constexpr size_t kSlots = TopicModels::kSlots;
    static_assert(2 * kSlots * kSlots * TopicModels::kMaxWeight * TopicModels::kMaxWeight *
                      TextLimits().tokens <=
                  UINT32_MAX);

    static size_t topic_of(uint16_t slot) { return slot >> TopicModels::kWeightBits; }
    static uint64_t weight_of(uint16_t slot) { return slot & TopicModels::kMaxWeight; }
    static uint64_t lower(uint64_t both) { return both & UINT32_MAX; }
    static uint64_t upper(uint64_t both) { return both >> 32; }

    static Span<Term> merge(const TopicsLayer::Data& a, const TopicsLayer::Data& b,
                            std::vector<Term>& terms) {
        terms.clear();
        for (const size_t side : {0, 1}) {
            for (const uint16_t* row : (side ? b : a).rows) {
                auto term = std::find_if(terms.begin(), terms.end(),
                                         [row](const Term& known) { return known.row == row; });
                if (term == terms.end()) term = terms.insert(term, {row, 0});
                term->counts += uint64_t{1} << 32 * side;
            }
        }
        return terms;
    }

    Span<uint16_t> topic_counts_;
    Layer<TopicsLayer> layer_;
};

FASTSIM_FEATURE_GROUP(TopicsGroup, "topics");

}  // namespace
}  // namespace fastsim
