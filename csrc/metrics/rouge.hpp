// ROUGE (Lin 2004), as Google's rouge-score computes it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/span.hpp"
#include "base/symbol_ids.hpp"
#include "metrics/clipped_ngrams.hpp"
#include "metrics/common_subsequence.hpp"

namespace fastsim {

enum class RougeVariant { unigrams, bigrams, subsequence, subsequence_by_lines };

// Words are runs of ASCII letters and digits, in lower case. Everything else only parts them.
class RougeText {
  public:
    // Takes valid UTF-8.
    void assign(std::string_view text, bool stem, bool by_lines);

    Span<uint64_t> words() const { return {words_.data(), count_}; }
    // For each line that has words, how many the text has up to its end.
    const std::vector<size_t>& line_ends() const { return line_ends_; }

  private:
    bool add_words(std::string_view text, bool stem, bool simplified);

    std::vector<char> padded_;
    std::string simplified_, stem_;
    std::vector<uint64_t> words_;
    std::vector<size_t> line_ends_;
    size_t count_ = 0;
};

struct RougeScores {
    double precision = 0, recall = 0, f = 0;
};

// Holds only scratch memory: keep one for each thread and reuse it.
class Rouge {
  public:
    // Those of the first reference with the highest F.
    RougeScores score(const RougeText& hypothesis, Span<RougeText> references,
                      RougeVariant variant);

  private:
    template <int kOrder>
    RougeScores score_ngrams(Span<uint64_t> hypothesis, Span<uint64_t> reference);
    RougeScores score_subsequence(const RougeText& hypothesis, const RougeText& reference,
                                  bool by_lines);
    size_t count_by_lines(const RougeText& hypothesis, const RougeText& reference);

    ClippedNgrams ngrams_;
    CommonSubsequence subsequence_;
    SymbolIds ids_;
    std::vector<uint32_t> hypothesis_, reference_, unused_;
    std::vector<uint8_t> in_union_;
};

}  // namespace fastsim
