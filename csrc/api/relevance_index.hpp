// A corpus made ready for `retrieve`.
#pragma once

#include <memory>

#include "base/parallel.hpp"
#include "terms/reader.hpp"

namespace fastsim {

// Python reads these through a NumPy record type with the same fields.
struct RelevantText {
    int64_t text;        // -1 pads
    int64_t begin, end;  // of the passage that matched, in bytes
    double relevance;
};

class RelevanceIndex {
  public:
    // `reader` and the texts must outlive this. A refused text is on the right side.
    RelevanceIndex(const terms::Reader& reader, Texts texts, const RunOptions& options);
    ~RelevanceIndex();

    // Writes `k` for each query, the best first. A refused query is on the left side.
    // With `excerpts`, each passage is cut down to its most relevant sentences.
    void find(Texts queries, size_t k, bool excerpts, const RunOptions& options,
              RelevantText* out) const;

  private:
    struct Parts;
    std::unique_ptr<const Parts> parts_;
};

}  // namespace fastsim
