// The Snowball English stemmer (Porter 2002), as it stood when METEOR 1.5 was released.
#pragma once

#include <string>

namespace fastsim::meteor {

// Replaces a lower-cased word with its stem.
void stem_porter2002(std::string& word);

}  // namespace fastsim::meteor
