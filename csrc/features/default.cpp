// A word-overlap baseline that stands as `default` until the trained aligner replaces it.
#include <algorithm>

#include "engine/plan.hpp"
#include "predict/regressor.hpp"

namespace fastsim {
namespace {

class DefaultGroup {
  public:
    struct Scratch {};
    explicit DefaultGroup(Plan&) {}
    std::vector<std::string> columns() const { return {"overlap"}; }

    void compute(const Document& a, const Document& b, Scratch&, float* row) const {
        row[0] = (covered(a, b) + covered(b, a)) / 2;
    }

  private:
    static float covered(const Text& text, const Text& other) {
        float shared = 0, total = 0;
        for (const Token& token : text.tokens()) {
            const auto same = [&](const Token& t) { return t.hash == token.hash; };
            if (std::any_of(other.tokens().begin(), other.tokens().end(), same)) shared += token.size;
            total += token.size;
        }
        return shared / total;
    }
};

struct Scale : Regressor {
    Scale(const Arrays&, size_t) {}
    void predict(const float* rows, size_t count, size_t width, float* out) const override {
        for (size_t i = 0; i < count; ++i) out[i] = 5 * rows[i * width];
    }
};

FASTSIM_FEATURE_GROUP(DefaultGroup, "default", 1);
FASTSIM_REGRESSOR(Scale, "net");

}  // namespace
}  // namespace fastsim
