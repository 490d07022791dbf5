// Finds the text that many rows share, such as a prompt or a footer, and cuts it out of them.
// What is left of a text is whole words, with a few more of their sentence on each side.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/parallel.hpp"

namespace fastsim::search {

using PhraseHashes = Span<uint64_t>;

// The sorted hashes of the phrases that many of the texts hold.
std::vector<uint64_t> common_phrases(Texts texts, const RunOptions& options);

// Sets `own[i]` to text i without these phrases, and `frames[i]` to a hash of what was cut out.
// A text that has little to cut gets a frame of 0, and no own text. `is_framed[i]` says whether
// much of the text was shared in one piece, and not a sentence here and a sentence there.
void own_texts(Texts texts, PhraseHashes phrases, const RunOptions& options,
               std::vector<std::string>& own, uint64_t* frames, uint8_t* is_framed);

// Sets `out[i]` to `texts[i]` without the phrases that `others[i]` has too.
// Precondition: equal sizes.
void differing_texts(Texts texts, Texts others, const RunOptions& options,
                     std::vector<std::string>& out);

}  // namespace fastsim::search
