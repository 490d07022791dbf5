#include "lexical/wordnet.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "lexical/suffix_rules.hpp"

namespace fastsim {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();
constexpr uint32_t kSentinel = std::numeric_limits<uint32_t>::max();
// Princeton's WordNet needs about 9 steps a sense; the cap bounds the cost of loading any file.
constexpr size_t kStepsPerSense = 64;
constexpr size_t kMaxSenses = size_t{1} << 24;

size_t sum(Span<uint8_t> counts) {
    return std::accumulate(counts.begin(), counts.end(), size_t{0});
}

}  // namespace

// The hypernym graph, needed only while the lists are made.
class WordNet::Taxonomy {
  public:
    Taxonomy(const Arrays& arrays, size_t sense_count)
        : content_(arrays.unchecked<float>("information_content")),
          hypernyms_(arrays.indices<uint32_t>("hypernyms", content_.size())),
          visited_by_(content_.size(), 0),
          steps_left_(kStepsPerSense * sense_count) {
        const auto counts = arrays.get<uint8_t>("hypernym_counts", size());
        check(sum(counts) == hypernyms_.size(),
              "'hypernym_counts' does not fit the synsets and their hypernyms");
        check(std::all_of(content_.begin(), content_.end(), [](float c) { return c >= 0; }),
              "information content must be 0 or more");
        first_hypernym_.assign(1, 0);
        for (const auto count : counts) first_hypernym_.push_back(first_hypernym_.back() + count);
    }

    size_t size() const { return content_.size(); }

    // NLTK relates a synset that holds all the counts (content 0), or none (infinite content), to
    // no other through the root.
    float root_distance(uint32_t sense) const {
        return content_[sense] > 0 ? content_[sense] : kFar;
    }

    // Appends the sense and those of its ancestors that say more than the root does.
    void append_ancestors(uint32_t sense, std::vector<Ancestor>& found) {
        ++walk_;
        found.push_back({sense, 0.0f});
        visited_by_[sense] = walk_;
        const float own = content_[sense];
        pending_.assign(1, sense);
        while (!pending_.empty()) {
            const uint32_t synset = pending_.back();
            pending_.pop_back();
            for (auto i = first_hypernym_[synset]; i < first_hypernym_[synset + 1]; ++i) {
                check(steps_left_-- > 0, "the hierarchy is too deep");
                const uint32_t parent = hypernyms_[i];
                if (visited_by_[parent] == walk_) continue;
                visited_by_[parent] = walk_;
                pending_.push_back(parent);
                const float content = content_[parent];
                const float distance = own == content ? 0.0f : own - content;
                if (content > 0 && distance >= 0 && distance < kFar) {
                    found.push_back({parent, distance});
                }
            }
        }
    }

  private:
    Span<float> content_;
    Span<uint32_t> hypernyms_;
    std::vector<size_t> first_hypernym_;
    std::vector<uint32_t> visited_by_;
    std::vector<uint32_t> pending_;
    uint32_t walk_ = 0;
    size_t steps_left_;
};

WordNet::WordNet(const Arrays& arrays)
    : words_(arrays.get<uint8_t>("words")),
      bases_(arrays.indices<uint32_t>("bases", words_.size())) {
    const size_t synset_count = arrays.unchecked<float>("information_content").size();
    const auto senses = arrays.indices<uint32_t>("senses", synset_count);
    const auto sense_counts = arrays.get<uint8_t>("sense_counts", words_.size() * kParts);
    const auto base_counts = arrays.get<uint8_t>("base_counts", words_.size() * kParts);
    check(senses.size() <= kMaxSenses, "too many senses");
    check(sum(sense_counts) == senses.size(), "'sense_counts' does not add up to the senses");
    check(sum(base_counts) == bases_.size(), "'base_counts' does not add up to the base forms");
    Taxonomy taxonomy(arrays, senses.size());

    entries_.resize(words_.size());
    ancestors_.reserve(senses.size() * 9);
    std::vector<Ancestor> found;
    const uint32_t* sense = senses.begin();
    uint32_t base = 0;
    for (size_t row = 0; row < entries_.size(); ++row) {
        Entry& entry = entries_[row];
        const auto mark = [&](uint32_t key) {
            const uint32_t bit = key * 0x9E3779B1u >> 24;
            entry.near[bit / 64] |= uint64_t{1} << bit % 64;
        };
        entry.ancestors_begin[0] = static_cast<uint32_t>(ancestors_.size());
        entry.bases_begin[0] = base;
        for (size_t part = 0; part < kParts; ++part) {
            check(base_counts[row * kParts + part] <= kMaxBases, "too many base forms");
            base += base_counts[row * kParts + part];
            entry.bases_begin[part + 1] = base;

            float to_root = kFar;
            found.clear();
            for (int left = sense_counts[row * kParts + part]; left > 0; --left, ++sense) {
                taxonomy.append_ancestors(*sense, found);
                to_root = std::min(to_root, taxonomy.root_distance(*sense));
            }
            entry.root_distance[part] = to_root;
            if (to_root <= kNearRadius) mark(kSentinel);

            std::sort(found.begin(), found.end(), [](Ancestor x, Ancestor y) {
                return x.synset != y.synset ? x.synset < y.synset : x.distance < y.distance;
            });
            for (size_t i = 0; i < found.size(); ++i) {
                if (i > 0 && found[i].synset == found[i - 1].synset) continue;
                ancestors_.push_back(found[i]);
                if (found[i].distance <= kNearRadius) mark(found[i].synset);
            }
            if (!found.empty()) ancestors_.push_back({kSentinel, kFar});
            entry.ancestors_begin[part + 1] = static_cast<uint32_t>(ancestors_.size());
        }
    }
}

void WordNet::add_lemma(int32_t row, size_t part, Senses& senses) const {
    if (row == Vocabulary::kUnknown) return;
    const Entry& entry = entries_[row];
    if (entry.ancestors_begin[part] == entry.ancestors_begin[part + 1]) return;
    senses.lists[part][senses.list_count[part]++] = &ancestors_[entry.ancestors_begin[part]];
    prefetch_line(&ancestors_[entry.ancestors_begin[part]]);
    prefetch_line(&ancestors_[entry.ancestors_begin[part + 1] - 1]);
    senses.root_distance[part] = std::min(senses.root_distance[part], entry.root_distance[part]);
    for (size_t i = 0; i < entry.near.size(); ++i) senses.near[i] |= entry.near[i];
}

void WordNet::look_up(std::string_view word, uint64_t hash, Senses& senses,
                      std::string& buffer) const {
    const auto row = words_.find(hash);
    senses.hash = hash;
    senses.near = {};
    const auto look_up_part = [&](size_t part, const auto& rules) {
        senses.root_distance[part] = kFar;
        senses.list_count[part] = 0;
        add_lemma(row, part, senses);
        if (row != Vocabulary::kUnknown) {
            const uint32_t* begin = entries_[row].bases_begin + part;
            for (auto i = begin[0]; i < begin[1]; ++i) add_lemma(bases_[i], part, senses);
            if (begin[0] != begin[1]) return;
        }
        // At most four rules match one word, so the lists fit.
        for (const SuffixRule& rule : rules) {
            if (!rule.matches(word)) continue;
            add_lemma(words_.find(hash_word(rule.apply(word, buffer))), part, senses);
        }
    };
    look_up_part(0, kNounRules);
    look_up_part(1, kVerbRules);
}

float WordNet::least_distance(const Ancestor* a, const Ancestor* b) {
    float least = kFar;
    // Free of branches but the last: which list advances is a coin toss.
    for (;;) {
        const uint32_t x = a->synset, y = b->synset;
        if (x == kSentinel || y == kSentinel) return least;
        const float penalty[] = {kFar, 0.0f};
        least = std::min(least, a->distance + b->distance + penalty[x == y]);
        a += x <= y;
        b += y <= x;
    }
}

float WordNet::similarity(const Senses& a, const Senses& b) {
    float least = kFar;
    for (size_t part = 0; part < kParts; ++part) {
        least = std::min(least, a.root_distance[part] + b.root_distance[part]);
        for (size_t i = 0; i < a.list_count[part]; ++i) {
            for (size_t j = 0; j < b.list_count[part]; ++j) {
                least = std::min(least, least_distance(a.lists[part][i], b.lists[part][j]));
            }
        }
    }
    return 1.0f / std::max(least, 1.0f);
}

}  // namespace fastsim
