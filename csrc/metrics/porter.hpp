// Porter's stemmer (1980), with the changes that NLTK makes by default. METEOR has the later one.
#pragma once

#include <string>

namespace fastsim {

// In place. Precondition: lower-case ASCII, and at least three characters.
void stem_porter1980(std::string& word);

}  // namespace fastsim
