#include "leaks/measures.hpp"

#include <tuple>

#include "leaks/scales.hpp"

namespace fastsim::leaks {
namespace {

// Only the heaviest words of a long item get a partner by their vectors.
constexpr size_t kMostSoft = 64;
constexpr float kLightestSoft = 0.15f;
// What a number counts: the words of this weight among the next few terms.
constexpr size_t kCountedReach = 3;
constexpr float kLightestCounted = 0.4f;
// The cosines at which two words begin to count for each other, and count in full.
constexpr float kUnrelated = 0.3f, kSynonymous = 0.78f;

void sort_distinct(std::vector<uint64_t>& hashes) {
    std::sort(hashes.begin(), hashes.end());
    hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
}

float shared_part(const std::vector<uint64_t>& own, const std::vector<uint64_t>& other) {
    size_t count = 0;
    auto at = other.begin();
    for (const uint64_t hash : own) {
        while (at != other.end() && *at < hash) ++at;
        count += at != other.end() && *at == hash;
    }
    return share(static_cast<float>(count), static_cast<float>(own.size()));
}

uint64_t frame_of(const Term& term) {
    return term.kind == Kind::name ? 1 : term.kind == Kind::number ? 2 : term.key;
}

}  // namespace

std::vector<std::string> measure_names() {
    std::vector<std::string> names;
    for (const std::string side : {"item_", "stretch_"}) {
        for (const char* name : {"words",
                                 "words_shared",
                                 "word_share",
                                 "soft_word_share",
                                 "words_missing",
                                 "worst_word",
                                 "names_shared",
                                 "names_missing",
                                 "numbers_shared",
                                 "numbers_missing",
                                 "number_share",
                                 "numbers_shared_count",
                                 "numbers_missing_count",
                                 "worst_name",
                                 "soft_share",
                                 "topic_share",
                                 "soft_topic_share",
                                 "length",
                                 "frame_share",
                                 "pair_share",
                                 "counted_share",
                                 "neighbour_share"})
            names.push_back(side + name);
        for (const char* name : Quantities::kMeasures) names.push_back(side + name);
    }
    names.insert(names.end(), std::begin(Demands::kMeasures), std::end(Demands::kMeasures));
    names.insert(names.end(), {"is_whole_lines", "cosine"});
    return names;
}

void Bag::assign(Terms text, bool ends_line, const Items& items, const terms::Reader& reader) {
    length = text.size();
    frames.clear(), pairs.clear();
    for (size_t at = 1; at < text.size(); ++at) {
        frames.push_back(hash_mix(frame_of(text[at - 1]), frame_of(text[at])));
        pairs.push_back(hash_mix(text[at - 1].spelling, text[at].spelling));
    }
    counted.clear();
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at].kind != Kind::number) continue;
        for (const Term& near : text.slice(at + 1, std::min(at + 1 + kCountedReach, text.size()))) {
            if (near.kind == Kind::word && near.weight >= kLightestCounted)
                counted.push_back(hash_mix(text[at].key, near.key));
        }
    }
    neighbours.clear();
    uint64_t recent[2] = {};
    for (const Term& term : text) {
        if (term.before >= Break::sentence) recent[0] = recent[1] = 0;
        if (term.kind != Kind::word || term.weight < kLightestCounted) continue;
        for (const uint64_t key : recent) {
            if (key) neighbours.push_back(key + term.key);
        }
        recent[1] = recent[0], recent[0] = term.key;
    }
    sort_distinct(frames), sort_distinct(pairs), sort_distinct(counted), sort_distinct(neighbours);
    quantities.assign(text);
    demands = items.demands().of(text);
    is_whole_lines = ends_line && !text.empty() && text[0].before == Break::line;

    // A word that also stands without a capital is no name.
    terms.assign(text.begin(), text.end());
    std::sort(terms.begin(), terms.end(), [](const Term& a, const Term& b) {
        return std::tie(a.key, a.kind, a.spelling) < std::tie(b.key, b.kind, b.spelling);
    });
    const auto same = [](const Term& a, const Term& b) { return a.key == b.key; };
    terms.erase(std::unique(terms.begin(), terms.end(), same), terms.end());

    terms::VectorSum sum(reader.dimensions());
    for (const Term& term : terms) {
        if (term.vector && term.kind == Kind::word) sum.add(term.vector, items.weight(term, false));
    }
    values.resize(reader.dimensions());
    scale = sum.round(values.data());
}

void Measurer::measure(const Bag& item, const Bag& stretch, const Items& items,
                       const terms::Reader& reader, std::vector<float>& out) {
    const Bag* bags[] = {&item, &stretch};
    for (const size_t side : {0, 1}) {
        sides_[side].clear();
        const std::vector<Term>& others = bags[!side]->terms;
        auto other = others.begin();
        for (const Term& term : bags[side]->terms) {
            while (other != others.end() && other->key < term.key) ++other;
            const bool is_shared = other != others.end() && other->key == term.key;
            sides_[side].push_back({&term, items.weight(term, side == 0 || is_shared), is_shared});
        }
        std::sort(sides_[side].begin(), sides_[side].end(), [](Weighed a, Weighed b) {
            return a.weight != b.weight ? a.weight > b.weight : a.term < b.term;
        });
    }
    for (const size_t side : {0, 1}) {
        const Bag &own = *bags[side], &other = *bags[!side];
        measure_side(side, reader, out);
        out.insert(
            out.end(),
            {squeezed(static_cast<float>(own.length) / 8), shared_part(own.frames, other.frames),
             shared_part(own.pairs, other.pairs), shared_part(own.counted, other.counted),
             shared_part(own.neighbours, other.neighbours)});
        own.quantities.measure(other.quantities, out);
    }
    Demands::measure(item.demands, stretch.demands, out);
    out.push_back(stretch.is_whole_lines);
    out.push_back(simd::cosine({item.values.data(), item.scale},
                               {stretch.values.data(), stretch.scale}, reader.dimensions()));
}

void Measurer::measure_side(size_t side, const terms::Reader& reader,
                            std::vector<float>& out) const {
    const Span<Weighed> others(sides_[!side].data(), std::min(sides_[!side].size(), kMostSoft));
    const auto likeness = [&](const Term& term) {
        float best = 0;
        for (const Weighed& other : others) {
            if (other.weight < kLightestSoft) break;
            if (!other.term->vector) continue;
            // A word that has its own partner is seldom another's rewording too.
            const float cosine = reader.cosine(term.vector, other.term->vector);
            best = std::max(best, other.is_shared ? 0.7f * cosine : cosine);
        }
        return std::clamp((best - kUnrelated) / (kSynonymous - kUnrelated), 0.0f, 1.0f);
    };
    struct Sums {
        float shared = 0, missing = 0, worst = 0;
        float shared_count = 0, missing_count = 0;  // without the number 1, which is often "a"

        float total() const { return shared + missing; }
    } words, names, numbers;
    float soft = 0, worst = 0, topic = 0, shared_topic = 0, soft_topic = 0;
    size_t compared = 0;
    for (const auto& [term, weight, is_shared] : sides_[side]) {
        Sums& sums = term->kind == Kind::name     ? names
                     : term->kind == Kind::number ? numbers
                                                  : words;
        (is_shared ? sums.shared : sums.missing) += weight;
        (is_shared ? sums.shared_count : sums.missing_count) += term->weight > kLightestCounted;
        if (!is_shared) sums.worst = std::max(sums.worst, weight);
        if (&sums != &words) continue;
        topic += weight * term->topic_weight;
        if (is_shared) {
            shared_topic += weight * term->topic_weight;
            continue;
        }
        const bool may_be_soft = term->vector && weight >= kLightestSoft && compared++ < kMostSoft;
        const float like = may_be_soft ? likeness(*term) : 0;
        soft += weight * like;
        soft_topic += weight * term->topic_weight * like;
        worst = std::max(worst, weight * (1 - like));
    }
    out.insert(
        out.end(),
        {squeezed(words.total()), squeezed(words.shared), share(words.shared, words.total()),
         share(words.shared + soft, words.total()), squeezed(words.missing - soft), worst / 2,
         squeezed(names.shared), squeezed(names.missing), squeezed(numbers.shared),
         squeezed(numbers.missing), share(numbers.shared, numbers.total()),
         squeezed(numbers.shared_count), squeezed(2 * numbers.missing_count), names.worst / 2,
         share(words.shared + soft + names.shared + numbers.shared,
               words.total() + names.total() + numbers.total()),
         share(shared_topic, topic), share(shared_topic + soft_topic, topic)});
}

}  // namespace fastsim::leaks
