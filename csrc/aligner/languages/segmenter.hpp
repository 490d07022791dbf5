// Turns a text in any of the glossary's languages into the units that the English judge knows.
#pragma once

#include "aligner/languages/value_reader.hpp"
#include "aligner/weights.hpp"
#include "engine/plan.hpp"

namespace fastsim::aligner {

// It is a layer only so that the plan builds it once, and keeps it.
class MultilingualSegmenter final : public UnitSource, EnglishWords {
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
    bool has(uint64_t hash) const override;

    void add_pieces(const Text& text, Span<Piece> pieces, Language language, Units& out) const;
    size_t read_value(const ValueReader& reader, const Text& text, Span<Piece> pieces, size_t first,
                      values::Value& value) const;
    void add_negation(const Text& text, const Piece& piece, bool is_alone, Language language,
                      Units& out) const;
    bool add_particle(const Text& text, const Piece& piece, Language language, Units& out) const;
    void add_entry(const Text& text, const Piece& piece, Language language, Units& out) const;
    size_t add_verbatim(const Text& text, Span<Piece> pieces, size_t first, Units& out) const;
    bool is_negated_already(const Text& text, const Piece& piece, Language language,
                            const Units& units) const;

    const Weights& weights_;
    const Identifier& identifier_;
    const Glossary& glossary_;
    // Of each English record.
    enum Trait : uint8_t { kStartsValue = 1, kNegation = 2, kEndsClause = 4 };
    std::vector<uint8_t> traits_;
    uint32_t not_record_;
};

}  // namespace fastsim::aligner
