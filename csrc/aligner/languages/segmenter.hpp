// Turns a text in any of the glossary's languages into the units that the English judge knows.
#pragma once

#include "aligner/languages/glossary.hpp"
#include "aligner/weights.hpp"
#include "engine/plan.hpp"

namespace fastsim::aligner {

// It is a layer only so that the plan builds it once, and keeps it.
class MultilingualSegmenter final : public UnitSource, languages::EnglishWords {
  public:
    struct Data {};

    // The plan's option that makes this its source of units.
    static constexpr const char* kOption = "multilingual";

    explicit MultilingualSegmenter(Plan& plan);

    void analyse(const Document&, Data&) const {}

    void prefetch(const Text& text) const override;
    // An English text gets the very units that the English segmenter gives it.
    void segment(const Text& text, Units& out) const override;

  private:
    class Reader;

    bool has(uint64_t hash) const override;
    std::string_view word(const languages::Entry& entry) const override;
    uint8_t traits(const languages::Entry& entry) const override;

    const Weights& weights_;
    const languages::Identifier& identifier_;
    const Glossary& glossary_;
    std::vector<uint8_t> traits_;  // of each English record
    uint32_t not_record_;
};

}  // namespace fastsim::aligner
