// The part of a Lease that scores two texts as documents.
#include <cmath>

#include "scoring/lease.hpp"

namespace fastsim {

void Engine::Lease::make_outline(const AnalysedText& text, documents::Outline& outline) const {
    engine_.reader_->list_words(text, outline.words);
    outline.assign(text, space_->document_pair.scratch);
}

void Engine::Lease::add_outline(AnalysedText& text) const {
    if (text.outline || text.document_share == 0) return;
    auto outline = std::make_unique<documents::Outline>();
    make_outline(text, *outline);
    text.outline = std::move(outline);
}

template <class AddParts>
const float* Engine::Lease::score_parts(size_t count, float* row, AddParts add_parts) {
    const size_t width = engine_.plan_.width();
    space_->passage_scores.resize(count);
    Output out{space_->passage_scores.data()};
    if (row) {
        space_->passage_rows.resize(count * width);
        space_->passage_states.resize(count);
        out.rows = space_->passage_rows.data();
        out.states = space_->passage_states.data();
    }
    Lease inner(*this, out);
    add_parts(inner);
    inner.flush();
    for (size_t part = 0; row && part < count; ++part) {
        for (size_t k = 0; k < width; ++k) row[k] = std::fmax(row[k], out.rows[part * width + k]);
    }
    return out.scores;
}

float Engine::Lease::score_passages(const AnalysedText& a, const AnalysedText& b, float* row) {
    const auto outline_of = [&](const AnalysedText& text, documents::Outline& spare) {
        if (!text.outline) make_outline(text, spare);
        note_work(text.normal().size());
        return text.outline ? text.outline.get() : &spare;
    };
    documents::DocumentPair& pair = space_->document_pair;
    pair.match(*outline_of(a, space_->outlines[0]), *outline_of(b, space_->outlines[1]));
    const auto& passages = pair.pairs();
    return pair.pool(score_parts(passages.size(), row, [&](Lease& inner) {
        for (size_t k = 0; k < passages.size(); ++k)
            inner.add(passages[k].left, passages[k].right, k, true);
    }));
}

// `share` is the part of the score that comes from the passages.
float Engine::Lease::score_documents(const AnalysedText& a, const AnalysedText& b, float share,
                                     float* row) {
    const float by_passages = share * score_passages(a, b, row);
    if (share == 1 || by_passages + (1 - share) * kTopScore < out_.cutoff) return by_passages;
    const float whole = *score_parts(1, row, [&](Lease& inner) { inner.add(a, b, 0); });
    return by_passages + (1 - share) * whole;
}

std::vector<documents::TracedPassage> Engine::Lease::trace_passages(const AnalysedText& a,
                                                                    const AnalysedText& b) {
    score_passages(a, b, nullptr);
    return space_->document_pair.trace();
}

}  // namespace fastsim
