// The scores of `default` and `fast`. Each is the same with the texts swapped.
#pragma once

#include "base/ascii.hpp"
#include "documents/paragraphs.hpp"
#include "matcher/comparison.hpp"

namespace fastsim {

class MatcherScorer {
  public:
    struct Scratch {
        matcher::Comparison comparison;
        documents::Paragraphs::Scratch of_paragraphs;
    };

    explicit MatcherScorer(Plan& plan)
        : reading(plan.layer<matcher::ReadingLayer>()), paragraphs_(reading->network.lexicon) {
        plan.accept_parts();
    }

    // Given the score of the scratch's comparison.
    float score(const Document& a, const Document& b, Scratch& scratch, float compared) const {
        if (are_one_wording(a, b)) return matcher::kOneWordingScore;
        return paragraphs_.score(scratch.comparison, std::min(compared, matcher::kTopHeldScore),
                                 scratch.of_paragraphs);
    }

    const Layer<matcher::ReadingLayer> reading;

  private:
    // Whether they differ at most in spaces, capitals, and a last "." or "!". Equal units are not
    // enough, since they leave out marks: "a - b" and "a * b". A document's passage has no tokens.
    bool are_one_wording(const Document& a, const Document& b) const {
        const matcher::Units &x = a[reading].units, &y = b[reading].units;
        if (x.size() != y.size() || a.tokens().empty() || b.tokens().empty()) return false;
        for (size_t i = 0; i < x.size(); ++i) {
            if (x[i].identity != y[i].identity) return false;
        }
        const auto are_alike = [&](const Token& p, const Token& q) {
            return a.normal(p) == b.normal(q) ||
                   (p.hash == q.hash && is_plainly_cased(a, p) && is_plainly_cased(b, q));
        };
        return std::equal(a.tokens().begin(), end_before_stop(a), b.tokens().begin(),
                          end_before_stop(b), are_alike);
    }

    static const Token* end_before_stop(const Text& text) {
        const std::string_view last = text.normal(text.tokens().back());
        return text.tokens().end() - (last == "." || last == "!");
    }

    // As "box", "Box" and "BOX" are, but no password or identifier.
    static bool is_plainly_cased(const Text& text, const Token& token) {
        const std::string_view rest = text.normal(token).substr(1);
        return std::none_of(rest.begin(), rest.end(), is_upper) ||
               std::none_of(rest.begin(), rest.end(), is_lower);
    }

    documents::Paragraphs paragraphs_;
};

}  // namespace fastsim
