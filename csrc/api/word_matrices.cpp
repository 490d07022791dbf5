#include "api/word_matrices.hpp"

#include "api/kernel_batches.hpp"
#include "kernels/levenshtein_matrix.hpp"
#include "kernels/word_similarity.hpp"
#include "lexical/dense.hpp"
#include "text/refusal.hpp"

namespace fastsim {
namespace {

void list_words(const Text& text, WordList& words) {
    words.clear();
    for (const Token& token : text.tokens()) words.add(text.lower(token));
}

}  // namespace

void word_matrix_shapes(Texts left, Texts right, const RunOptions& options, int64_t* shapes) {
    parallel_for_pairs<Text>(left, right, options, [&](Text& text, size_t i) {
        accept(text.assign(left[i]), i, Side::left);
        shapes[2 * i] = static_cast<int64_t>(text.tokens().size());
        accept(text.assign(right[i]), i, Side::right);
        shapes[2 * i + 1] = static_cast<int64_t>(text.tokens().size());
    });
}

WordMatrices::WordMatrices(Plan& plan, bool by_vectors) : plan_(plan) {
    if (by_vectors) dense_ = plan.layer<DenseLayer>();
}

void WordMatrices::fill(Texts left, Texts right, const RunOptions& options, const int64_t* offsets,
                        float* values) const {
    struct Scratch {
        std::optional<Plan::Scratch> plan;
        Document a, b;
        WordSimilarity cosines;
        WordList words_a, words_b;
        LevenshteinMatrix edits;
    };
    parallel_for_pairs<Scratch>(left, right, options, [&](Scratch& own, size_t i) {
        if (offsets[i] == offsets[i + 1]) return;
        if (!own.plan) own.plan = plan_.make_scratch();
        plan_.analyse(left[i], own.a, *own.plan);
        plan_.analyse(right[i], own.b, *own.plan);
        if (dense_) {
            const Layer<DenseLayer>& layer = *dense_;
            own.cosines.matrix(own.a[layer].words, own.b[layer].words, layer->dim(),
                               values + offsets[i]);
        } else {
            list_words(own.a, own.words_a);
            list_words(own.b, own.words_b);
            own.edits.similarities(own.words_a, own.words_b, values + offsets[i]);
        }
    });
}

}  // namespace fastsim
