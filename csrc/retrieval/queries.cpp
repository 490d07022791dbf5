#include "retrieval/queries.hpp"

#include <unordered_map>

#include "text/refusal.hpp"

namespace fastsim::retrieval {
namespace {

// A soft match: one of the nearest few words, from this cosine up, for at most this share.
constexpr size_t kNearest = 4;
constexpr float kLeastCosine = 0.5f, kSoftShare = 0.8f;
constexpr size_t kWordsInScan = 256, kTermsAtOnce = 128;

// Appends the term's vector in the form of simd::VectorRows.
void append(const Term& term, const terms::Reader& reader, simd::Aligned<int8_t>& values,
            std::vector<float>& scales) {
    values.insert(values.end(), term.vector, term.vector + reader.dimensions());
    scales.push_back(reader.vector_scale());
}

}  // namespace

QueryReader::QueryReader(const Corpus& corpus) : corpus_(corpus) {
    for (uint32_t id = 0; id < corpus.word_count(); ++id) {
        if (!may_match_softly(corpus.word(id))) continue;
        ids_.push_back(id);
        append(corpus.word(id), corpus.reader(), values_, scales_);
    }
    const simd::VectorRows rows{values_.data(), scales_.data(), ids_.size(),
                                corpus.reader().dimensions()};
    for (size_t first = 0; first < ids_.size(); first += kWordsInScan) {
        const size_t last = std::min(first + kWordsInScan, ids_.size());
        scans_.emplace_back().set_queries(rows.slice(first, last), kLeastCosine);
    }
}

std::vector<std::vector<Weighted>> QueryReader::nearest_words(const std::vector<Term>& terms,
                                                              const RunOptions& options) const {
    simd::Aligned<int8_t> values;
    std::vector<float> scales;
    for (const Term& term : terms) append(term, corpus_.reader(), values, scales);
    const simd::VectorRows rows{values.data(), scales.data(), terms.size(),
                                corpus_.reader().dimensions()};
    std::vector<size_t> bounds{0};
    while (bounds.back() < terms.size())
        bounds.push_back(std::min(bounds.back() + kTermsAtOnce, terms.size()));
    std::vector<std::vector<Weighted>> nearest(terms.size());
    run_chunks(bounds, options, [&](Worker&, size_t begin, size_t end) {
        for (size_t block = 0; block < scans_.size(); ++block) {
            scans_[block].scan(rows.slice(begin, end), [&](size_t word, size_t row, float cosine) {
                const uint32_t id = ids_[block * kWordsInScan + word];
                if (corpus_.word(id).key != terms[begin + row].key)
                    nearest[begin + row].push_back({id, cosine});
            });
        }
        for (size_t at = begin; at < end; ++at) {
            std::sort(nearest[at].begin(), nearest[at].end(), is_heavier);
            nearest[at].resize(std::min(nearest[at].size(), kNearest));
        }
    });
    return nearest;
}

std::vector<Query> QueryReader::read(Texts texts, size_t first_position,
                                     const RunOptions& options) const {
    struct Scratch {
        Text line;
        std::vector<Term> terms;
    };
    const terms::Reader& reader = corpus_.reader();
    std::vector<std::vector<Counted>> counted(texts.size());
    const auto bytes = [&](size_t i) { return texts[i].size(); };
    parallel_for<Scratch>(texts.size(), options, bytes, [&](Scratch& own, size_t i) {
        const TextStatus status = reader.read(texts[i], own.line, own.terms);
        accept(status, first_position + i, Side::left, options.lenient, terms::Reader::kLimits);
        count_terms(own.terms, counted[i]);
    });

    std::vector<Term> soft;
    std::unordered_map<const int8_t*, size_t> places;  // in `soft`
    for (const auto& terms : counted) {
        for (const Counted& own : terms) {
            if (may_match_softly(own.term) && places.emplace(own.term.vector, soft.size()).second)
                soft.push_back(own.term);
        }
    }
    const auto nearest = nearest_words(soft, options);

    std::vector<Query> queries(texts.size());
    parallel_for<Scratch>(texts.size(), options, bytes, [&](Scratch&, size_t i) {
        Query& query = queries[i];
        const auto says_little = [](const Counted& own) { return own.term.weight <= kStopWeight; };
        const bool says_nothing = std::all_of(counted[i].begin(), counted[i].end(), says_little);
        terms::VectorSum sum(reader.dimensions());
        for (const Counted& own : counted[i]) {
            const uint32_t id = corpus_.word_id(own.term.key);
            const auto count = static_cast<float>(own.count);
            if (own.term.vector)
                sum.add(own.term.vector, corpus_.vector_weight(own.term, id, count));
            if (says_little(own) && !says_nothing) continue;
            const float worth = count * corpus_.worth(own.term, id);
            query.worth += worth;
            query.leading.push_back({own.term, id, worth});
            if (id != SymbolIds::kAbsent) query.words.push_back({id, worth});
            if (!may_match_softly(own.term)) continue;
            for (const auto [other, cosine] : nearest[places.at(own.term.vector)]) {
                // A common word is a poor sign of a rare one.
                const float rarity = std::min(1.0f, corpus_.rarity(other) / corpus_.rarity(id));
                const float likeness = (cosine - kLeastCosine) / (1 - kLeastCosine);
                query.words.push_back({other, worth * kSoftShare * likeness * rarity});
            }
        }
        std::stable_sort(query.leading.begin(), query.leading.end(),
                         [](const auto& a, const auto& b) { return a.worth > b.worth; });
        if (query.leading.size() > kMostLeading) {
            query.leading_share = kMostLeading / static_cast<float>(query.leading.size());
            query.leading.resize(kMostLeading);
            query.leading.shrink_to_fit();
        }
        query.values.resize(reader.dimensions());
        query.scale = sum.round(query.values.data());
    });
    return queries;
}

}  // namespace fastsim::retrieval
