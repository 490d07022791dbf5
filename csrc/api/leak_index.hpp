// The first step of find_leaks: which test items each text holds term for term, or may reword.
#pragma once

#include <memory>
#include <string>

#include "base/parallel.hpp"
#include "terms/reader.hpp"

namespace fastsim {

// Python reads these through a NumPy record type with the same fields.
struct LeakCandidate {
    enum Form : uint32_t { kCopied, kRenumbered, kMeasured };

    uint32_t item, text;
    Form form;
};

struct LeakCandidates {
    std::vector<LeakCandidate> pairs;  // by text. A pair that is measured may come several times.
    std::vector<float> measures;       // a row for each pair that is measured
    bool is_complete = true;
};

std::vector<std::string> leak_measure_names();

class LeakIndex {
  public:
    // `reader` must outlive this. A refused item is on the left side.
    LeakIndex(const terms::Reader& reader, Texts items, const RunOptions& options);
    ~LeakIndex();

    // Gives up once it has more than `most` pairs. A refused text is on the right side.
    LeakCandidates find(Texts texts, size_t most, const RunOptions& options) const;

  private:
    struct Parts;
    std::unique_ptr<const Parts> parts_;
};

}  // namespace fastsim
