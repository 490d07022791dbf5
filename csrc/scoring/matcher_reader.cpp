#include "documents/matcher_words.hpp"
#include "documents/outline.hpp"
#include "scoring/text_reader.hpp"

namespace fastsim {
namespace {

class MatcherReader final : public TextReader {
  public:
    explicit MatcherReader(Plan& plan)
        : plan_(plan),
          reading_(plan.layer<matcher::ReadingLayer>()),
          words_(reading_->network.lexicon) {}

    size_t dimensions() const override { return matcher::kDimensions; }

    simd::TextVector vector(const Document& text) const override {
        const int8_t* values = text[reading_].vector;
        const int32_t squares = simd::short_dot(values, values, matcher::kDimensions);
        return {values, 1 / std::sqrt(static_cast<float>(std::max(squares, 1)))};
    }

    float document_share(const Document& text) const override {
        return documents::document_share(text, text[reading_].size());
    }

    void list_words(const Document& text, documents::Words& words) const override {
        words_.list(text[reading_], words);
    }

    bool read_part(const Document& whole, documents::Stretch stretch,
                   Document& part) const override {
        const matcher::Reading& reading = whole[reading_];
        if (!plan_.takes_parts() || reading.origin.is_foreign()) return false;
        size_t unknown = 0;
        for (size_t i = stretch.first; i < stretch.last; ++i)
            unknown += reading.units[i].is_unknown;
        if (kUnitsPerUnknown * unknown >= stretch.size()) return false;
        part.assign({});  // a part has no tokens
        plan_.start_part(part, reading_).assign(reading, stretch.first, stretch.last);
        return true;
    }

  private:
    // A passage with so many unknown words may be in another language than its text.
    static constexpr size_t kUnitsPerUnknown = 6;

    const Plan& plan_;
    Layer<matcher::ReadingLayer> reading_;
    documents::MatcherWords words_;
};

}  // namespace

std::unique_ptr<TextReader> matcher_reader(Plan& plan) {
    return std::make_unique<MatcherReader>(plan);
}

}  // namespace fastsim
