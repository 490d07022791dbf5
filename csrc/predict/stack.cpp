// Regressors in a row: each reads the feature row with the results of those before it appended.
// This is how a user's correction stands on a bundled model's own score.
#include <algorithm>
#include <string>
#include <vector>

#include "predict/regressor.hpp"

namespace fastsim {
namespace {

class Stack final : public Regressor {
  public:
    // "kinds" holds a line for each stage. The arrays of stage i are named "i.<name>".
    // The first stage reads only the first "base_width" columns.
    Stack(const Arrays& arrays, size_t width) : base_width_(arrays.scalar<uint32_t>("base_width")) {
        check(base_width_ <= width, "a stack reads more columns than the row has");
        const Span<uint8_t> kinds = arrays.get<uint8_t>("kinds");
        check(!kinds.empty() && kinds.back() == '\n', "a stack's list of stages is cut short");
        for (const uint8_t* begin = kinds.begin(); begin < kinds.end();) {
            const uint8_t* end = std::find(begin, kinds.end(), '\n');
            const std::string kind(begin, end);
            check(kind != "stack", "a stack holds another");
            check(stages_.size() < kMaxStages, "a stack has too many stages");
            check(std::all_of(begin, end, [](uint8_t c) { return c > ' ' && c < 127; }),
                  "a stack's list of stages is not text");
            const Arrays own = arrays.under(std::to_string(stages_.size()) + ".");
            const size_t reads = stages_.empty() ? base_width_ : width + stages_.size();
            stages_.push_back(make_regressor(kind, own, reads));
            begin = end + 1;
        }
    }

    void predict(const float* rows, size_t count, size_t width, float* out) const override {
        thread_local std::vector<float> buffer;
        const size_t size = count * (width + stages_.size());
        if (buffer.size() < 2 * size) buffer.resize(2 * size);
        float *wider = buffer.data(), *spare = wider + size;
        for (size_t r = 0; r < count; ++r) {
            std::copy_n(rows + r * width, base_width_, spare + r * base_width_);
        }
        stages_[0]->predict(spare, count, base_width_, out);
        for (size_t stage = 1; stage < stages_.size(); ++stage) {
            for (size_t r = 0; r < count; ++r) {
                *std::copy_n(rows + r * width, width, wider + r * (width + 1)) = out[r];
            }
            rows = wider;
            std::swap(wider, spare);
            stages_[stage]->predict(rows, count, ++width, out);
        }
    }

  private:
    static constexpr size_t kMaxStages = 32;

    size_t base_width_;
    std::vector<std::unique_ptr<Regressor>> stages_;
};

FASTSIM_REGRESSOR(Stack, "stack");

}  // namespace
}  // namespace fastsim
