// Two networks, of which a column chooses one for each row. The multilingual model has the default
// model's own network for a pair in English, and another for the rest.
#include "predict/regressor.hpp"

namespace fastsim {
namespace {

class Choice final : public Regressor {
  public:
    // The arrays of the network for a column of 0 are named "0.<name>", and the other's "1.<name>".
    Choice(const Arrays& arrays, size_t width)
        : column_(arrays.indices<uint32_t>("column", width, 1)[0]),
          nets_{make_regressor("net", arrays.under("0."), width),
                make_regressor("net", arrays.under("1."), width)} {}

    void predict(const float* rows, size_t count, size_t width, float* out) const override {
        const auto chosen = [&](size_t row) { return rows[row * width + column_] != 0; };
        for (size_t first = 0, last = 0; first < count; first = last) {
            while (last < count && chosen(last) == chosen(first)) ++last;
            nets_[chosen(first)]->predict(rows + first * width, last - first, width, out + first);
        }
    }

  private:
    size_t column_;
    std::unique_ptr<Regressor> nets_[2];
};

FASTSIM_REGRESSOR(Choice, "choice");

}  // namespace
}  // namespace fastsim
