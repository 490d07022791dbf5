// What the recipe of the glossary needs of the core.
#pragma once

#include "base/parallel.hpp"
#include "languages/splitter.hpp"
#include "text/vocabulary.hpp"

namespace fastsim::languages {

// The key of each word. A variant of 0 is the plain spelling.
inline void glossary_keys(Texts words, const uint8_t* variants, uint64_t* out) {
    for (size_t i = 0; i < words.size(); ++i)
        out[i] = variants[i] ? variant_key(hash_word(words[i]), variants[i]) : hash_word(words[i]);
}

// For each piece that has an entry, the number of its text and then that of the entry.
inline std::vector<uint32_t> glossary_pieces(const Arrays& arrays, const Identifier& identifier,
                                             const uint8_t* english, size_t size, Texts texts,
                                             Language language) {
    struct Listed final : EnglishWords {
        explicit Listed(Span<uint8_t> list) : words(list) {}
        bool has(uint64_t hash) const override { return words.find(hash) >= 0; }
        std::string_view word(const Entry&) const override { return {}; }
        uint8_t traits(const Entry&) const override { return 0; }
        Vocabulary words;
    } listed({english, size});
    const Glossary glossary(arrays, 2 * arrays.matrix<uint16_t>("entries").columns);
    std::vector<uint32_t> found;
    std::vector<Piece> pieces;
    Text text;
    for (uint32_t i = 0; i < texts.size(); ++i) {
        if (text.assign(texts[i], {}, Tokenizer::folding) != TextStatus::ok) continue;
        pieces.clear();
        Splitter(glossary, identifier, listed, text, language % kMostLanguages, pieces).split();
        for (const Piece& piece : pieces) {
            if (piece.entry)
                found.insert(found.end(),
                             {i, static_cast<uint32_t>(glossary.number(*piece.entry))});
        }
    }
    return found;
}

}  // namespace fastsim::languages
