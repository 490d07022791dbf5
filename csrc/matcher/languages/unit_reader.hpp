// Makes the matcher's units of a foreign text's pieces.
#pragma once

#include "matcher/languages/translator.hpp"

namespace fastsim::matcher {

// There is at least one unit, and no more than the text has tokens or TextLimits allows.
void read_translated_units(const Text& text, Span<languages::Piece> pieces, Origin& origin,
                           Units& out);

void count_trigrams(const Units& units, languages::Trigrams& out);

}  // namespace fastsim::matcher
