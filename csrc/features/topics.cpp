// The cosine of two texts' topic vectors, in each LDA model. Inference is one pass with no
// sampling: a text's vector is the sum over its words of their topic weights. An unknown word is a
// topic of its own. Twin: tests/reference/macro.py.
#include "lexical/topics.hpp"
#include "base/compiler.hpp"

#include <algorithm>

#include "lexical/cosine.hpp"
#include "lexical/stop_words.hpp"
#include "lexical/topic_dots.hpp"

namespace fastsim {
namespace {

// As the rarest of the known words.
constexpr int64_t kUnknownWeight = TopicModels::kMaxWeight;

class TopicsLayer {
  public:
    struct Data {
        std::vector<TopicDots::Row> rows;
        std::vector<uint64_t> unknown;  // hashes
    };

    explicit TopicsLayer(Plan& plan)
        : models_(plan.resource<TopicModels>()),
          terms_(models_.terms().column(plan)),
          stop_words_(plan.resource<StopWords>()),
          words_(plan.layer<WordsLayer>()) {}

    void analyse(const Document& text, Data& data) const {
        data.rows.clear();
        data.unknown.clear();
        const Span<Token> tokens = text.tokens();
        const std::vector<uint32_t>& positions = text[words_].positions;
        for (uint32_t i : positions) {
            if (const int32_t term = terms_.find(text, i); term != Vocabulary::kUnknown) {
                const TopicDots::Row row = data.rows.emplace_back(models_.row(term));
                for (size_t k = 0; k < models_.row_size(); ++k) prefetch_line(row + k);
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
    WordColumn terms_;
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
    using Scratch = TopicDots;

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
        for (const auto& [aa, ab, bb] : scratch.of(left.rows, right.rows, topic_counts_.size())) {
            *row++ = cosine_of(ab + unknown_ab, aa + unknown_aa, bb + unknown_bb);
        }
    }

  private:
    Span<uint16_t> topic_counts_;
    Layer<TopicsLayer> layer_;
};

FASTSIM_FEATURE_GROUP(TopicsGroup, "topics");

}  // namespace
}  // namespace fastsim
