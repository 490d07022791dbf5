#include "scoring/sameness.hpp"

namespace fastsim {
namespace {

using same::Difference;
using same::Reason;

constexpr float kSameWording = 0.99f, kSameWords = 0.9f;
// Of a pair that would merge, but that search would not find.
constexpr float kOutsideRadius = 0.49f;
// A pair that a guard stops keeps this share of its chance, so that such pairs still rank.
constexpr float kStoppedShare = 0.05f;
// In terms. Checking a change takes time by the square of its size.
constexpr size_t kLongestChange = 400;
// In units. Longer texts are judged only where they differ.
constexpr size_t kLongestJudgedWhole = 48;
// From this score of the model's own, a pair may hold its synonyms.
constexpr float kNearScore = 4.2f;

same::Place place_of(Span<same::Term> terms) {
    return terms.empty() ? same::Place{} : same::Place{terms[0].begin, terms.back().end};
}

std::string_view text_at(const same::Terms& terms, same::Place place) {
    return terms.text->normal().substr(place.begin, place.end - place.begin);
}

// Whether they differ only in spaces, letter case and a last full stop.
bool have_equal_tokens(const Text& a, const Text& b) {
    const auto end = [](const Text& text) {
        return text.tokens().end() - (text.normal(text.tokens().back()) == ".");
    };
    return std::equal(a.tokens().begin(), end(a), b.tokens().begin(), end(b),
                      [](const Token& x, const Token& y) { return x.hash == y.hash; });
}

// A quick test for texts that may be two spellings of one wording, which the network can take for
// other words: one has nearly all the letters and digits of the other, and few more but for tags.
bool may_be_respelt(std::string_view a, std::string_view b) {
    if (a.size() > b.size()) std::swap(a, b);
    // In a longer text, the network sees past a few such words by itself.
    const bool is_short = a.size() < 40;
    if (b.size() > a.size() + (is_short ? 24 : 16) + a.size() / 16 && b.find("</") == b.npos)
        return false;
    int32_t surplus[256] = {};
    for (const char byte : a) ++surplus[static_cast<uint8_t>(byte | 32)];
    for (const char byte : b) --surplus[static_cast<uint8_t>(byte | 32)];
    int32_t only_in_a = 0, only_in_b = 0;
    for (const auto& [first, last] : {std::pair{'a', 'z'}, std::pair{'0', '9'}}) {
        for (int c = first; c <= last; ++c)
            only_in_a += std::max(surplus[c], 0), only_in_b += std::max(-surplus[c], 0);
    }
    return std::min(only_in_a, only_in_b) <= (is_short ? 3 : 1);
}

}  // namespace

float Sameness::judge_change(const OpenChange& change, Scratch& scratch) const {
    const std::string_view left = text_at(scratch.terms[0], change.places.left),
                           right = text_at(scratch.terms[1], change.places.right);
    SameJudge::Scratch& read = scratch.judging_change;
    judge_.read(left, right, kDocumentLimits, read);
    if (read.left.status() != TextStatus::ok || read.right.status() != TextStatus::ok) return 0;
    const Opinion opinion = judge_.opinion(read, 2 * kLongestChange);
    return opinion.is_foreign ? kStoppedShare * opinion.chance()
                              : opinion.chance(change.own_words[0], change.own_words[1]);
}

Sameness::Finding Sameness::check_change(const same::Change& change, Opinion opinion,
                                         Scratch& scratch) const {
    auto& [a, b] = scratch.passages;
    a.terms = change.left, b.terms = change.right;
    const Difference whole{Reason::meaning, place_of(a.terms), place_of(b.terms)};
    const auto stopped = [&](Difference difference) {
        return Finding{kStoppedShare * opinion.chance(), difference};
    };
    if (std::max(a.size(), b.size()) > kLongestChange)
        return stopped({Reason::rewritten, whole.left, whole.right});
    same::match_terms(lexicon_, a, b);
    if (const Difference found = same::find_difference(lexicon_, a, b)) return stopped(found);
    const bool is_same_wording = same::is_same_wording(a, b);
    if (!scratch.is_translated && is_same_wording && same::is_bare_name(a) && same::is_bare_name(b))
        return {kSameWording, {}};
    if (opinion.is_foreign && !have_equal_tokens(*a.text->text, *b.text->text)) {
        if (a.size() == 0 || !same::have_same_words(a, b)) return stopped(whole);
        return {is_same_wording ? kSameWording : kSameWords, {}};
    }
    const bool is_readable =
        a.size() > 0 && b.size() > 0 && languages_.can_read(a, b) && languages_.can_read(b, a);
    if (!is_readable && !have_equal_tokens(*a.text->text, *b.text->text))
        return stopped({Reason::unreadable, whole.left, whole.right});
    if (is_same_wording) return {kSameWording, {}};
    const bool is_all = a.size() == a.text->all.size() && b.size() == b.text->all.size();
    const size_t own_left = same::count_own_words(a), own_right = same::count_own_words(b);
    if (is_all && opinion.is_judged) return {opinion.chance(own_left, own_right), whole};
    scratch.open.push_back({whole, {own_left, own_right}});
    return {kSameWording, {}};
}

// The pair is as likely to be the same as its least likely change.
Sameness::Finding Sameness::check(Opinion opinion, Scratch& scratch) const {
    const Text* texts[] = {&scratch.judging.left, &scratch.judging.right};
    // Matching is greedy, so the order of the texts must not be the caller's.
    scratch.is_swapped = texts[0]->raw() > texts[1]->raw();
    if (scratch.is_swapped) std::swap(texts[0], texts[1]);
    for (const size_t side : {0, 1}) scratch.terms[side].text = texts[side];
    const std::string_view left = texts[0]->raw(), right = texts[1]->raw();
    const bool is_equal = texts[0]->normal() == texts[1]->normal();
    // Code may still differ in its indents.
    const auto has_lines = [](std::string_view raw) { return raw.find('\n') != raw.npos; };
    if (left == right || (is_equal && !has_lines(left) && !has_lines(right))) return {1, {}};
    scratch.is_translated = false;
    const bool needs_glosses = opinion.is_foreign && !have_equal_tokens(*texts[0], *texts[1]);
    for (const size_t side : {0, 1}) {
        same::Terms& terms = scratch.terms[side];
        const Span<same::Gloss> glosses =
            needs_glosses ? languages_.gloss(*texts[side], scratch.glossing) : Span<same::Gloss>();
        scratch.is_translated |= !glosses.empty();
        terms.read(lexicon_, *texts[side], glosses);
        scratch.passages[side].text = &terms;
    }
    same::find_changes(scratch.terms[0], scratch.terms[1], scratch.changes);
    Finding least{kSameWording, {}};
    scratch.open.clear();
    for (const same::Change& change : scratch.changes) {
        const Finding found = check_change(change, opinion, scratch);
        if (found.difference && found.difference.reason != Reason::meaning) return found;
        if (found.chance < least.chance) least = found;
    }
    // The network is the dearer judge, and is not asked if a guard stops any change.
    for (const OpenChange& change : scratch.open) {
        const float found = judge_change(change, scratch);
        if (found < least.chance) least = {found, change.places};
    }
    return is_equal && !least.difference ? Finding{1, {}} : least;
}

bool Sameness::are_within_radius(const SameJudge::Scratch& read) const {
    if (model_.has_judges_vectors) {
        return simd::cosine(reader_->vector(read.left), reader_->vector(read.right),
                            matcher::kDimensions) >= model_.radius;
    }
    const std::string_view texts[] = {read.left.raw(), read.right.raw()};
    const size_t size = model_.engine->dimensions();
    simd::Aligned<int8_t> values(2 * size);
    float scales[2];
    TextStatus statuses[2];
    model_.engine->text_vectors({texts, 2}, values.data(), scales, statuses, {});
    return simd::cosine({&values[0], scales[0]}, {&values[size], scales[1]}, size) >= model_.radius;
}

std::optional<Sameness::Opinion> Sameness::first_opinion(std::string_view left,
                                                         std::string_view right,
                                                         std::array<size_t, 2> positions,
                                                         std::array<Side, 2> sides, bool lenient,
                                                         Scratch& scratch) const {
    SameJudge::Scratch& read = scratch.judging;
    const TextLimits limits = model_.engine->limits();
    judge_.read(left, right, limits, read);
    const bool has_left = accept(read.left.status(), positions[0], sides[0], lenient, limits);
    const bool has_right = accept(read.right.status(), positions[1], sides[1], lenient, limits);
    if (!has_left || !has_right) return std::nullopt;
    return judge_.opinion(read, kLongestJudgedWhole);
}

float Sameness::chance(std::optional<Opinion> opinion, float cutoff, Scratch& scratch) const {
    if (!opinion) return kNoScore;
    const SameJudge::Scratch& read = scratch.judging;
    float found = opinion->chance();
    if (opinion->is_near || may_be_respelt(read.left.normal(), read.right.normal()) ||
        (model_.has_synonyms &&
         model_.engine->single(read.left.raw(), read.right.raw(), true, kNearScore) > 0)) {
        found = check(*opinion, scratch).chance;
    }
    if (found >= 0.5f && found < 1 && !are_within_radius(read) &&
        !same::share_a_key(same::wording_keys(lexicon_, read.left, scratch.terms[0]),
                           same::wording_keys(lexicon_, read.right, scratch.terms[0]))) {
        found = kOutsideRadius;
    }
    return found < cutoff ? 0 : found;
}

void Sameness::judge_pairs(Texts left, Texts right, float* chances, float cutoff, bool are_reworded,
                           const RunOptions& options) const {
    const auto bytes = [&](size_t k) { return left[k].size() + right[k].size(); };
    parallel_for<Scratch>(left.size(), options, bytes, [&](Scratch& scratch, size_t k) {
        const auto opinion = first_opinion(left[k], right[k], {k, k}, {Side::left, Side::right},
                                           options.lenient, scratch);
        const bool is_refused =
            are_reworded && opinion && opinion->is_judged && opinion->chance() < cutoff;
        chances[k] = is_refused ? 0 : chance(opinion, cutoff, scratch);
    });
}

void Sameness::paired(Texts left, Texts right, float* chances, float cutoff,
                      const RunOptions& options) const {
    judge_pairs(left, right, chances, cutoff, /*are_reworded=*/false, options);
}

void Sameness::reworded(Texts left, Texts right, float* chances, float cutoff,
                        const RunOptions& options) const {
    judge_pairs(left, right, chances, cutoff, /*are_reworded=*/true, options);
}

void Sameness::indexed(Texts texts, const int64_t* first, const int64_t* second, size_t count,
                       float* chances, float cutoff, const RunOptions& options) const {
    const auto bytes = [&](size_t k) { return texts[first[k]].size() + texts[second[k]].size(); };
    parallel_for<Scratch>(count, options, bytes, [&](Scratch& scratch, size_t k) {
        const size_t i = first[k], j = second[k];
        const auto opinion = first_opinion(texts[i], texts[j], {i, j}, {Side::only, Side::only},
                                           options.lenient, scratch);
        chances[k] = chance(opinion, cutoff, scratch);
    });
}

void Sameness::sketch(Texts texts, same::Sketch* sketches, const RunOptions& options) const {
    const auto bytes = [&](size_t k) { return texts[k].size(); };
    parallel_for<Scratch>(texts.size(), options, bytes, [&](Scratch& scratch, size_t k) {
        sketches[k] = {};
        if (texts[k].size() > same::kLongestKeyed) return;
        const Document& text = judge_.read_alone(texts[k], scratch.judging);
        if (text.status() != TextStatus::ok) return;
        sketches[k].keys = same::wording_keys(lexicon_, text, scratch.terms[0]);
        if (sketches[k].keys[0] && !model_.has_synonyms && !judge_.is_foreign(text))
            same::sketch_terms(scratch.terms[0], sketches[k]);
    });
}

SameVerdict Sameness::explain(std::string_view left, std::string_view right) const {
    Scratch scratch;
    const auto opinion = first_opinion(left, right, {}, {Side::left, Side::right}, false, scratch);
    const float pair_chance = chance(opinion, 0, scratch);
    const Finding found = check(opinion.value(), scratch);
    const auto source = [&](size_t side, same::Place place) {
        const Text& text = *scratch.terms[side].text;
        place.end = std::min(place.end, static_cast<uint32_t>(text.normal().size()));
        return place.begin < place.end ? SourceMap(text).span(place.begin, place.end)
                                       : SourceSpan{};
    };
    SameVerdict verdict{pair_chance, static_cast<uint8_t>(found.difference.reason),
                        source(0, found.difference.left), source(1, found.difference.right),
                        opinion->is_foreign};
    if (scratch.is_swapped) std::swap(verdict.left, verdict.right);
    return verdict;
}

}  // namespace fastsim
