// The columns that the multilingual model adds to the default's: whether the two texts are in one
// language, how much of them the glossary knows, how alike they are spelt, and whether only one
// is negated.
#include "aligner/reading.hpp"
#include "languages/trigrams.hpp"

namespace fastsim {
namespace {

using aligner::Offset;

class SpellingLayer {
  public:
    struct Data {
        uint8_t language;
        int negations;
        float unknown;  // the share of the text's weight in words that have no record
        languages::Trigrams trigrams;
    };

    explicit SpellingLayer(Plan& plan) : reading_(plan.layer<aligner::ReadingLayer>()) {}

    void analyse(const Document& text, Data& out) const {
        const aligner::Reading& reading = text[reading_];
        out.language = Offset::kNoLanguage;
        out.unknown = 0, out.negations = 0;
        out.trigrams.clear();
        for (size_t i = 0; i < reading.size; ++i) {
            const aligner::Unit& unit = reading.units[i];
            if (unit.blend != aligner::kAbsent)
                out.language = std::min(out.language, reading.found->blend(unit).offset.language);
            out.negations += reading.words[i].marker == aligner::Marker::negation;
            const float share = reading.words[i].share;
            out.unknown += unit.is_generic() && !(unit.flags & aligner::Unit::kNumber) ? share : 0;
            out.trigrams.add(unit.spelling(reading.lower), share);
        }
        out.trigrams.finish();
    }

  private:
    Layer<aligner::ReadingLayer> reading_;
};

class MultilingualGroup {
  public:
    struct Scratch {};

    explicit MultilingualGroup(Plan& plan) : spelling_(plan.layer<SpellingLayer>()) {}

    std::vector<std::string> columns() const {
        return {"both_english", "one_english",  "same_language", "spelling_cosine",
                "unknown_low",  "unknown_high", "one_negated"};
    }

    void compute(const Document& a, const Document& b, Scratch&, float* row) const {
        const SpellingLayer::Data &first = a[spelling_], &second = b[spelling_];
        const int english =
            (first.language == Offset::kNoLanguage) + (second.language == Offset::kNoLanguage);
        row[0] = english == 2;
        row[1] = english == 1;
        row[2] = english == 0 && first.language == second.language;
        row[3] = first.trigrams.cosine(second.trigrams);
        row[4] = std::min(first.unknown, second.unknown);
        row[5] = std::max(first.unknown, second.unknown);
        row[6] = (first.negations > 0) != (second.negations > 0);
    }

  private:
    Layer<SpellingLayer> spelling_;
};

FASTSIM_FEATURE_GROUP(MultilingualGroup, "multilingual");

}  // namespace
}  // namespace fastsim
