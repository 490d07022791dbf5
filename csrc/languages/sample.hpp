// A look at a few texts of a batch, for the warning about languages that a model can't read.
#pragma once

#include <algorithm>

#include "base/parallel.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"

namespace fastsim::languages {

// Whether at least a quarter of the texts pass the test. It reads the starts of a few, spread
// evenly, and of up to 64 if one of those passes.
template <class Test>
bool is_true_of_many(Texts texts, Test test) {
    constexpr size_t kMostSamples = 64, kSampledBytes = 160;
    const auto start_of = [&](std::string_view text) {
        size_t size = std::min(text.size(), +kSampledBytes);
        while (size > 0 && size < text.size() && utf8::is_continuation(text[size])) --size;
        return text.substr(0, size);
    };
    Text text;
    size_t read = 0, passed = 0;
    const auto sample = [&](size_t most) {
        const size_t count = std::min(texts.size(), most);
        read = passed = 0;
        for (size_t k = 0; k < count; ++k) {
            // Every other one is a text on, or alternating rows could all fall on one language.
            const size_t at = k * texts.size() / count + (k % 2 && texts.size() >= 2 * count);
            if (text.assign(start_of(texts[at])) != TextStatus::ok) continue;
            passed += test(text);
            ++read;
        }
    };
    sample(std::min(4 + texts.size() / 64, kMostSamples));
    if (passed == 0) return false;
    sample(kMostSamples);
    return 4 * passed >= read;
}

}  // namespace fastsim::languages
