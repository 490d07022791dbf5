// NaCTeM's 49 Micro features: how well two texts align, and which words stay unaligned.
// Twin: tests/reference/micro.py.
#include <algorithm>
#include <array>

#include "kernels/word_order.hpp"
#include "lexical/word_aligner.hpp"

namespace fastsim {
namespace {

// The paper's order of importance: nouns and verbs, then modifiers, then the rest.
constexpr std::array<double, kWordClassCount> tag_weights() {
    std::array<double, kWordClassCount> weights{};
    for (double& weight : weights) weight = 0.25;
    for (auto name : {"ADJ", "ADV"}) weights[index_of(kWordClassNames, name)] = 0.5;
    for (auto name : {"N", "NP", "NUM", "FW", "V", "VD", "VG", "VN"}) {
        weights[index_of(kWordClassNames, name)] = 1;
    }
    return weights;
}
constexpr auto kTagWeights = tag_weights();

constexpr const char* kNormNames[Norms::kCount] = {"familiarity", "concreteness", "imagery"};

// Sums over the words of both texts: [0] aligned, [1] unaligned.
struct Sums {
    uint32_t lengths[kWordClassCount][2] = {};
    uint64_t costs[2] = {};
    uint32_t ratings[Norms::kCount][2] = {};

    void add(const WordAligner::Side& side) {
        for (size_t i = 0; i < side.words.size(); ++i) {
            const WordProfile& word = side.words[i];
            const bool unaligned = !side.matches[i].aligned();
            lengths[word.word_class][unaligned] += word.length;
            costs[unaligned] += word.unigram_cost + word.bigram_cost;
            for (size_t k = 0; k < Norms::kCount; ++k) ratings[k][unaligned] += word.ratings[k];
        }
    }

    void write(float* out) const {
        for (const auto& both : lengths) out = std::copy_n(both, 2, out);
        for (int64_t cost : costs) *out++ = -cost / Probabilities::kCostsPerNat;
        for (const auto& both : ratings) out = std::copy_n(both, 2, out);
    }
};

class MicroGroup {
  public:
    struct Scratch {
        WordAligner::Scratch aligner;
        WordOrder order;
        std::vector<int32_t> partners;
    };

    explicit MicroGroup(Plan& plan)
        : aligner_(plan),
          by_importance_(plan.option("importance_weights", 0) != 0),
          by_tag_(plan.option("tag_weights", 0) != 0) {}

    std::vector<std::string> columns() const {
        std::vector<std::string> names{"mean_similarity", "aligned_ratio", "crossings"};
        const auto add_both = [&](std::string_view what) {
            names.push_back("aligned_" + std::string(what));
            names.push_back("unaligned_" + std::string(what));
        };
        for (std::string_view tag : kWordClassNames) add_both(tag);
        add_both("log_probability");
        for (const char* norm : kNormNames) add_both(norm);
        return names;
    }

    void compute(const Document& left, const Document& right, Scratch& scratch, float* row) const {
        aligner_.align(left, right, scratch.aligner);
        const WordAligner::Side &a = scratch.aligner.a, &b = scratch.aligner.b;
        row[0] = mean_similarity(a, b);
        row[1] = (aligned_ratio(a) + aligned_ratio(b)) / 2;

        scratch.partners.clear();
        for (const Match& match : a.matches) {
            if (match.aligned()) scratch.partners.push_back(match.partner);
        }
        row[2] = scratch.order.crossings(scratch.partners.data(), scratch.partners.size());

        Sums sums;
        sums.add(a);
        sums.add(b);
        sums.write(row + 3);
    }

  private:
    // Above 0, and 1 without the options. Importance is the word's information, -ln p.
    double weight(const WordProfile& word) const {
        return (by_importance_ ? word.unigram_cost + 1 : 1) *
               (by_tag_ ? kTagWeights[word.word_class] : 1);
    }

    double mean_similarity(const WordAligner::Side& a, const WordAligner::Side& b) const {
        double sum = 0, total = 0;
        for (size_t i = 0; i < a.words.size(); ++i) {
            const Match& match = a.matches[i];
            if (!match.aligned()) continue;
            const double both = weight(a.words[i]) + weight(b.words[match.partner]);
            sum += both * match.similarity;
            total += both;
        }
        return total > 0 ? sum / total : 0;
    }

    double aligned_ratio(const WordAligner::Side& side) const {
        double aligned = 0, total = 0;
        for (size_t i = 0; i < side.words.size(); ++i) {
            const double length = weight(side.words[i]) * side.words[i].length;
            aligned += side.matches[i].aligned() ? length : 0;
            total += length;
        }
        return aligned / total;
    }

    WordAligner aligner_;
    bool by_importance_, by_tag_;
};

FASTSIM_FEATURE_GROUP(MicroGroup, "micro");

}  // namespace
}  // namespace fastsim
