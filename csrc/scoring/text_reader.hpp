// What the Engine needs of the network that reads its plan's texts.
#pragma once

#include <memory>

#include "documents/words.hpp"
#include "engine/document.hpp"
#include "simd/text_vector.hpp"

namespace fastsim {

class Plan;

// The aligner reads for models that the releases 0.1 and 0.2 saved.
enum class ReadBy { nothing, matcher, aligner };

// Its methods take texts that the plan has analysed, and that are ok.
class TextReader {
  public:
    virtual ~TextReader() = default;

    virtual size_t dimensions() const = 0;
    virtual simd::TextVector vector(const Document& text) const = 0;
    // The part of a pair's score that comes from its passages, where this is its longer text: 0..1.
    virtual float document_share(const Document& text) const = 0;
    virtual void list_words(const Document& text, documents::Words& words) const = 0;
    // Makes the units of `stretch` a text that the plan can compare, without reading them again.
    // False if they must be read on their own.
    virtual bool read_part(const Document& /*whole*/, documents::Stretch,
                           Document& /*part*/) const {
        return false;
    }
};

std::unique_ptr<TextReader> matcher_reader(Plan& plan);
std::unique_ptr<TextReader> aligner_reader(Plan& plan);

}  // namespace fastsim
