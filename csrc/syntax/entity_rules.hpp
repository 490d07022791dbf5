// The entity types that the recogniser's training labels lack, and quantities, which a number and
// a unit give away more surely than the recogniser does. Twin: tests/reference/entity_rules.py.
#pragma once

#include <cstdint>
#include <vector>

#include "syntax/segmenting.hpp"
#include "text/text.hpp"
#include "text/vocabulary.hpp"

namespace fastsim::syntax {

class EntityRules {
  public:
    EntityRules();
    // The vocabulary views this object's own memory.
    EntityRules(const EntityRules&) = delete;

    // Corrects the recogniser's labels. Linear in the number of tokens.
    void apply(const Text& text, const std::vector<uint8_t>& tags, Labels& labels) const;

  private:
    enum class Cue : uint8_t;
    class Reader;

    std::vector<uint8_t> words_;
    std::vector<Cue> cues_;
    Vocabulary vocabulary_;
};

}  // namespace fastsim::syntax
