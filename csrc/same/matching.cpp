#include "same/matching.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "same/pairing.hpp"

namespace fastsim::same {
namespace {

constexpr size_t kLongestSynonym = 16;  // in terms
constexpr size_t kLongestAcronym = 7;   // in letters

// Pairs each free term of `a` with the first free one of `b` for which `test` gives a match. It
// looks from the last partner on, so that repeated terms keep their order.
template <class Test>
void pair_terms(Passage& a, Passage& b, Test test) {
    for (size_t i = 0, next = 0; i < a.size(); ++i) {
        for (size_t k = 0, j = next; k < b.size() && a.is_free(i); ++k, ++j) {
            if (j >= b.size()) j = 0;
            if (!b.is_free(j)) continue;
            if (const Match match = test(i, j); match != Match::none) pair(a, i, b, j, match);
        }
        if (!a.is_free(i)) next = a.partners[i].place + 1;
    }
}

void pair_equal_terms(Passage& a, Passage& b) {
    const size_t most = std::min(a.size(), b.size());
    size_t start = 0;
    for (; start < most && a[start].key == b[start].key; ++start)
        pair(a, start, b, start, Match::equal);
    for (size_t i = a.size(), j = b.size(); i > start && j > start && a[i - 1].key == b[j - 1].key;)
        pair(a, --i, b, --j, Match::equal);
    pair_terms(a, b, [&](size_t i, size_t j) {
        return a[i].key == b[j].key ? Match::equal : Match::none;
    });
}

bool has_free(const Passage& side, Run run) {
    while (run.first < run.last && !side.is_free(run.first)) ++run.first;
    return run.first < run.last;
}

struct Phrase {
    Run run;
    uint64_t hash;
    int32_t number;
};

// The runs that hold a free term. Without `any_ends`, one of over two terms starts and ends so.
void list_phrases(const Passage& side, size_t longest, bool any_ends, std::vector<Phrase>& out) {
    static thread_local std::pair<std::string, std::vector<size_t>> scratch;
    auto& [spelt, starts] = scratch;
    spelt.clear(), starts.assign(1, 0), out.clear();
    for (const Term& term : side.terms)
        side.text->append_spelling(term, spelt), starts.push_back(spelt.size());
    spelt.append(16, ' ');  // for hash_padded()
    for (size_t first = 0; first < side.size(); ++first) {
        size_t end = std::min(first + (any_ends || side.is_free(first) ? longest : 2), side.size());
        while (!any_ends && end > first + 2 && !side.is_free(end - 1)) --end;
        bool holds_free = false;
        for (size_t last = first + 1; last <= end; ++last) {
            if (!(holds_free |= side.is_free(last - 1))) continue;
            Phrase& phrase = out.emplace_back();
            phrase.run = {first, last};
            phrase.hash = hash_padded({&spelt[starts[first]], starts[last] - starts[first]});
        }
    }
}

// Pairs the phrases that a list relates. `relate` gives the match of two of its numbers.
template <class Relate>
void pair_phrases(Passage& a, Passage& b, const Vocabulary& listed, size_t longest, Relate relate) {
    static thread_local std::vector<Phrase> left, right;
    for (const auto& [side, phrases] : {std::pair{&a, &left}, std::pair{&b, &right}}) {
        list_phrases(*side, longest, longest > kLongestPhrase, *phrases);
        listed.prefetch_all(*phrases);
    }
    for (std::vector<Phrase>* phrases : {&left, &right}) {
        for (Phrase& phrase : *phrases) phrase.number = listed.find(phrase.hash);
        const auto is_unlisted = [](const Phrase& phrase) { return phrase.number < 0; };
        phrases->erase(std::remove_if(phrases->begin(), phrases->end(), is_unlisted),
                       phrases->end());
    }
    // From the end, so that the longest phrase at each place comes first.
    for (const Match match : {Match::respelt, Match::alike}) {
        for (auto x = left.rbegin(); x != left.rend(); ++x) {
            for (auto y = right.rbegin(); y != right.rend(); ++y) {
                if ((has_free(a, x->run) || has_free(b, y->run)) &&
                    relate(x->number, y->number) == match)
                    pair(a, x->run, b, y->run, match);
            }
        }
    }
}

// "WHO" and "World Health Organization".
void pair_initials(Passage& a, Passage& b) {
    for (size_t i = 0; i < a.size(); ++i) {
        if (!a.is_free(i) || !a[i].is_word()) continue;
        const bool is_short = a[i].is(Term::kAllCapitals) ||
                              (!a[i].has(Entry::kOrdinary) && !a[i].is(Term::kCapital));
        std::string letters = is_short ? a.spelling(i) : "";
        if (a[i].is(Term::kAllCapitals) && a.text->cased(a[i]).back() == 's') letters.pop_back();
        if (letters.size() < 2 || letters.size() > kLongestAcronym) continue;
        for (size_t first = 0; first < b.size() && a.is_free(i); ++first) {
            size_t last = first, found = 0;
            for (; last < b.size() && found < letters.size() && b.is_free(last); ++last) {
                const bool fits = b.initials[last] == letters[found];
                if (!fits && (found == 0 || !b[last].has(Entry::kFunction))) break;
                found += fits;
            }
            if (found == letters.size()) pair(a, {i, i + 1}, b, {first, last}, Match::alike);
        }
    }
}

Match match_values(const Passage& a, size_t i, const Passage& b, size_t j) {
    using values::Kind;
    if (b[j].kind != Term::Kind::value) {
        static const WordSet articles("a an");
        const bool is_one = a.value(i).kind == Kind::number && a.value(i).amount == 1;
        return is_one && articles.holds(b[j]) ? Match::alike : Match::none;
    }
    const values::Value &x = a.value(i), &y = b.value(j);
    const values::Relation relation = values::relate(x, y);
    const bool are_codes = x.kind == Kind::code && y.kind == Kind::code;
    if (are_codes && relation == values::Relation::close) return Match::respelt;
    const bool is_share = relation == values::Relation::close && x.kind != y.kind &&
                          (x.amount == 100 * y.amount || y.amount == 100 * x.amount);
    if (is_share) return Match::alike;  // half, and 50%
    // A phone number without its country code, or "the 3rd" and "number 3".
    const bool is_shortened = are_codes ? x.spelling.flags & values::Spelling::kPhone
                                        : std::min(x.kind, y.kind) == Kind::number &&
                                              std::max(x.kind, y.kind) == Kind::ordinal;
    if (!is_shortened || relation != values::Relation::less_exact) return Match::none;
    return are_codes ? Match::respelt : Match::alike;
}

// "lives" is listed as a form of "life", and is one of "live" too.
bool adds_s(const Lexicon& lexicon, const Passage& a, size_t i, const Term& other) {
    const std::string_view word = a.text->cased(a[i]);
    return word.back() == 's' && other.has(Entry::kVerb) &&
           word.substr(0, word.size() - 1) == lexicon.lemma(other.entry);
}

Match match_words(const Lexicon& lexicon, const Passage& a, size_t i, const Passage& b, size_t j) {
    const Term &x = a[i], &y = b[j];
    if (is_typo(a, i, b, j) || is_typo(b, j, a, i)) return Match::respelt;
    if (has_umlauts_spelt_out(a, i, b, j) || has_umlauts_spelt_out(b, j, a, i))
        return Match::respelt;
    if (a.initials[i] == b.initials[j] && (is_clipped(a, i, b, j) || is_clipped(b, j, a, i)))
        return Match::alike;
    if (x.is(Term::kAllCapitals) && y.is(Term::kAllCapitals)) {
        const std::string_view p = a.text->cased(x), q = b.text->cased(y);
        if (std::string(p) + 's' == q || std::string(q) + 's' == p) return Match::alike;
    }
    if (!x.entry.lemma || !y.entry.lemma || (x.flags | y.flags) & Term::kLiteral)
        return Match::none;
    const bool are_capitalised_names = x.flags & y.flags & Term::kName && !x.has(Entry::kName);
    if (x.entry.lemma == y.entry.lemma || adds_s(lexicon, a, i, y) || adds_s(lexicon, b, j, x))
        return are_capitalised_names ? Match::none : Match::alike;
    const Relation relation = lexicon.relate(a.lemma_phrases[i], b.lemma_phrases[j]);
    if (relation != Relation::opposite)
        return relation == Relation::none ? Match::none : Match::alike;
    // Negations are counted by themselves. A small word is turned round only before the same word.
    const bool is_in_place = i + 1 < a.size() && j + 1 < b.size() && a[i + 1].key == b[j + 1].key;
    const bool is_small = !x.is_content() || !y.is_content();
    if ((x.entry.traits | y.entry.traits) & Entry::kNegation || (is_small && !is_in_place))
        return Match::none;
    return Match::opposite;
}

}  // namespace

std::string cased_letters(std::string_view text) {
    std::string letters;
    std::copy_if(text.begin(), text.end(), std::back_inserter(letters), is_ascii_letter);
    return letters;
}

std::string Passage::spelling(size_t first, size_t last) const {
    std::string spelt;
    for (; first < last; ++first) text->append_spelling(terms[first], spelt);
    return spelt;
}

void match_terms(const Lexicon& lexicon, Passage& a, Passage& b) {
    a.partners.assign(a.size(), {});
    b.partners.assign(b.size(), {});
    pair_equal_terms(a, b);
    if (!has_free(a, {0, a.size()}) && !has_free(b, {0, b.size()})) return;
    for (Passage* side : {&a, &b}) {
        side->initials.clear();
        for (const Term& term : side->terms)
            side->initials += side->text->text->lower()[term.begin];
    }
    pair_other_spacing(lexicon, a, b);
    if (lexicon.synonyms().size() > 0) {
        pair_phrases(a, b, lexicon.synonyms(), kLongestSynonym, [&](int32_t x, int32_t y) {
            return lexicon.are_synonyms(x, y) ? Match::respelt : Match::none;
        });
    }
    pair_phrases(a, b, lexicon.phrases(), kLongestPhrase, [&](int32_t x, int32_t y) {
        const Relation relation = lexicon.relate(x, y);
        if (relation == Relation::spelling) return Match::respelt;
        return relation == Relation::alias ? Match::alike : Match::none;
    });
    pair_initials(a, b), pair_initials(b, a);
    for (Passage* side : {&a, &b}) {
        side->lemma_phrases.assign(side->size(), -1);
        for (size_t i = 0; i < side->size(); ++i) {
            if (side->is_free(i) && (*side)[i].entry.lemma)
                side->lemma_phrases[i] = lexicon.phrases().find(lexicon.lemma((*side)[i].entry));
        }
    }
    pair_terms(a, b, [&](size_t i, size_t j) {
        if (a[i].kind == Term::Kind::value) return match_values(a, i, b, j);
        if (b[j].kind == Term::Kind::value) return match_values(b, j, a, i);
        const Term &x = a[i], &y = b[j];
        // Most pairs are two known words that share nothing.
        const bool may_match = a.initials[i] == b.initials[j] || !x.entry.lemma || !y.entry.lemma ||
                               x.entry.lemma == y.entry.lemma ||
                               (a.lemma_phrases[i] >= 0 && b.lemma_phrases[j] >= 0);
        return may_match && x.is_word() && y.is_word() ? match_words(lexicon, a, i, b, j)
                                                       : Match::none;
    });
}

}  // namespace fastsim::same
