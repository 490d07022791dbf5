#include "api/metric_batches.hpp"

#include <algorithm>
#include <limits>

#include "base/ascii.hpp"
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

// For each row, calls read(text, Analysis&, Work&) on its texts, then, with those for which that
// gave TextStatus::ok, compare(hypothesis, Span of references, Work&, double* out).
template <class Analysis, class Work, class Read, class Compare>
void fill_rows(const MetricBatch& batch, size_t width, Read read, Compare compare) {
    struct Scratch {
        Analysis hypothesis;
        std::vector<Analysis> references;
        Work work;
    };
    const auto references_of = [&](size_t i) {
        return batch.offsets ? batch.references.slice(batch.offsets[i], batch.offsets[i + 1])
                             : batch.references.slice(i, i + 1);
    };
    const auto bytes = [&](size_t i) {
        size_t sum = 0;
        for (const std::string_view text : references_of(i))
            sum += batch.hypotheses[i].size() + text.size();
        return sum;
    };
    parallel_for<Scratch>(batch.hypotheses.size(), batch.options, bytes, [&](Scratch& s, size_t i) {
        const auto load = [&](std::string_view text, Analysis& analysis, Side side) {
            if (!text.data()) return false;
            TextStatus status = check_raw(text);
            if (status == TextStatus::ok) status = read(text, analysis, s.work);
            return accept(status, i, side, batch.options.lenient);
        };
        const bool has_hypothesis = load(batch.hypotheses[i], s.hypothesis, Side::left);
        const Texts texts = references_of(i);
        if (s.references.size() < texts.size()) s.references.resize(texts.size());
        size_t count = 0;
        for (const std::string_view text : texts)
            count += load(text, s.references[count], Side::right);
        double* out = batch.out + i * width;
        if (has_hypothesis && count > 0) {
            compare(s.hypothesis, Span<Analysis>(s.references.data(), count), s.work, out);
        } else {
            std::fill_n(out, width, std::numeric_limits<double>::quiet_NaN());
        }
    });
}

// For metrics that take the best reference: score(hypothesis, reference, Work&) is 0 or more.
template <class Analysis, class Work, class Read, class Score>
void fill_best_scores(const MetricBatch& batch, Read read, Score score) {
    fill_rows<Analysis, Work>(
        batch, 1, read, [&](auto& hypothesis, auto references, Work& work, double* out) {
            *out = 0;
            for (const Analysis& reference : references) {
                *out = std::max<double>(*out, score(hypothesis, reference, work));
            }
        });
}

struct NgramWork {
    ClippedNgrams ngrams;
    std::vector<Span<uint64_t>> references;
    std::vector<uint8_t> matched_orders;
    PooledNist nist;
};

// Calls compare(the hypothesis's words, NgramWork& with the references' words, double* out).
template <class Compare>
void fill_rows_by_13a(const MetricBatch& batch, size_t width, Compare compare) {
    const auto read = [](std::string_view text, WordSplitter& splitter, NgramWork&) {
        splitter.split_13a(text);
        return TextStatus::ok;
    };
    fill_rows<WordSplitter, NgramWork>(
        batch, width, read, [&](auto& hypothesis, auto references, NgramWork& work, double* out) {
            work.references.clear();
            for (const WordSplitter& reference : references)
                work.references.push_back(reference.words());
            compare(hypothesis.words(), work, out);
        });
}

BleuCounts count_bleu(Span<uint64_t> words, NgramWork& work) {
    return count_bleu(words, Span<Span<uint64_t>>(work.references), work.ngrams,
                      work.matched_orders);
}

template <class Write>
void fill_chrf_rows(const MetricBatch& batch, size_t width, ChrfOptions options, Write write) {
    const auto read = [&](std::string_view raw, ChrfText& text, NgramCounter&) {
        text.assign(raw, options);
        return TextStatus::ok;
    };
    fill_rows<ChrfText, NgramCounter>(
        batch, width, read, [&](auto& hypothesis, auto references, auto& counter, double* out) {
            write(count_chrf(hypothesis, references, options, counter), out);
        });
}

}  // namespace

void bleu_batch(const MetricBatch& batch) {
    fill_rows_by_13a(batch, 1, [](Span<uint64_t> words, NgramWork& work, double* out) {
        *out = bleu_lin2004(count_bleu(words, work));
    });
}

void bleu_counts_batch(const MetricBatch& batch) {
    static_assert(kBleuCountWidth == 2 + 2 * kBleuOrders);
    fill_rows_by_13a(batch, kBleuCountWidth,
                     [](Span<uint64_t> words, NgramWork& work, double* out) {
                         const BleuCounts counts = count_bleu(words, work);
                         *out++ = counts.length, *out++ = counts.reference_length;
                         for (int order = 1; order <= kBleuOrders; ++order) {
                             *out++ = counts.matches[order - 1], *out++ = counts.total(order);
                         }
                     });
}

void nist_batch(const MetricBatch& batch, int order, bool cumulative) {
    fill_rows_by_13a(batch, 1, [=](Span<uint64_t> words, NgramWork& work, double* out) {
        if (work.references.size() > 1) {
            *out = work.nist.score(words, work.references, order, cumulative, work.ngrams);
            return;
        }
        const Span<uint64_t> reference = work.references[0];
        const NistScores scores = nist_doddington2002(words.data(), words.size(), reference.data(),
                                                      reference.size(), work.ngrams);
        *out = (cumulative ? scores.cumulative : scores.single).at(order - 1);
    });
}

void ter_counts_batch(const MetricBatch& batch) {
    const auto read = [](std::string_view text, WordSplitter& splitter, Ter&) {
        const bool fits = splitter.split_tercom(text).size() <= kLimits.tokens;
        return fits ? TextStatus::ok : TextStatus::too_many_tokens;
    };
    fill_rows<WordSplitter, Ter>(
        batch, 2, read, [](auto& hypothesis, auto references, Ter& ter, double* out) {
            size_t fewest = SIZE_MAX, words = 0;
            for (const WordSplitter& reference : references) {
                fewest = std::min(fewest, ter.edits(hypothesis.words(), reference.words()));
                words += reference.words().size();
            }
            out[0] = fewest, out[1] = static_cast<double>(words) / references.size();
        });
}

void chrf_batch(const MetricBatch& batch, ChrfOptions options) {
    fill_chrf_rows(batch, 1, options,
                   [](const ChrfCounts& counts, double* out) { *out = counts.score; });
}

void chrf_counts_batch(const MetricBatch& batch, ChrfOptions options) {
    fill_chrf_rows(
        batch, 3 * options.orders(), options, [&](const ChrfCounts& counts, double* out) {
            for (size_t n = 0; n < options.orders(); ++n) {
                const ChrfCounts::Order& order = counts.orders[n];
                *out++ = order.hypothesis, *out++ = order.reference, *out++ = order.matches;
            }
        });
}

void rouge_batch(const MetricBatch& batch, RougeVariant variant, bool stem) {
    const bool by_lines = variant == RougeVariant::subsequence_by_lines;
    const auto read = [=](std::string_view raw, RougeText& text, Rouge&) {
        text.assign(raw, stem, by_lines);
        // Every line meets every line, so the cost is quadratic.
        const bool fits = !by_lines || text.words().size() <= kLimits.tokens;
        return fits ? TextStatus::ok : TextStatus::too_many_tokens;
    };
    fill_rows<RougeText, Rouge>(
        batch, 3, read, [=](auto& hypothesis, auto references, Rouge& rouge, double* out) {
            const RougeScores scores = rouge.score(hypothesis, references, variant);
            out[0] = scores.precision, out[1] = scores.recall, out[2] = scores.f;
        });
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
    fill_best_scores<Sentence, Work>(
        batch, read, [&](const Sentence& h, const Sentence& r, Work& work) {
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
    fill_best_scores<Text, Beer::Scratch>(
        batch, read, [&](const Text& h, const Text& r, auto& scratch) {
            return h.tokens().empty() || r.tokens().empty() ? 0.0 : beer.score(h, r, scratch);
        });
}

}  // namespace fastsim
