// The first step of find_contained: which parts each text holds word for word, or may reword.
#pragma once

#include <optional>

#include "base/parallel.hpp"
#include "coverage/copies.hpp"
#include "coverage/wording.hpp"
#include "engine/plan.hpp"

namespace fastsim {

// Python reads these through a NumPy record type with the same fields.
struct PartInText {
    uint32_t part, text, is_copy;
};

class PartIndex {
  public:
    // Texts are read with the plan's tokeniser and limits. A refused part is on the left side.
    PartIndex(const Plan& plan, Texts parts, const RunOptions& options);

    // In the order of the texts, then of the parts. A refused text is on the right side.
    // Gives up once it has more than `most`, and then returns more than `most`.
    std::vector<PartInText> find(Texts texts, size_t most, const RunOptions& options) const;

  private:
    Tokenizer tokenizer_;
    TextLimits limits_;
    std::optional<coverage::CopyFinder> copies_;
    std::optional<coverage::WordingFinder> wording_;
};

}  // namespace fastsim
