// Splits a text into passages, each with a vector. A passage is a sentence, a few very short ones,
// or a piece of a very long one. Cost: linear in the text.
#pragma once

#include <vector>

#include "documents/weighted_sum.hpp"
#include "documents/words.hpp"
#include "simd/cosine_scan.hpp"
#include "simd/text_vector.hpp"
#include "text/text.hpp"

namespace fastsim::documents {

// In units of the reading. Only a text's one passage may be shorter, and its last one longer.
constexpr size_t kShortestPassage = 5, kLongestPassage = 60;

// Of the unit that begins at this byte of text.normal().
bool starts_sentence(const Text& text, size_t byte);

// The stretch in text.normal(), with the quotes and brackets that touch it.
std::string_view text_of(const Text& text, const Words& words, Stretch stretch);

// Writes the sum of the stretch's words as the values of a simd::TextVector. Returns its scale.
float sum_stretch(const Words& words, Stretch stretch, int8_t* values);

struct Passage : Stretch {
    float share;  // of the text's weight
};

// Meant to be reused.
class Passages {
  public:
    // The passages follow one another and hold every unit. Cuts depend only on the words near them,
    // so two texts are cut alike where they agree.
    void assign(const Text& text, const Words& words);

    size_t size() const { return passages_.size(); }
    const Passage& operator[](size_t i) const { return passages_[i]; }
    const Passage* begin() const { return passages_.data(); }
    const Passage* end() const { return begin() + size(); }
    simd::TextVector vector(size_t i) const { return {vectors().row(i), scales_[i]}; }
    simd::VectorRows vectors() const {
        return {values_.data(), scales_.data(), size(), dimensions_};
    }

  private:
    void add_sentence(const Text& text, const Words& words, Stretch sentence);
    void cut_at(uint32_t unit);

    std::vector<Passage> passages_;
    simd::Aligned<int8_t> values_;
    std::vector<float> scales_;
    std::vector<uint64_t> strengths_;  // scratch
    size_t dimensions_ = 0;
};

}  // namespace fastsim::documents
