#include "documents/outline.hpp"

namespace fastsim::documents {

float document_share(const Text& text, size_t units) {
    const std::string_view normal = text.normal();
    if (normal.size() < 2 * kMostWholeWords) return 0;
    // Some scripts put no spaces between words, and have about two units for each.
    size_t words = units / 2;
    if (words < kFewestDocumentWords)
        words = std::max<size_t>(words, std::count(normal.begin(), normal.end(), ' ') + 1);
    words = std::clamp(words, kMostWholeWords, kFewestDocumentWords);
    return static_cast<float>(words - kMostWholeWords) / (kFewestDocumentWords - kMostWholeWords);
}

void Outline::assign(const Document& whole, Topic::Scratch& scratch) {
    text = &whole;
    passages.assign(whole, words);
    terms.assign(words, {passages.begin(), passages.size()});
    topic.assign(words, terms, {}, scratch);
    hashes_.reset(passages.size());
    first_of_hash_.clear();
    for (uint32_t i = 0; i < passages.size(); ++i) {
        if (hashes_.add(hash_padded(text_of(passages[i]))) == first_of_hash_.size())
            first_of_hash_.push_back(i);
    }
}

uint32_t Outline::find_passage(std::string_view passage) const {
    const uint32_t id = hashes_.find(hash_padded(passage));
    if (id == SymbolIds::kAbsent) return kNone;
    return text_of(passages[first_of_hash_[id]]) == passage ? first_of_hash_[id] : kNone;
}

}  // namespace fastsim::documents
