// The lemmatiser and Jiang-Conrath over batches of single words, for the bindings.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "base/parallel.hpp"
#include "lexical/lemmatizer.hpp"
#include "lexical/wordnet.hpp"
#include "text/refusal.hpp"

namespace fastsim {

// Precondition: the batches are equally long. A missing or blank word has an empty lemma.
inline void lemmatize_batch(const Lemmatizer& lemmatizer, Texts words, Texts tags,
                            const RunOptions& options, std::vector<std::string>& lemmas) {
    struct Scratch {
        Text text;
        std::string buffer;
    };
    lemmas.resize(words.size());
    const auto bytes_of = [&](size_t i) { return words[i].size(); };
    parallel_for<Scratch>(words.size(), options, bytes_of, [&](Scratch& own, size_t i) {
        if (!accept(own.text.assign(words[i]), i, Side::only)) return;
        const std::string_view word = own.text.lower();
        lemmas[i] = lemmatizer.lemma(word, hash_padded(word), inflection_of(tags[i]), own.buffer);
    });
}

// Precondition: the batches are equally long. A missing or blank word gives NaN.
inline void jiang_conrath_batch(const WordNet& wordnet, Texts left, Texts right,
                                const RunOptions& options, float* out) {
    struct Scratch {
        Text text;
        std::string buffer;
    };
    const auto bytes_of = [&](size_t i) { return left[i].size() + right[i].size(); };
    parallel_for<Scratch>(left.size(), options, bytes_of, [&](Scratch& own, size_t i) {
        const auto look_up = [&](std::string_view raw, Side side, WordNet::Senses& senses) {
            if (!accept(own.text.assign(raw), i, side)) return false;
            wordnet.look_up(own.text.lower(), hash_padded(own.text.lower()), senses, own.buffer);
            return true;
        };
        WordNet::Senses a, b;
        const bool has_a = look_up(left[i], Side::left, a),
                   has_b = look_up(right[i], Side::right, b);
        out[i] =
            has_a && has_b ? WordNet::similarity(a, b) : std::numeric_limits<float>::quiet_NaN();
    });
}

}  // namespace fastsim
