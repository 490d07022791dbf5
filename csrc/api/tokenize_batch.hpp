// The tokens of a whole batch, as places in the user's own texts.
#pragma once

#include <string>
#include <vector>

#include "base/parallel.hpp"
#include "text/refusal.hpp"

namespace fastsim {

// Far above what models take; it only keeps offsets within a Token's fields.
constexpr TextLimits kTokenizeLimits{size_t{1} << 24, SIZE_MAX};

// Fills `spans`, and `offsets` with texts.size() + 1 bounds into it.
inline void tokenize_batch(Texts texts, Tokenizer tokenizer, const RunOptions& options,
                           std::vector<SourceSpan>& spans, int64_t* offsets) {
    const auto bounds = chunk_bounds(texts.size(), [&](size_t i) { return texts[i].size(); });
    std::vector<std::vector<SourceSpan>> parts(bounds.size() - 1);
    run_chunks(bounds, options, [&](Worker&, size_t begin, size_t end) {
        auto& part = parts[std::lower_bound(bounds.begin(), bounds.end(), begin) - bounds.begin()];
        Text text;
        for (size_t i = begin; i < end; ++i) {
            if (accept(text.assign(texts[i], kTokenizeLimits, tokenizer), i, Side::only, false,
                       kTokenizeLimits)) {
                text.append_source_spans(part);
            }
            offsets[i + 1] = static_cast<int64_t>(text.tokens().size());
        }
    });
    offsets[0] = 0;
    for (size_t i = 0; i < texts.size(); ++i) offsets[i + 1] += offsets[i];
    spans.reserve(offsets[texts.size()]);
    for (const auto& part : parts) spans.insert(spans.end(), part.begin(), part.end());
}

// Each text as the tokeniser rewrites it; empty for a blank one. Equal forms score 5.
inline std::vector<std::string> normal_forms(Texts texts, Tokenizer tokenizer,
                                             const RunOptions& options) {
    std::vector<std::string> forms(texts.size());
    const auto bytes = [&](size_t i) { return texts[i].size(); };
    parallel_for<Text>(texts.size(), options, bytes, [&](Text& text, size_t i) {
        accept(text.assign(texts[i], kTokenizeLimits, tokenizer), i, Side::only, options.lenient,
               kTokenizeLimits);
        forms[i] = text.normal();
    });
    return forms;
}

}  // namespace fastsim
