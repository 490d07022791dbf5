#include "same/matching.hpp"

#include <algorithm>

#include "aligner/spelling.hpp"
#include "base/ascii.hpp"

namespace fastsim::same {
namespace {

constexpr size_t kLongestPhrase = 4, kLongestSynonym = 16;  // in terms
constexpr size_t kShortestRareTypo = 12, kLongestAcronym = 7, kShortestTypo = 3,
                 kShortestCapitalTypo = 6;  // in letters

// The terms [first, last).
struct Run {
    size_t first, last;
};

void pair(Passage& a, Run x, Passage& b, Run y, Match match) {
    const uint64_t key = a[x.first].key;
    for (size_t i = x.first; i < x.last; ++i)
        a.partners[i] = {static_cast<uint32_t>(y.first), match, key};
    for (size_t j = y.first; j < y.last; ++j)
        b.partners[j] = {static_cast<uint32_t>(x.first), match, key};
}

void pair(Passage& a, size_t i, Passage& b, size_t j, Match match) {
    pair(a, {i, i + 1}, b, {j, j + 1}, match);
}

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

bool may_join(const Term& term) {
    return (term.is_word() || term.kind == Term::Kind::value) && !term.is(Term::kCased);
}

// Where the two spell the same with other spaces: "BA 117" and "BA117", "e-mail" and "email".
void pair_spacing(Passage& a, size_t i, Passage& b, size_t j) {
    std::string left, right;
    Run x{i, i}, y{j, j};
    const auto extend = [](const Passage& side, Run& run, std::string& spelt) {
        if (run.last == side.size() || run.last - run.first == kLongestPhrase) return false;
        const Term& term = side[run.last++];
        const bool splits_number =
            !spelt.empty() && is_digit(spelt.back()) && is_digit(side.text->cased(term)[0]);
        side.text->append_spelling(term, spelt);
        return !splits_number && (may_join(term) || (term.is_word() && run.last - run.first == 1));
    };
    do {
        if (!(left.size() <= right.size() ? extend(a, x, left) : extend(b, y, right))) return;
        const size_t common = std::min(left.size(), right.size());
        if (left.compare(0, common, right, 0, common) != 0) return;
    } while (left.size() != right.size());
    // The value reader has told them apart: "-a" and "-A", "5 Mb" and "5 MB".
    const bool has_value = !a[i].is_word() || !b[j].is_word();
    if (has_value && x.last == i + 1 && y.last == j + 1 &&
        cased_letters(a.text->cased(a[i])) != cased_letters(b.text->cased(b[j]))) {
        return;
    }
    // "now here" is not "nowhere", nor "not able" "notable".
    const auto negations = [](const Passage& side, Run run) {
        return std::count_if(side.terms.begin() + run.first, side.terms.begin() + run.last,
                             [](const Term& term) { return term.has(Entry::kNegation); });
    };
    if (negations(a, x) != negations(b, y) && left.compare(0, 3, "non") != 0) return;
    pair(a, x, b, y, Match::respelt);
}

void pair_all_spacing(Passage& a, Passage& b) {
    const auto may_start = [](const Passage& side, size_t i) {
        return side.is_free(i) || (i + 1 < side.size() && side.is_free(i + 1));
    };
    const auto initial = [](const Passage& side, size_t i) {
        return side.text->text.lower()[side[i].begin];
    };
    for (size_t i = 0; i < a.size(); ++i) {
        for (size_t j = 0; j < b.size() && may_start(a, i); ++j) {
            if (initial(a, i) == initial(b, j) && (a.is_free(i) || b.is_free(j)) &&
                may_start(b, j) && a[i].key != b[j].key) {
                pair_spacing(a, i, b, j);
            }
        }
    }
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
    std::string spelt;
    out.clear();
    for (size_t first = 0; first < side.size(); ++first) {
        size_t end = std::min(first + (any_ends || side.is_free(first) ? longest : 2), side.size());
        if (!has_free(side, {first, end})) continue;
        while (!any_ends && end > first + 2 && !side.is_free(end - 1)) --end;
        spelt.clear();
        for (size_t last = first + 1; last <= end; ++last) {
            side.text->append_spelling(side[last - 1], spelt);
            if (has_free(side, {first, last})) out.push_back({{first, last}, hash_word(spelt), 0});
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
    for (auto x = left.rbegin(); x != left.rend(); ++x) {
        for (auto y = right.rbegin(); y != right.rend(); ++y) {
            const Match match = relate(x->number, y->number);
            if (match != Match::none && (has_free(a, x->run) || has_free(b, y->run)))
                pair(a, x->run, b, y->run, match);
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
                const bool fits = b.text->text.lower()[b[last].begin] == letters[found];
                if (!fits && (found == 0 || !b[last].has(Entry::kFunction))) break;
                found += fits;
            }
            if (found == letters.size()) pair(a, {i, i + 1}, b, {first, last}, Match::alike);
        }
    }
}

bool is_typo(const Passage& a, size_t i, const Passage& b, size_t j) {
    if (!a[i].is_unknown() || a[i].flags & (Term::kName | Term::kLiteral)) return false;
    const bool is_long = b[j].has(Entry::kOrdinary) && b[j].end - b[j].begin >= kShortestRareTypo;
    if (!(b[j].has(Entry::kCommon) || is_long) || b[j].flags & (Term::kName | Term::kLiteral))
        return false;
    const std::string typed = a.spelling(i);
    return typed.size() >= (a[i].is(Term::kCapital) ? kShortestCapitalTypo : kShortestTypo) &&
           is_ascii(typed) && aligner::slip_between(typed, b.spelling(j)) != aligner::Slip::none;
}

// "Mgmt" for "Management", "config" for "configuration", "JS" for "JavaScript".
bool is_clipped(const Passage& a, size_t i, const Passage& b, size_t j) {
    const std::string_view clipped = a.text->cased(a[i]), full = b.text->cased(b[j]);
    if (clipped.size() < 2 || 4 * clipped.size() > 3 * full.size() ||
        (clipped[0] | 32) != (full[0] | 32)) {
        return false;
    }
    std::string capitals;
    std::copy_if(full.begin(), full.end(), std::back_inserter(capitals), is_upper);
    if (capitals == clipped && !b[j].is(Term::kLiteral)) return true;
    if (a[i].is(Term::kLiteral) || !b[j].has(Entry::kOrdinary) || a[i].has(Entry::kGivenName) ||
        (a[i].has(Entry::kOrdinary) && !a[i].is(Term::kAllCapitals))) {
        return false;
    }
    const std::string letters = a.spelling(i), word = b.spelling(j);
    if (letters.find_first_of("aeiou", 1) != letters.npos)
        return word.compare(0, letters.size(), letters) == 0;
    size_t found = 0;
    for (const char letter : word) found += found < letters.size() && letters[found] == letter;
    return found == letters.size();
}

Match match_values(const Passage& a, size_t i, const Passage& b, size_t j) {
    using values::Kind;
    if (b[j].kind != Term::Kind::value) {
        const bool is_one = a.value(i).kind == Kind::number && a.value(i).amount == 1;
        const std::string word = b.spelling(j);
        return is_one && (word == "a" || word == "an") ? Match::alike : Match::none;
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

Match match_words(const Lexicon& lexicon, const Passage& a, size_t i, const Passage& b, size_t j) {
    const Term &x = a[i], &y = b[j];
    if (is_typo(a, i, b, j) || is_typo(b, j, a, i)) return Match::respelt;
    if (is_clipped(a, i, b, j) || is_clipped(b, j, a, i)) return Match::alike;
    if (x.is(Term::kAllCapitals) && y.is(Term::kAllCapitals)) {
        const std::string_view p = a.text->cased(x), q = b.text->cased(y);
        if (std::string(p) + 's' == q || std::string(q) + 's' == p) return Match::alike;
    }
    if (!x.entry.lemma || !y.entry.lemma || (x.flags | y.flags) & Term::kLiteral)
        return Match::none;
    const bool are_capitalised_names = x.flags & y.flags & Term::kName && !x.has(Entry::kName);
    if (x.entry.lemma == y.entry.lemma) return are_capitalised_names ? Match::none : Match::alike;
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
    pair_all_spacing(a, b);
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
        return a[i].is_word() && b[j].is_word() ? match_words(lexicon, a, i, b, j) : Match::none;
    });
}

}  // namespace fastsim::same
