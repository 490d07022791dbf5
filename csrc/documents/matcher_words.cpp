// The weights here were chosen on the model-labelled texts of recipes/documents/.
#include "documents/matcher_words.hpp"

#include <cstring>

#include "documents/topic.hpp"
#include "documents/whitening.hpp"

namespace fastsim::documents {
namespace {

using matcher::kDimensions;

// The lexicon lists its words from the commonest on, after its special records and the marks.
constexpr uint64_t kFirstWord = matcher::kFirstNoise + matcher::kNoiseCount + 32;
constexpr uint64_t kRareRank = 1000;
constexpr float kValueWeight = 0.3f;  // a number or a date says little of a subject

// About log2 of the word's rank, with the same bits on every machine. An unknown word is rare.
float rarity(uint64_t identity) {
    const uint64_t rank = std::clamp(identity, kFirstWord + 2, kFirstWord + kRareRank) - kFirstWord;
    const auto value = static_cast<float>(static_cast<int32_t>(rank));
    int32_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    return static_cast<float>(bits - (127 << 23)) * (1.0f / (1 << 23));
}

// This line gives about what sentences get that are as close. It flattens at both ends, so that
// there are no ties, and stays under 4: one subject doesn't make two texts say the same.
float topic_score(float cosine, float matched) {
    constexpr float kMatchedShare = 0.6f;
    constexpr float kCloseness[] = {0, 0.21f, 0.64f, 1}, kScores[] = {0, 0.3f, 3.2f, 3.7f};
    const float closeness = std::clamp(cosine + kMatchedShare * (matched - cosine), 0.0f, 1.0f);
    const size_t k = (closeness > kCloseness[1]) + (closeness > kCloseness[2]);
    return kScores[k] + (closeness - kCloseness[k]) * (kScores[k + 1] - kScores[k]) /
                            (kCloseness[k + 1] - kCloseness[k]);
}

// In integers, as the matcher sums a text.
float sum_records(const Words& words, Stretch stretch, int8_t* values) {
    const auto* records = reinterpret_cast<const matcher::Record* const*>(words.vectors);
    matcher::sum_vectors({records + stretch.first, stretch.size()}, values);
    return simd::finish_vector(values, simd::short_dot(values, values, kDimensions));
}

// The topic of all English, in which a word occurs by Zipf's law. Returns the vector's scale.
float sum_common_words(const matcher::Lexicon& lexicon, int8_t* values) {
    constexpr size_t kMostWords = 4000;
    std::vector<const int8_t*> vectors;
    std::vector<float> weights;
    for (size_t id = kFirstWord;
         id < std::min(kFirstWord + kMostWords, uint64_t{lexicon.words.size()}); ++id) {
        vectors.push_back(lexicon[id].vector);
        weights.push_back(lexicon[id].weight * rarity(id) /
                          static_cast<float>(id - kFirstWord + 8));
    }
    return weighted_sum(vectors.data(), weights.data(), sizeof(float), weights.size(), kDimensions,
                        values);
}

std::vector<const int8_t*> sample_words(const matcher::Lexicon& lexicon) {
    constexpr size_t kMostWords = 20'000, kStep = 8;
    std::vector<const int8_t*> vectors;
    for (size_t id = kFirstWord; id < std::min<size_t>(kMostWords, lexicon.words.size());
         id += kStep)
        vectors.push_back(lexicon[id].vector);
    return vectors;
}

}  // namespace

// What all texts have in common. It takes a few milliseconds to work out.
struct MatcherWords::Background {
    explicit Background(const matcher::Lexicon& lexicon)
        : common{values, sum_common_words(lexicon, values)},
          whitening(common, sample_words(lexicon), kDimensions) {}

    alignas(64) int8_t values[kDimensions];
    simd::TextVector common;
    Whitening whitening;
};

const MatcherWords::Background& MatcherWords::background() const {
    const Background* known = background_.load();
    if (known) return *known;
    auto made = std::make_unique<const Background>(lexicon_);
    return background_.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
}

MatcherWords::~MatcherWords() { delete background_.load(); }

MatcherWords::MatcherWords(const matcher::Lexicon& lexicon) : lexicon_(lexicon) {
    style_.dimensions = kDimensions;
    style_.vector_length = matcher::kVectorLength;
    style_.has_marks = false;
    style_.keywords = Topic::kKeywordBlock;
    style_.opening_bonus = 3, style_.opening = 20;
    style_.least_aligned = 0.7f;
    style_.topic_score = topic_score;
    style_.trusts_equal_ends = true;
    style_.sum = sum_records;
}

void MatcherWords::list(const matcher::Reading& reading, Words& words) const {
    const float per_mass = 1 / reading.sum.mass;
    words.list.resize(reading.size());
    for (size_t i = 0; i < reading.size(); ++i) {
        const matcher::Unit& unit = reading.units[i];
        const float weight = unit.record->weight;
        const float kind = unit.value == matcher::Unit::kNoValue ? 1 : kValueWeight;
        words.list[i] = {unit.identity,     unit.begin,
                         unit.end,          std::sqrt(weight) * kind * rarity(unit.identity),
                         weight * per_mass, 0};
    }
    // A record starts with its vector.
    words.vectors = reinterpret_cast<const int8_t* const*>(reading.records.data());
    words.style = &style_;
    words.whitening = &background().whitening;
}

float MatcherWords::centred_cosine(const matcher::Reading& a, const matcher::Reading& b) const {
    const auto along_common = [&](const matcher::Reading& text) {
        return simd::cosine({text.vector, 1 / matcher::kVectorLength}, background().common,
                            kDimensions);
    };
    const float x = along_common(a), y = along_common(b);
    const float squares = std::max((1 - x * x) * (1 - y * y), 1e-4f);
    return (matcher::text_cosine(a, b) - x * y) / std::sqrt(squares);
}

}  // namespace fastsim::documents
