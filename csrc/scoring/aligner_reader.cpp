#include "documents/aligner_words.hpp"
#include "documents/outline.hpp"
#include "scoring/text_reader.hpp"

namespace fastsim {
namespace {

class AlignerReader final : public TextReader {
  public:
    explicit AlignerReader(Plan& plan)
        : reading_(plan.layer<aligner::ReadingLayer>()), words_(reading_->weights) {}

    size_t dimensions() const override { return reading_->weights.dimensions; }

    simd::TextVector vector(const Document& text) const override {
        return text[reading_].text_vector();
    }

    float document_share(const Document& text) const override {
        return documents::document_share(text, text[reading_].size);
    }

    void list_words(const Document& text, documents::Words& words) const override {
        words_.list(text[reading_], words);
    }

  private:
    Layer<aligner::ReadingLayer> reading_;
    documents::AlignerWords words_;
};

}  // namespace

std::unique_ptr<TextReader> aligner_reader(Plan& plan) {
    return std::make_unique<AlignerReader>(plan);
}

}  // namespace fastsim
