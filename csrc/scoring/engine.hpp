// Runs a plan, and a regressor if there is one, over batches of pairs.
#pragma once

#include <array>
#include <atomic>
#include <limits>
#include <memory>

#include "base/parallel.hpp"
#include "documents/document_pair.hpp"
#include "engine/plan.hpp"
#include "predict/regressor.hpp"
#include "scoring/rules.hpp"
#include "scoring/text_reader.hpp"
#include "text/refusal.hpp"

namespace fastsim {

enum PairState : uint8_t { kPairScored, kPairEqual, kPairMissing };

constexpr float kNoScore = std::numeric_limits<float>::quiet_NaN();

// Scores, or feature rows with each pair's state, or both. A pair with a blank text gets NaN. So
// does the row of a pair whose score needed none. The row of two documents holds the highest values
// of their pairs of passages.
struct Output {
    float* scores = nullptr;
    float* rows = nullptr;
    uint8_t* states = nullptr;
    float cutoff = 0;  // a lower score is given as 0, which spares most of its work
};

constexpr TextLimits kDocumentLimits{1'000'000, SIZE_MAX};

struct AnalysedText : Document {
    simd::TextVector vector{};  // if the Engine has vectors
    float document_share = 0;
    std::unique_ptr<documents::Outline> outline;  // of a long text that will meet many others
};

// Safe to share between threads. `plan` and `regressor` must outlive it.
class Engine {
  public:
    // Texts have vectors if they are read by a network, whose layer the plan must hold.
    Engine(Plan& plan, const Regressor* regressor, ScoreRules rules = {},
           ReadBy read_by = ReadBy::nothing);
    ~Engine();

    // (left[i], right[i]). Precondition: equal sizes.
    void paired(Texts left, Texts right, Output out, const RunOptions& options) const;
    // Every left text with every right text, row-major. Each text is analysed once.
    void crossed(Texts left, Texts right, Output out, const RunOptions& options) const;
    // (texts[first[k]], texts[second[k]]). Each text in use is analysed once.
    // Precondition: the indices are in range.
    void indexed(Texts texts, const int64_t* first, const int64_t* second, size_t count, Output out,
                 const RunOptions& options) const;
    // One pair, without the set-up of a batch.
    float single(std::string_view left, std::string_view right, bool lenient,
                 float cutoff = 0) const;

    // The passages of both texts, or none unless they are compared as documents.
    std::vector<documents::TracedPassage> trace_passages(std::string_view left,
                                                         std::string_view right,
                                                         const RunOptions& options) const;

    const ScoreRules& rules() const { return rules_; }
    TextLimits limits() const { return rules_.documents ? kDocumentLimits : plan_.limits(); }
    // Whether each text is fine, blank or refused, and why. Precondition: `options` are lenient.
    void text_statuses(Texts texts, TextStatus* statuses, const RunOptions& options) const;

    // The size of a text's vector; 0 without vectors.
    size_t dimensions() const { return dimensions_; }
    // Writes each text's vector and its scale, which are zeros for a blank or refused text, and
    // its status. Precondition: there are vectors.
    void text_vectors(Texts texts, int8_t* values, float* scales, TextStatus* statuses,
                      const RunOptions& options) const;

  private:
    struct Workspace;
    class Lease;
    struct Crossing;

    // Fills in what the plan leaves out.
    void complete(AnalysedText& text) const;
    template <class Visit>
    void for_each_text(Texts texts, const RunOptions& options, Visit visit) const;
    void cross_within(float radius, const Crossing& job, Output out,
                      const RunOptions& options) const;
    std::vector<AnalysedText> analyse_all(Texts texts, Side side, const RunOptions& options,
                                          const std::vector<size_t>* positions = nullptr) const;

    const Plan& plan_;
    const Regressor* regressor_;
    const ScoreRules rules_;
    std::unique_ptr<TextReader> reader_;
    size_t dimensions_ = 0;
    // Workspaces between calls. There is no lock, so that a fork can't copy one that is held.
    mutable std::array<std::atomic<Workspace*>, 64> idle_{};
};

}  // namespace fastsim
