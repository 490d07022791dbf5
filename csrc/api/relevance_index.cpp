#include "api/relevance_index.hpp"

#include "retrieval/ranker.hpp"

namespace fastsim {
namespace {

constexpr size_t kQueriesAtOnce = 1 << 15;

}  // namespace

struct RelevanceIndex::Parts {
    Parts(const terms::Reader& reader, Texts texts, const RunOptions& options)
        : texts(texts), corpus(reader, texts, options), queries(corpus) {}

    Texts texts;
    retrieval::Corpus corpus;
    retrieval::QueryReader queries;
};

RelevanceIndex::RelevanceIndex(const terms::Reader& reader, Texts texts, const RunOptions& options)
    : parts_(std::make_unique<Parts>(reader, texts, options)) {}

RelevanceIndex::~RelevanceIndex() = default;

void RelevanceIndex::find(Texts queries, size_t k, bool excerpts, const RunOptions& options,
                          RelevantText* out) const {
    using retrieval::Ranker;
    const retrieval::Corpus& corpus = parts_->corpus;
    std::fill_n(out, queries.size() * k, RelevantText{-1, 0, 0, NAN});
    for (size_t first = 0; first < queries.size(); first += kQueriesAtOnce) {
        const Texts some = queries.slice(first, std::min(first + kQueriesAtOnce, queries.size()));
        const std::vector<retrieval::Query> read = parts_->queries.read(some, first, options);
        const auto cost = [&](size_t i) { return some[i].size() + corpus.size() / 256; };
        parallel_for<Ranker>(some.size(), options, cost, [&](Ranker& ranker, size_t i) {
            RelevantText* next = out + (first + i) * k;
            for (const auto [passage, relevance] : ranker.rank(corpus, read[i], k)) {
                auto [text, bytes] = corpus[passage];
                if (excerpts) bytes = ranker.excerpt(corpus, read[i], passage, parts_->texts[text]);
                *next++ = {text, static_cast<int64_t>(bytes.begin), static_cast<int64_t>(bytes.end),
                           relevance};
            }
        });
    }
}

}  // namespace fastsim
