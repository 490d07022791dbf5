// One column as it is, for a group that gives the score itself.
#include "predict/regressor.hpp"

namespace fastsim {
namespace {

class Column final : public Regressor {
  public:
    Column(const Arrays& arrays, size_t width)
        : column_(arrays.indices<uint32_t>("column", width, 1)[0]) {}

    void predict(const float* rows, size_t count, size_t width, float* out) const override {
        for (size_t r = 0; r < count; ++r) out[r] = rows[r * width + column_];
    }

  private:
    size_t column_;
};

FASTSIM_REGRESSOR(Column, "column");

}  // namespace
}  // namespace fastsim
