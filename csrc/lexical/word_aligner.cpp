#include "lexical/word_aligner.hpp"

#include <algorithm>

namespace fastsim {

WordAligner::WordAligner(Plan& plan)
    : profiles_(plan.layer<ProfileLayer>()),
      dense_(plan.layer<DenseLayer>()),
      paraphrase_ids_(plan.layer<ParaphraseLayer>()),
      paraphrases_(plan.resource<Paraphrases>()),
      lemmatizer_(plan.resource<Lemmatizer>()),
      wordnet_(plan.resource<WordNet>()),
      regression_(plan.resource<WordRegression>()),
      user_measure_(reinterpret_cast<UserMeasure::Function>(plan.function("word_measure"))),
      equal_words_first_(!user_measure_ && regression_.prefers_equal_words() &&
                         regression_.of_equal_words() >= kThreshold) {}

// The greedy order would link these first, and just so: the k-th "the" with the k-th "the".
// Doing it now leaves about a third of the matrix.
void WordAligner::link_equal_words(Side& a, Side& b) const {
    const float similarity = regression_.of_equal_words();
    for (size_t i = 0; i < a.words.size(); ++i) {
        for (size_t j = 0; j < b.words.size(); ++j) {
            if (a.words[i].hash != b.words[j].hash || b.matches[j].aligned()) continue;
            a.matches[i] = {static_cast<int32_t>(j), similarity};
            b.matches[j] = {static_cast<int32_t>(i), similarity};
            break;
        }
    }
}

void WordAligner::gather_open_words(Side& side) const {
    const Document& text = *side.document;
    const WordVectors& vectors = text[dense_].words;
    side.open.clear();
    side.spellings.clear();
    side.vectors.clear();
    side.paraphrase_ids.clear();
    for (uint32_t i = 0; i < side.words.size(); ++i) {
        if (side.matches[i].aligned()) continue;
        const uint32_t token = side.words[i].token;
        side.open.push_back(i);
        side.spellings.add(text.lower(text.tokens()[token]));
        side.vectors.add(vectors.vectors[token], vectors.inverse_norms[token]);
        side.paraphrase_ids.push_back(text[paraphrase_ids_].ids[token]);
    }
    if (side.senses.size() < side.open.size()) side.senses.resize(side.open.size());
    side.needs_senses.assign(side.open.size(), false);
}

// Each step is taken for all the words, so that they wait for memory together.
void WordAligner::look_up_senses(Scratch& scratch) const {
    std::vector<Lemma>& lemmas = scratch.lemmas;
    lemmas.resize(std::max(lemmas.size(), scratch.a.open.size() + scratch.b.open.size()));
    size_t count = 0;
    for (Side* side : {&scratch.a, &scratch.b}) {
        for (size_t i = 0; i < side->open.size(); ++i) {
            if (!side->needs_senses[i]) continue;
            const WordProfile& word = side->words[side->open[i]];
            Lemma& lemma = lemmas[count++];
            lemma.text = side->document->lower(side->document->tokens()[word.token]);
            lemma.hash = word.hash, lemma.inflection = word.inflection;
            lemma.senses = &side->senses[i];
            word.inflection == Inflection::none ? wordnet_.prefetch_row(word.hash)
                                                : lemmatizer_.prefetch(word.hash);
        }
    }
    for (size_t k = 0; k < count; ++k) {
        Lemma& lemma = lemmas[k];
        if (lemma.inflection == Inflection::none) continue;
        lemma.text = lemmatizer_.lemma(lemma.text, lemma.hash, lemma.inflection, lemma.buffer);
        wordnet_.prefetch_row(lemma.hash = hash_word(lemma.text));
    }
    for (size_t k = 0; k < count; ++k) wordnet_.prefetch_entry(lemmas[k].hash);
    for (size_t k = 0; k < count; ++k)
        wordnet_.look_up(lemmas[k].text, lemmas[k].hash, *lemmas[k].senses, scratch.base_form);
}

// All the terms but WordNet's, which is the dearest.
void WordAligner::start_similarities(Scratch& scratch) const {
    const Side &a = scratch.a, &b = scratch.b;
    const size_t rows = a.open.size(), columns = b.open.size();
    if (scratch.similarities.size() < rows * columns) {
        scratch.similarities.resize(rows * columns);
        scratch.cosines.resize(rows * columns);
    }
    scratch.levenshtein.similarities(a.spellings, b.spellings, scratch.similarities.data());
    scratch.cosine.matrix(a.vectors, b.vectors, dense_->dim(), scratch.cosines.data());

    const WordRegression model = regression_;
    for (size_t i = 0; i < rows; ++i) {
        float* line = &scratch.similarities[i * columns];
        const float* cosines = &scratch.cosines[i * columns];
        for (size_t j = 0; j < columns; ++j) {
            const float paraphrase = paraphrases_.score(a.paraphrase_ids[i], b.paraphrase_ids[j]);
            line[j] = model.intercept + model.levenshtein * line[j] +
                      model.vector * std::max(cosines[j], 0.0f) + model.paraphrase * paraphrase;
        }
    }
}

// A pair that even WordNet's best could not lift to the threshold is left as it is.
void WordAligner::finish_similarities(Scratch& scratch) const {
    Side &a = scratch.a, &b = scratch.b;
    const size_t rows = a.open.size(), columns = b.open.size();
    const float weight = regression_.wordnet, most = std::max(weight, 0.0f);
    const bool memo = rows * columns >= kMemoCells;
    const float* own = user_measure_ ? user_values(scratch) : nullptr;
    const auto are_equal = [&](size_t i, size_t j) {
        return !equal_words_first_ && a.words[a.open[i]].hash == b.words[b.open[j]].hash;
    };
    for (size_t i = 0; i < rows; ++i) {
        for (size_t j = 0; j < columns; ++j) {
            float& similarity = scratch.similarities[i * columns + j];
            const bool is_equal = are_equal(i, j);
            if (is_equal) similarity = regression_.of_equal_words();
            similarity += own ? own[i * columns + j] : 0.0f;
            if (!is_equal && !(similarity + most < kThreshold))
                a.needs_senses[i] = b.needs_senses[j] = true;
        }
    }
    look_up_senses(scratch);
    for (size_t i = 0; i < rows; ++i) {
        for (size_t j = 0; a.needs_senses[i] && j < columns; ++j) {
            float& similarity = scratch.similarities[i * columns + j];
            if (similarity + most < kThreshold || are_equal(i, j)) continue;
            const WordNet::Senses &x = a.senses[i], &y = b.senses[j];
            if (similarity + most * WordNet::upper_bound(x, y) < kThreshold) continue;
            similarity +=
                weight * (memo ? scratch.memo.similarity(x, y) : WordNet::similarity(x, y));
        }
    }
}

const float* WordAligner::user_values(Scratch& scratch) const {
    scratch.user.clear();
    for (const Side* side : {&scratch.a, &scratch.b}) {
        for (size_t i = 0; i < side->open.size(); ++i) {
            const Token& token = side->document->tokens()[side->words[side->open[i]].token];
            scratch.user.add(side->document->lower(token), side->spellings[i]);
        }
    }
    return scratch.user.matrix(user_measure_, scratch.a.open.size());
}

void WordAligner::align(const Document& left, const Document& right, Scratch& scratch) const {
    Side &a = scratch.a, &b = scratch.b;
    a.document = &left;
    b.document = &right;
    for (Side* side : {&a, &b}) {
        side->words = (*side->document)[profiles_];
        side->matches.assign(side->words.size(), {});
    }
    if (equal_words_first_) link_equal_words(a, b);
    gather_open_words(a);
    gather_open_words(b);
    const size_t rows = a.open.size(), columns = b.open.size();
    if (rows == 0 || columns == 0) return;

    start_similarities(scratch);
    finish_similarities(scratch);
    const float* similarities = scratch.similarities.data();
    for (const Link link : scratch.greedy.align(similarities, rows, columns, kThreshold)) {
        const int32_t i = a.open[link.row], j = b.open[link.column];
        const float similarity = similarities[link.row * columns + link.column];
        a.matches[i] = {j, similarity};
        b.matches[j] = {i, similarity};
    }
}

}  // namespace fastsim
