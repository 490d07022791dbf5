// NaCTeM's three translation metrics. The first text is the hypothesis.
#include "metrics/bleu.hpp"
#include "metrics/meteor/layer.hpp"
#include "metrics/meteor/meteor.hpp"
#include "metrics/ter.hpp"
#include "metrics/word_splitter.hpp"

namespace fastsim {
namespace {

// The words of a text as BLEU sees them, and as TER does.
class MtWordsLayer {
  public:
    struct Data {
        std::vector<uint64_t> bleu, ter;
    };
    using Scratch = WordSplitter;

    explicit MtWordsLayer(Plan&) {}

    void analyse(const Document& document, WordSplitter& splitter, Data& data) const {
        const Span<uint64_t> bleu = splitter.split_13a(document.normal());
        data.bleu.assign(bleu.begin(), bleu.end());
        const Span<uint64_t> ter = splitter.split_tercom(document.normal());
        data.ter.assign(ter.begin(), ter.end());
    }
};

class MtGroup {
  public:
    struct Scratch {
        ClippedNgrams ngrams;
        Ter ter;
        meteor::Matcher matcher;
        meteor::Aligner aligner;
    };

    explicit MtGroup(Plan& plan)
        : words_(plan.layer<MtWordsLayer>()), meteor_(plan.layer<meteor::SentenceLayer>()) {}

    std::vector<std::string> columns() const { return {"BLEU", "TER", "METEOR-all"}; }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        row[0] = static_cast<float>(bleu_lin2004(a[words_].bleu, b[words_].bleu, scratch.ngrams));
        row[1] = static_cast<float>(scratch.ter.rate(a[words_].ter, b[words_].ter));
        const auto& matches =
            scratch.matcher.find(a[meteor_], b[meteor_], meteor_->lexicon(), meteor::kAllModules);
        row[2] = static_cast<float>(meteor::score_denkowski2014(
            a[meteor_], b[meteor_], matches, meteor::kAllModules, scratch.aligner));
    }

  private:
    Layer<MtWordsLayer> words_;
    Layer<meteor::SentenceLayer> meteor_;
};

FASTSIM_FEATURE_GROUP(MtGroup, "mt");

}  // namespace
}  // namespace fastsim
