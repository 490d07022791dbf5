// What comparing a text as a document needs of it, worked out once.
#pragma once

#include <vector>

#include "base/symbol_ids.hpp"
#include "documents/terms.hpp"
#include "documents/topic.hpp"
#include "engine/document.hpp"

namespace fastsim::documents {

// Up to the first length a pair is aligned as a whole, and from the second by passages. Between
// them the two scores are blended, so that no score jumps.
constexpr size_t kMostWholeWords = 200, kFewestDocumentWords = 300;

// The part of a pair's score that comes from its passages, where this is its longer text: 0..1.
float document_share(const Text& text, size_t units);

// Meant to be reused. It points into the text and its reading.
struct Outline {
    static constexpr uint32_t kNone = Terms::kNone;

    // Precondition: `words` are those of the text.
    void assign(const Document& text, Topic::Scratch& scratch);

    std::string_view text_of(Stretch stretch) const {
        return documents::text_of(*text, words, stretch);
    }
    // The first passage with exactly this text, or kNone. Precondition: it is a part of a Text.
    uint32_t find_passage(std::string_view passage) const;

    const Document* text = nullptr;
    Words words;
    Passages passages;
    Terms terms;
    Topic topic;

  private:
    SymbolIds hashes_;                     // of the passages' texts
    std::vector<uint32_t> first_of_hash_;  // a passage for each of those
};

}  // namespace fastsim::documents
