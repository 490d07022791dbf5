// ReVal (Gupta et al. 2015): the cosine of two Tree-LSTM vectors, each over a dependency tree.
#include <cmath>

#include "syntax/layers.hpp"
#include "syntax/tree_lstm.hpp"

namespace fastsim {
namespace {

class TreeVectorLayer {
  public:
    using Data = TreeLstm::State;
    using Scratch = TreeLstm::Scratch;

    explicit TreeVectorLayer(Plan& plan)
        : trees_(plan.layer<TreeLayer>()), lstm_(plan.resource<TreeLstm>()) {}

    void prefetch(const Text& text) const { lstm_.prefetch(text.tokens()); }
    void analyse(const Document& document, Scratch& scratch, Data& vector) const {
        vector = lstm_.encode(document.tokens(), document[trees_], scratch);
    }

  private:
    Layer<TreeLayer> trees_;
    const TreeLstm& lstm_;
};

class RevalFeatures {
  public:
    struct Scratch {};

    explicit RevalFeatures(Plan& plan) : vectors_(plan.layer<TreeVectorLayer>()) {}

    std::vector<std::string> columns() const { return {"REVAL"}; }

    void compute(const Document& a, const Document& b, Scratch&, float* row) const {
        double product = 0, a_square = 0, b_square = 0;
        for (size_t k = 0; k < TreeLstm::kWidth; ++k) {
            const double x = a[vectors_][k], y = b[vectors_][k];
            product += x * y;
            a_square += x * x;
            b_square += y * y;
        }
        *row = product == 0 ? 0 : static_cast<float>(product / std::sqrt(a_square * b_square));
    }

  private:
    Layer<TreeVectorLayer> vectors_;
};

FASTSIM_FEATURE_GROUP(RevalFeatures, "reval");

}  // namespace
}  // namespace fastsim
