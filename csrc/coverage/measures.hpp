// What the two small networks of coverage read, once a claim is compared with its evidence.
// The order of each list is part of the file format.
#pragma once

#include "coverage/evidence.hpp"

namespace fastsim::coverage {

// Of a claim's word: they tell how far it is said.
enum WordMeasure : size_t {
    kSimilarity,
    kIsSame,
    kIsForm,      // an inflection or another spelling
    kIsCopied,    // with both its neighbours, from the main stretch; it is then said in full
    kBestNearby,  // its similarity to any word near the main stretch, in the evidence or not
    kIsSynonym,
    kIsNearValue,
    kPartnerSaysMore,  // as a date does, against its year
    kIsRival,          // an opposite, a sibling or another value
    kIsName,
    kIsValue,
    kImportance,
    kBeforeMatches,
    kAfterMatches,
    kIsMutual,
    kInNextPassage,
    kInFarPassage,
    kGap,  // from its partner to the nearest partner of another word
    kToEvidence,
    kMainShare,    // of the claim, that is matched in the main stretch
    kDensity,      // the share of the evidence that is matched
    kShortness,    // of the claim
    kNearbyShare,  // of the claim, that is matched near the main stretch
    kRunShare,     // of the claim's weight, whose words go on as in the evidence
    kGist,         // the cosine of the claim and its evidence
    kWordMeasures
};

// Of a claim: they tell whether its evidence contradicts it.
enum ClaimMeasure : size_t {
    kOwnDetectors,  // the greatest logit of each of the judge's four, over the claim's words
    kEvidenceDetectors = kOwnDetectors + 4,
    kOwnNegation = kEvidenceDetectors + 4,  // of a matched word, with none in the other text
    kEvidenceNegation,
    kBothNegate,
    kOpposite,
    kOtherValue,
    kReplacedValue,  // another stands in its place
    kReplacedName,
    kReplacedWord,
    kCrossed,
    kMatchedShare,
    kClaimMainShare,
    kClaimShortness,
    kClaimMeasures
};

// The strongest sign of a contradiction, for explanations.
struct Clash {
    const char* kind = "";
    uint32_t word = aligner::kAbsent, evidence_word = aligner::kAbsent;
    float strength = 0;
    // A value of the claim that the whole has only in another clause, and so does not say.
    uint32_t displaced = aligner::kAbsent;
};

// Precondition: `work` has compared the claim with `evidence`. Writes kWordMeasures for each word.
Clash measure(const aligner::Weights& weights, const aligner::Comparison& work,
              const EvidenceFinder& finder, const Excerpt& evidence, float* words, float* claim);

}  // namespace fastsim::coverage
