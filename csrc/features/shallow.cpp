// Asiya's 53 shallow-parsing columns. SP-Oc(t) is the overlap of the words in chunks of type t, and
// `*` pools the types. The rest are NIST over lemmas, tags, chunk types and chunk IOB labels, with
// the first text as the hypothesis.
#include "lexical/lemmatizer.hpp"
#include "metrics/nist.hpp"
#include "syntax/layers.hpp"
#include "syntax/typed_overlap.hpp"

namespace fastsim {
namespace {

using syntax::kChunkTypes;

// The two sequences that the tag and chunk layers don't already hold.
class SequenceLayer {
  public:
    struct Data {
        std::vector<uint64_t> lemmas;
        std::vector<uint8_t> chunk_types;  // one a chunk, and an O for each token outside them
    };
    using Scratch = std::string;

    explicit SequenceLayer(Plan& plan)
        : tags_(plan.layer<TagLayer>()),
          chunks_(plan.layer<ChunkLayer>()),
          lemmatizer_(plan.resource<Lemmatizer>()) {
        for (uint8_t tag = 0; tag < kPennTagCount; ++tag) {
            inflections_[tag] = inflection_of(penn_name(tag));
        }
    }

    void prefetch(const Text& text) const {
        for (const Token& token : text.tokens()) lemmatizer_.prefetch(token.hash);
    }
    void analyse(const Document& document, Scratch& buffer, Data& data) const {
        const Span<Token> tokens = document.tokens();
        const std::vector<uint8_t>& tags = document[tags_].tags;
        data.lemmas.resize(tokens.size());
        for (size_t i = 0; i < tokens.size(); ++i) {
            data.lemmas[i] = lemmatizer_.lemma_hash(document.lower(tokens[i]), tokens[i].hash,
                                                    inflections_[tags[i]], buffer);
        }
        data.chunk_types.clear();
        for (const uint8_t label : document[chunks_]) {
            if (label == 0 || syntax::begins(label)) {
                data.chunk_types.push_back(syntax::type_of(label));
            }
        }
    }

  private:
    Layer<TagLayer> tags_;
    Layer<ChunkLayer> chunks_;
    const Lemmatizer& lemmatizer_;
    std::array<Inflection, kPennTagCount> inflections_;
};

class ShallowFeatures {
  public:
    struct Scratch {
        syntax::TypedOverlap<kChunkTypes.size()> overlap;
        ClippedNgrams ngrams;
    };

    explicit ShallowFeatures(Plan& plan)
        : tags_(plan.layer<TagLayer>()),
          chunks_(plan.layer<ChunkLayer>()),
          sequences_(plan.layer<SequenceLayer>()) {}

    std::vector<std::string> columns() const {
        std::vector<std::string> names{"SP-Oc(*)"};
        for (const auto type : kChunkTypes) names.push_back("SP-Oc(" + std::string(type) + ")");
        for (const std::string nist : {"SP-lNIST", "SP-pNIST", "SP-cNIST", "SP-iobNIST"}) {
            names.push_back(nist);
            for (int n = 1; n <= kNistOrders; ++n) names.push_back(nist + "-" + std::to_string(n));
            for (int n = 2; n <= kNistOrders; ++n) names.push_back(nist + "i-" + std::to_string(n));
        }
        return names;
    }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        scratch.overlap.compare_words(a.tokens(), a[chunks_], b.tokens(), b[chunks_]);
        *row++ = scratch.overlap.of_types_from(0);
        for (size_t type = 0; type < kChunkTypes.size(); ++type) {
            *row++ = scratch.overlap.of_type(type);
        }
        row = write_nist(a[sequences_].lemmas, b[sequences_].lemmas, scratch, row);
        row = write_nist(a[tags_].tags, b[tags_].tags, scratch, row);
        row = write_nist(a[sequences_].chunk_types, b[sequences_].chunk_types, scratch, row);
        write_nist(a[chunks_], b[chunks_], scratch, row);
    }

  private:
    template <class Symbol>
    static float* write_nist(const std::vector<Symbol>& a, const std::vector<Symbol>& b,
                             Scratch& scratch, float* row) {
        const NistScores scores =
            nist_doddington2002(a.data(), a.size(), b.data(), b.size(), scratch.ngrams);
        *row++ = static_cast<float>(scores.cumulative.back());
        row = std::copy(scores.cumulative.begin(), scores.cumulative.end(), row);
        return std::copy(scores.single.begin() + 1, scores.single.end(), row);
    }

    Layer<TagLayer> tags_;
    Layer<ChunkLayer> chunks_;
    Layer<SequenceLayer> sequences_;
};

FASTSIM_FEATURE_GROUP(ShallowFeatures, "shallow");

}  // namespace
}  // namespace fastsim
