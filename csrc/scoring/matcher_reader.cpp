#include "documents/matcher_words.hpp"
#include "documents/outline.hpp"
#include "scoring/text_reader.hpp"

namespace fastsim {
namespace {

class MatcherReader final : public TextReader {
  public:
    explicit MatcherReader(Plan& plan)
        : reading_(plan.layer<matcher::ReadingLayer>()), words_(reading_->network.lexicon) {}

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

  private:
    Layer<matcher::ReadingLayer> reading_;
    documents::MatcherWords words_;
};

}  // namespace

std::unique_ptr<TextReader> matcher_reader(Plan& plan) {
    return std::make_unique<MatcherReader>(plan);
}

}  // namespace fastsim
