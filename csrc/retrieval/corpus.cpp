#include "retrieval/corpus.hpp"

#include <numeric>
#include <tuple>

#include "text/refusal.hpp"

namespace fastsim::retrieval {
namespace {

constexpr float kFullShare = 0.7f;  // of the mean length of the passages' summed vectors
constexpr float kFewPassages = 50;
constexpr size_t kBytesAtOnce = 4 << 20;  // their terms take far more

float rarity_of(size_t holders, size_t passages) {
    return static_cast<float>(
        std::log((static_cast<double>(passages) + 1) / (static_cast<double>(holders) + 0.5)));
}

// A word that names a topic comes again in a passage more often than chance has it (Church and
// Gale 1995). One that merely happens to be rare doesn't.
float burstiness_of(double uses, size_t holders, size_t passages) {
    const double rate = uses / static_cast<double>(passages), by_chance = rate / -std::expm1(-rate);
    const double in_a_holder = (uses + 2) / (static_cast<double>(holders) + 2);
    return static_cast<float>(std::pow(std::clamp(in_a_holder / by_chance, 0.7, 3.0), 0.35));
}

// Of the forms of a word, the one that stands for it: the commonest, which has the first record.
bool is_commoner(const Term& a, const Term& b) {
    return a.vector && (!b.vector || a.vector < b.vector);
}

}  // namespace

void count_terms(std::vector<Term>& terms, std::vector<Counted>& out) {
    std::sort(terms.begin(), terms.end(), [](const Term& a, const Term& b) {
        return std::tie(a.key, a.spelling) < std::tie(b.key, b.spelling);
    });
    out.clear();
    for (const Term& term : terms) {
        if (out.empty() || out.back().term.key != term.key) out.push_back({term, 0});
        if (is_commoner(term, out.back().term)) out.back().term = term;
        ++out.back().count;
    }
}

Corpus::Corpus(const terms::Reader& reader, Texts texts, const RunOptions& options)
    : reader_(reader) {
    ids_.reset(0);
    for (size_t first = 0, last = 0; first < texts.size(); first = last) {
        for (size_t bytes = 0; last < texts.size() && bytes < kBytesAtOnce; ++last)
            bytes += texts[last].size() + 1;
        read(texts, first, last, options);
    }
    weigh(options);
}

void Corpus::read(Texts texts, size_t first, size_t last, const RunOptions& options) {
    struct Scratch {
        Text line;
        std::vector<Term> terms;
    };
    struct Read {
        Bytes bytes;
        std::vector<Counted> terms;
    };
    std::vector<std::vector<Read>> by_text(last - first);
    const auto size = [&](size_t i) { return texts[first + i].size(); };
    parallel_for<Scratch>(by_text.size(), options, size, [&](Scratch& own, size_t i) {
        const std::string_view text = texts[first + i];
        for (const Bytes bytes : passages_of(text)) {
            const TextStatus status = reader_.read(bytes.of(text), own.line, own.terms);
            if (accept(status, first + i, Side::right, options.lenient)) {
                count_terms(own.terms, by_text[i].emplace_back(Read{bytes, {}}).terms);
            } else if (status != TextStatus::blank) {
                return by_text[i].clear();
            }
        }
    });
    for (size_t i = 0; i < by_text.size(); ++i) {
        has_long_texts_ |= by_text[i].size() > 1;
        for (const Read& passage : by_text[i]) {
            passages_.push_back({static_cast<uint32_t>(first + i), passage.bytes});
            for (const auto& [term, count] : passage.terms)
                contents_.push_back({add_word(term), static_cast<float>(count)});
            content_starts_.push_back(contents_.size());
        }
    }
}

uint32_t Corpus::add_word(const Term& term) {
    if (words_.size() == room_for_words_) {
        ids_.reset(room_for_words_ = 2 * room_for_words_ + 1024);
        for (const Term& word : words_) ids_.add(word.key);
    }
    const uint32_t id = ids_.add(term.key);
    if (id == words_.size()) words_.push_back(term);
    if (is_commoner(term, words_[id])) words_[id] = term;
    return id;
}

void Corpus::weigh(const RunOptions& options) {
    posting_starts_.assign(words_.size() + 1, 0);
    double total_length = 0;
    std::vector<double> uses(words_.size());
    for (const auto [id, count] : contents_) ++posting_starts_[id], uses[id] += count;
    for (size_t id = 0; id < words_.size(); ++id) {
        rarities_.push_back(rarity_of(posting_starts_[id], size()));
        burstiness_.push_back(burstiness_of(uses[id], posting_starts_[id], size()));
        total_length += uses[id];
    }
    top_rarity_ = rarity_of(0, size());
    doubt_ = kFewPassages / (kFewPassages + static_cast<float>(size()));
    const auto passage_count = static_cast<double>(std::max<size_t>(size(), 1));
    const auto usual_length = static_cast<float>(total_length / passage_count);

    values_.resize(size() * reader_.dimensions());
    scales_.resize(size());
    fullness_.resize(size());
    struct NoScratch {};
    const auto cost = [&](size_t passage) { return words_of(passage).size(); };
    parallel_for<NoScratch>(size(), options, cost, [&](NoScratch&, size_t passage) {
        terms::VectorSum sum(reader_.dimensions());
        for (const auto [id, count] : words_of(passage)) {
            if (words_[id].vector) sum.add(words_[id].vector, vector_weight(words_[id], id, count));
        }
        scales_[passage] = sum.round(&values_[passage * reader_.dimensions()]);
        fullness_[passage] = sum.length();
    });
    const double sum_of_lengths = std::accumulate(fullness_.begin(), fullness_.end(), 0.0);
    const auto full = static_cast<float>(kFullShare * sum_of_lengths / passage_count);
    for (float& length : fullness_)
        length = length < full ? three_quarters_power(length / full) : 1;

    std::partial_sum(posting_starts_.begin(), posting_starts_.end(), posting_starts_.begin());
    postings_.resize(contents_.size());
    for (size_t passage = size(); passage-- > 0;) {
        Weighted *first = &contents_[content_starts_[passage]],
                 *last = first + words_of(passage).size();
        float length = 0, squares = 0;
        for (const Weighted* word = first; word < last; ++word) length += word->weight;
        const float half = kSaturation * (1 - kLengthShare + kLengthShare * length / usual_length);
        for (Weighted* word = first; word < last; ++word) {
            const float saturated = word->weight / (word->weight + half);
            postings_[--posting_starts_[word->id]] = {static_cast<uint32_t>(passage), saturated};
            word->weight = saturated * worth(words_[word->id], word->id);
            squares += word->weight * word->weight;
        }
        const float scale = squares > 0 ? 1 / std::sqrt(squares) : 0;
        for (Weighted* word = first; word < last; ++word) word->weight *= scale;
    }
}

}  // namespace fastsim::retrieval
