// A text's passages, worked out once.
#pragma once

#include "documents/aligner_words.hpp"
#include "documents/passages.hpp"

namespace fastsim::documents {

class PassageLayer {
  public:
    using Data = Passages;
    using Scratch = Words;

    explicit PassageLayer(Plan& plan)
        : reading_(plan.layer<aligner::ReadingLayer>()), words_(reading_->weights) {}

    void analyse(const Document& text, Words& words, Passages& passages) const {
        words_.list(text[reading_], words);
        passages.assign(text, words);
    }

  private:
    Layer<aligner::ReadingLayer> reading_;
    AlignerWords words_;
};

}  // namespace fastsim::documents
