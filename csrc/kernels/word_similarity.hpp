// The cosine of every word of one text with every word of another, on quantised vectors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace fastsim {

// The int8 vectors (-127..127) of a text's words. They are not copied and must outlive the list.
struct WordVectors {
    std::vector<const int8_t*> vectors;
    std::vector<float> inverse_norms;

    size_t size() const { return vectors.size(); }

    void clear() {
        vectors.clear();
        inverse_norms.clear();
    }

    void add(const int8_t* vector, float inverse_norm) {
        vectors.push_back(vector);
        inverse_norms.push_back(inverse_norm);
    }
};

// 1 / |vector|, or 0 for a zero vector, which is then similar to nothing.
float inverse_norm(const int8_t* vector, size_t dim);

// Holds the scratch memory: keep one for each thread.
class WordSimilarity {
  public:
    // out[i * b.size() + j] = the cosine of a's word i and b's word j, in -1..1.
    // Swapping a and b transposes the result exactly.
    void matrix(const WordVectors& a, const WordVectors& b, size_t dim, float* out);

  private:
    std::vector<int32_t> dots_;
};

}  // namespace fastsim
