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

void Outline::assign(const Text& whole, Topic::Scratch& scratch) {
    text = &whole;
    passages.assign(whole, words);
    terms.assign(words, {passages.begin(), passages.size()});
    topic.assign(words, terms, {}, scratch);
    by_hash_.clear();
    for (uint32_t i = 0; i < passages.size(); ++i)
        by_hash_.emplace_back(hash_padded(text_of(passages[i])), i);
    std::sort(by_hash_.begin(), by_hash_.end());
}

uint32_t Outline::find_passage(std::string_view passage) const {
    const std::pair key{hash_word(passage), uint32_t{0}};
    const auto found = std::lower_bound(by_hash_.begin(), by_hash_.end(), key);
    const bool is_equal = found != by_hash_.end() && found->first == key.first &&
                          text_of(passages[found->second]) == passage;
    return is_equal ? found->second : kNone;
}

}  // namespace fastsim::documents
