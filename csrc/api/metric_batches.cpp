#include "api/metric_batches.hpp"

#include <limits>

#include "metrics/beer.hpp"
#include "metrics/bleu.hpp"
#include "metrics/meteor/meteor.hpp"
#include "metrics/meteor/normalizer.hpp"
#include "metrics/nist.hpp"
#include "metrics/ter.hpp"
#include "metrics/word_splitter.hpp"
#include "text/refusal.hpp"
#include "text/utf8.hpp"

namespace fastsim {
namespace {

constexpr TextLimits kLimits;

bool is_ascii(std::string_view text) {
    uint64_t bits = 0;
    if (text.size() < 8) {
        for (char byte : text) bits |= static_cast<uint8_t>(byte);
    } else {
        bits = detail::load64(text.data() + text.size() - 8);
        for (size_t at = 0; at + 8 < text.size(); at += 8) bits |= detail::load64(text.data() + at);
    }
    return !(bits & 0x8080808080808080u);
}

TextStatus check_raw(std::string_view text) {
    if (text.size() <= kLimits.characters && is_ascii(text)) return TextStatus::ok;
    for (size_t at = 0, characters = 0; at < text.size();) {
        const char32_t code = utf8::next(text, at);
        if (code == utf8::kInvalid) return TextStatus::invalid_utf8;
        if (utf8::is_surrogate(code)) return TextStatus::lone_surrogate;
        if (++characters > kLimits.characters) return TextStatus::too_many_characters;
    }
    return TextStatus::ok;
}

// For each pair, calls read(text, Analysis&, Work&) on both texts, then, if that gave
// TextStatus::ok for both, compare(hypothesis, reference, Work&).
template <class Analysis, class Work, class Read, class Compare>
void score_pairs(const MetricBatch& batch, Read read, Compare compare) {
    struct Scratch {
        Analysis hypothesis, reference;
        Work work;
    };
    const auto bytes = [&](size_t i) {
        return batch.hypotheses[i].size() + batch.references[i].size();
    };
    parallel_for<Scratch>(batch.hypotheses.size(), batch.options, bytes, [&](Scratch& s, size_t i) {
        const auto load = [&](std::string_view text, Analysis& analysis, Side side) {
            if (!text.data()) return false;
            TextStatus status = check_raw(text);
            if (status == TextStatus::ok) status = read(text, analysis, s.work);
            return accept(status, i, side, batch.options.lenient);
        };
        const bool has_hypothesis = load(batch.hypotheses[i], s.hypothesis, Side::left);
        const bool has_reference = load(batch.references[i], s.reference, Side::right);
        batch.scores[i] = has_hypothesis && has_reference
                              ? compare(s.hypothesis, s.reference, s.work)
                              : std::numeric_limits<double>::quiet_NaN();
    });
}

constexpr auto read_13a = [](std::string_view text, WordSplitter& splitter, ClippedNgrams&) {
    splitter.split_13a(text);
    return TextStatus::ok;
};

}  // namespace

void bleu_batch(const MetricBatch& batch) {
    score_pairs<WordSplitter, ClippedNgrams>(batch, read_13a, [](auto& h, auto& r, auto& ngrams) {
        return bleu_lin2004(h.words(), r.words(), ngrams);
    });
}

void nist_batch(const MetricBatch& batch, int order, bool cumulative) {
    score_pairs<WordSplitter, ClippedNgrams>(batch, read_13a, [=](auto& h, auto& r, auto& ngrams) {
        const NistScores scores = nist_doddington2002(h.words().data(), h.words().size(),
                                                      r.words().data(), r.words().size(), ngrams);
        return (cumulative ? scores.cumulative : scores.single).at(order - 1);
    });
}

void ter_batch(const MetricBatch& batch) {
    const auto read = [](std::string_view text, WordSplitter& splitter, Ter&) {
        const bool fits = splitter.split_tercom(text).size() <= kLimits.tokens;
        return fits ? TextStatus::ok : TextStatus::too_many_tokens;
    };
    score_pairs<WordSplitter, Ter>(
        batch, read, [](auto& h, auto& r, Ter& ter) { return ter.rate(h.words(), r.words()); });
}

void meteor_batch(const MetricBatch& batch, Plan& plan, unsigned modules, bool normalize) {
    using namespace meteor;
    struct Work {
        Normalizer normalizer;
        Analyser analyser;
        Matcher matcher;
        Aligner aligner;
    };
    const Lexicon& lexicon = plan.resource<Lexicon>();
    const auto read = [&](std::string_view text, Sentence& sentence, Work& work) {
        work.analyser.analyse(
            normalize ? work.normalizer.normalize(text) : work.normalizer.split(text), lexicon,
            sentence);
        return TextStatus::ok;
    };
    score_pairs<Sentence, Work>(batch, read, [&](const Sentence& h, const Sentence& r, Work& work) {
        const MatchesByModule& matches = work.matcher.find(h, r, lexicon, modules);
        return score_denkowski2014(h, r, matches, modules, work.aligner);
    });
}

void beer_batch(const MetricBatch& batch, Plan& plan) {
    const Beer& beer = plan.resource<Beer>();
    const auto read = [](std::string_view raw, Text& text, Beer::Scratch&) {
        const TextStatus status = text.assign(raw);
        return status == TextStatus::blank ? TextStatus::ok : status;
    };
    score_pairs<Text, Beer::Scratch>(batch, read, [&](const Text& h, const Text& r, auto& scratch) {
        return h.tokens().empty() || r.tokens().empty() ? 0.0 : beer.score(h, r, scratch);
    });
}

}  // namespace fastsim
