// How much of one text, the part, another says. Each passage of the part is a claim, and is checked
// against its own evidence in the whole. Cost: linear in the two texts.
#pragma once

#include <functional>
#include <memory>

#include "coverage/measures.hpp"
#include "coverage/passage_index.hpp"
#include "predict/regressor.hpp"

namespace fastsim::coverage {

// recipes/coverage/ trains them. Both results are clipped to 0..1.
struct Networks {
    static constexpr const char* kName = "coverage";

    explicit Networks(const Arrays& arrays)
        : said(make_regressor("net", arrays.under("said/"), kWordMeasures)),
          contradicted(make_regressor("net", arrays.under("contradicted/"), kClaimMeasures)) {}

    std::unique_ptr<Regressor> said, contradicted;
};

// Shares of the part's weight. Its coverage is the first less the second.
struct Shares {
    float said, contradicted;
};

// The result for one claim, with the memory that leads to it.
struct CheckedClaim {
    Excerpt claim, evidence;
    // A verbatim claim is said in full: its evidence is its copy, and nothing is measured.
    bool is_verbatim = false;
    aligner::Comparison comparison;
    std::vector<float> word_measures, said;
    float claim_measures[kClaimMeasures] = {};
    float contradicted = 0;
    Clash clash;

    EvidenceFinder finder;
    PassageIndex::Scratch search;
    std::vector<uint32_t> chosen;
    std::vector<Stretch> passages;
};

class Checker {
  public:
    using Observer = std::function<void(const CheckedClaim&)>;

    explicit Checker(Plan& plan)
        : networks_(plan.resource<Networks>()),
          reading_(plan.layer<aligner::ReadingLayer>()),
          passages_(plan.layer<documents::PassageLayer>()),
          index_(plan.layer<PassageIndexLayer>()) {}

    Shares check(const Document& part, const Document& whole, CheckedClaim& work,
                 const Observer& observe = nullptr) const;

  private:
    void check_claim(const Document& whole, bool by_vector, CheckedClaim& work) const;

    const Networks& networks_;
    Layer<aligner::ReadingLayer> reading_;
    Layer<documents::PassageLayer> passages_;
    Layer<PassageIndexLayer> index_;
};

}  // namespace fastsim::coverage
