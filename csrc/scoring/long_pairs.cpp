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

void Engine::Lease::add_passages(const documents::Outline& left, const documents::Outline& right,
                                 documents::DocumentPair::PassagePair pair, size_t place) {
    const TextReader& reader = *engine_.reader_;
    const auto read = [&](const documents::Outline& whole, documents::Stretch stretch,
                          Side side) -> AnalysedText& {
        AnalysedText& part = side == Side::left ? space_->left : space_->right;
        if (!reader.read_part(*whole.text, stretch, part))
            return analyse(whole.text_of(stretch), place, side, true);
        part.vector = reader.vector(part);
        return part;
    };
    const AnalysedText& a = read(left, pair.left, Side::left);
    const AnalysedText& b = read(right, pair.right, Side::right);
    const std::string_view first = left.text_of(pair.left), second = right.text_of(pair.right);
    add(a, b, first == second, place);
    note_work(first.size() + second.size());
}

float Engine::Lease::score_passages(const AnalysedText& a, const AnalysedText& b, float* row) {
    const auto outline_of = [&](const AnalysedText& text, documents::Outline& spare) {
        if (!text.outline) make_outline(text, spare);
        note_work(text.normal().size());
        return text.outline ? text.outline.get() : &spare;
    };
    documents::DocumentPair& pair = space_->document_pair;
    const documents::Outline& left = *outline_of(a, space_->outlines[0]);
    const documents::Outline& right = *outline_of(b, space_->outlines[1]);
    pair.match(left, right);
    const auto& passages = pair.pairs();
    return pair.pool(score_parts(passages.size(), row, [&](Lease& inner) {
        for (size_t k = 0; k < passages.size(); ++k)
            inner.add_passages(left, right, passages[k], k);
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
