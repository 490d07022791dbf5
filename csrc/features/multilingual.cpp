// The columns that the multilingual model adds to the default's: whether the two texts are in one
// language, how much of them the glossary knows, how alike they are spelt, and whether only one
// is negated.
#include <cmath>

#include "aligner/reading.hpp"
#include "text/utf8.hpp"

namespace fastsim {
namespace {

using aligner::Offset;

constexpr size_t kBucketBits = 9, kBuckets = 1 << kBucketBits;
// From here on a character is a word or a syllable, not a letter.
constexpr char32_t kFirstIdeograph = 0x3400;

// A text's character trigrams, weighed as their words are, and hashed into a short signed vector.
class SpellingLayer {
  public:
    struct Data {
        uint8_t language;
        int negations;
        float unknown;  // the share of the text's weight in words that have no record
        float scale;    // to unit length
        alignas(32) int16_t trigrams[kBuckets];
    };

    explicit SpellingLayer(Plan& plan) : reading_(plan.layer<aligner::ReadingLayer>()) {}

    void analyse(const Document& text, Data& out) const {
        const aligner::Reading& reading = text[reading_];
        out.language = Offset::kNoLanguage;
        out.unknown = 0, out.negations = 0;
        std::fill_n(out.trigrams, kBuckets, int16_t{0});
        for (size_t i = 0; i < reading.size; ++i) {
            const aligner::Unit& unit = reading.units[i];
            if (unit.blend != aligner::kAbsent)
                out.language = std::min(out.language, reading.found->blend(unit).offset.language);
            out.negations += reading.words[i].marker == aligner::Marker::negation;
            const float share = reading.words[i].share;
            out.unknown += unit.is_generic() && !(unit.flags & aligner::Unit::kNumber) ? share : 0;
            add_trigrams(unit.spelling(reading.lower), share, out.trigrams);
        }
        out.scale = 1 / std::sqrt(dot(out, out) + 1);
    }

    static float dot(const Data& a, const Data& b) {
        uint32_t sum = 0;
        for (size_t k = 0; k < kBuckets; ++k)
            sum += static_cast<uint32_t>(a.trigrams[k] * b.trigrams[k]);
        return static_cast<float>(static_cast<int32_t>(sum));
    }

  private:
    static void add_trigrams(std::string_view word, float share, int16_t* buckets) {
        constexpr size_t kLongest = 48;  // bytes, so that no sum overflows
        const auto weight = static_cast<int32_t>(share * 500 + 0.5f);
        const auto add = [&](uint32_t gram) {
            const uint32_t hash = gram * 0x9E3779B1u;
            int16_t& bucket = buckets[hash >> (32 - kBucketBits)];
            bucket = static_cast<int16_t>(bucket + (hash >> 16 & 1 ? weight : -weight));
        };
        uint32_t window = 0;  // ten bits of each of the last three characters
        for (size_t at = 0; at < std::min(word.size(), kLongest);) {
            const bool is_first = at == 0;
            const char32_t code = utf8::next(word, at);
            window = (window << 10 | (code & 1023)) & 0x3FFFFFFF;
            if (code >= kFirstIdeograph) {
                add(code), add(window & 0xFFFFF);
            } else if (!is_first || at == word.size()) {
                add(window);
            }
        }
    }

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
        row[3] = SpellingLayer::dot(first, second) * (first.scale * second.scale);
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
