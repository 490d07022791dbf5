// The word list, with a record for each word: its vector, then its Profile.
#pragma once

#include <cstddef>

#include "aligner/units.hpp"
#include "base/arrays.hpp"
#include "simd/short_cosines.hpp"
#include "text/vocabulary.hpp"

namespace fastsim::aligner {

constexpr size_t kTraits = 16, kState = 16, kMostDimensions = simd::kMostShortDim;

// What a word says about the role of its neighbour: "by" marks an agent, and "and" a list.
// The judge has weights for each, so the order is part of the file format.
enum class Marker : uint8_t {
    other,
    edge,  // of the text
    determiner,
    conjunction,
    comma,
    by,
    to,
    from,
    of,
    preposition,
    be,
    negation,
    comparison,
    clause,
    name,
    value
};
constexpr size_t kMarkers = 16;

// Follows a word's vector, so that a record is a few whole cache lines.
struct Profile {
    int8_t traits[kTraits];  // learned: what kind of word it is, as far as the judge cares
    int8_t value[kState];    // what the word writes into the context state
    uint8_t gate[kState];    // how strongly
    uint64_t signature;      // see spelling_signature()
    uint16_t topic_weight, match_weight;  // in 8192ths
    uint32_t lemma_and_marker;            // the marker is the top byte
};
static_assert(sizeof(Profile) == 64);

// Lemmas are numbered by their records, and rare ones after those. A generic record is no lemma.
constexpr uint32_t kLemmaMask = (1 << 24) - 1;
constexpr bool is_lemma(uint32_t lemma) { return lemma >= kGenericCount; }

struct Records {
    explicit Records(const Arrays& arrays)
        : words(arrays.get<uint8_t>("words")),
          rows(arrays.matrix<int8_t>("records", words.size())),
          dimensions(rows.columns - sizeof(Profile)),
          vector_length(arrays.scalar<float>("vector_length")) {
        check(words.size() >= kGenericCount, "the word list lacks the generic records");
        check(dimensions > 0 && dimensions <= kMostDimensions && dimensions % 64 == 0,
              "its vectors have a bad size");
        check(vector_length >= 1 && vector_length < simd::kShortLength,
              "its vectors have a bad length");
    }

    size_t size() const { return words.size(); }
    const int8_t* vector(size_t record) const { return rows.row(record); }
    const int8_t* profile(size_t record) const { return rows.row(record) + dimensions; }

    uint32_t lemma_and_marker(size_t record) const {
        uint32_t both;
        std::memcpy(&both, profile(record) + offsetof(Profile, lemma_and_marker), sizeof both);
        return both;
    }
    uint32_t lemma(size_t record) const { return lemma_and_marker(record) & kLemmaMask; }
    uint32_t lemma(const Units& units, const Unit& unit) const {
        const uint32_t own = unit.blend == kAbsent ? kAbsent : units.blend(unit).lemma;
        return own == kAbsent ? lemma(unit.record) : own;
    }

    Vocabulary words;
    MatrixView<int8_t> rows;
    size_t dimensions;
    float vector_length;  // of every vector, in int8 steps
};

}  // namespace fastsim::aligner
