// One name, word or code, written with other spaces or hyphens.
#include <algorithm>

#include "base/ascii.hpp"
#include "same/pairing.hpp"
#include "same/reader.hpp"

namespace fastsim::same {
namespace {

// In letters. Before a word so long, a joined "a" or "in" denies it.
constexpr size_t kShortestDenied = 6;

bool may_join(const Term& term) {
    return (term.is_word() || term.kind == Term::Kind::value) && !term.is(Term::kCased);
}

// Whether the terms `parts` say another thing than the one word `whole`, which has their letters.
bool is_lookalike(const Lexicon& lexicon, const Passage& a, Run parts, const Passage& b,
                  Run whole) {
    if (whole.last - whole.first != 1 || parts.last - parts.first != 2) return false;
    const Term& word = b[whole.first];
    // One student's, or the students'.
    if (a.text->cased(a[parts.first + 1]) == "'s")
        return b.text->text->normal().compare(word.end, 2, "' ") == 0 && !word.is(Term::kQuoted);
    if (word.has(Entry::kIndivisible)) return true;
    // "A. L." and "Al".
    const Term& initial = a[parts.first];
    if (word.end - word.begin == 2 && word.is_word() && !word.is(Term::kAllCapitals) &&
        word.entry.traits & (Entry::kFunction | Entry::kGivenName) &&
        a.text->text->normal().compare(initial.end, 1, ".") == 0) {
        return true;
    }
    // "a typical" and "atypical".
    const std::string first = a.spelling(parts.first);
    const Term& rest = a[parts.first + 1];
    if (first != "a" && first != "in") return false;
    return (rest.end - rest.begin >= kShortestDenied && word.has(Entry::kOrdinary)) ||
           lexicon.relate(lexicon.phrases().find(word.key), lexicon.phrases().find(rest.key)) ==
               Relation::opposite;
}

std::string letters_of(const Passage& side, Run run) {
    const uint32_t begin = side[run.first].begin;
    return cased_letters(side.text->text->normal().substr(begin, side[run.last - 1].end - begin));
}

// Where the two spell the same with other spaces: "BA 117" and "BA117", "e-mail" and "email".
void pair_spacing(const Lexicon& lexicon, Passage& a, size_t i, Passage& b, size_t j) {
    std::string left, right;
    Run x{i, i}, y{j, j};
    const auto extend = [](const Passage& side, Run& run, std::string& spelt) {
        if (run.last == side.size() || run.last - run.first == kLongestPhrase) return false;
        const Term& term = side[run.last++];
        const bool splits_number =
            !spelt.empty() && is_digit(spelt.back()) && is_digit(side.text->cased(term)[0]);
        const bool is_apart = !spelt.empty() && term.is(Term::kAfterComma);
        side.text->append_spelling(term, spelt);
        return !splits_number && !is_apart &&
               (may_join(term) || (term.kind <= Term::Kind::value && run.last - run.first == 1));
    };
    do {
        if (!(left.size() <= right.size() ? extend(a, x, left) : extend(b, y, right))) return;
        const size_t common = std::min(left.size(), right.size());
        if (left.compare(0, common, right, 0, common) != 0) return;
    } while (left.size() != right.size());
    // The value reader has told them apart: "-a" and "-A", "5 Mb" and "5 MB".
    const bool has_value = !a[i].is_word() || !b[j].is_word();
    const bool is_cased =
        (x.last == i + 1 && y.last == j + 1) || (a[i].flags | b[j].flags) & Term::kCased;
    if (has_value && is_cased && letters_of(a, x) != letters_of(b, y)) return;
    if (is_lookalike(lexicon, a, x, b, y) || is_lookalike(lexicon, b, y, a, x))
        return pair(a, x, b, y, Match::lookalike);
    // "now here" is not "nowhere", nor "not able" "notable".
    const auto negations = [](const Passage& side, Run run) {
        return std::count_if(side.terms.begin() + run.first, side.terms.begin() + run.last,
                             [](const Term& term) { return term.has(Entry::kNegation); });
    };
    if (negations(a, x) != negations(b, y) && left.compare(0, 3, "non") != 0) return;
    pair(a, x, b, y, Match::respelt);
}

void pair_all_spacing(const Lexicon& lexicon, Passage& a, Passage& b) {
    const auto may_start = [](const Passage& side, size_t i) {
        return side.is_free(i) || (i + 1 < side.size() && side.is_free(i + 1));
    };
    // Two words that differ in their second letters need no closer look.
    const auto may_agree = [](const Passage& x, size_t i, const Passage& y, size_t j) {
        const char p = x.text->text->lower().data()[x[i].begin + 1],
                   q = y.text->text->lower().data()[y[j].begin + 1];
        return p == q || !is_lower(p) || !is_lower(q);
    };
    for (size_t i = 0; i < a.size(); ++i) {
        for (size_t j = 0; may_start(a, i); ++j) {
            if ((j = b.initials.find(a.initials[i], j)) == b.initials.npos) break;
            if ((a.is_free(i) || b.is_free(j)) && may_start(b, j) && a[i].key != b[j].key &&
                may_agree(a, i, b, j)) {
                pair_spacing(lexicon, a, i, b, j);
            }
        }
    }
}

// Its letters and digits. Nothing for a term that can't be a group of a code, such as "1.5" or
// "-3".
std::string as_group(const Passage& side, size_t i) {
    const std::string_view written =
        side.text->text->lower().substr(side[i].begin, side[i].end - side[i].begin);
    const auto fits = [](char c) { return is_word_byte(c) || is_one_of(c, " -/()"); };
    std::string group;
    if (may_join(side[i]) && written[0] != '-' && std::all_of(written.begin(), written.end(), fits))
        std::copy_if(written.begin(), written.end(), std::back_inserter(group), is_word_byte);
    return group;
}

// A phone number or a long code of `a` that `b` groups in a way that the value reader doesn't know.
void pair_regrouped(Passage& a, Passage& b) {
    constexpr size_t kShortestCode = 8, kAmericanDigits = 10;  // which may follow a 1
    for (size_t i = 0; i < a.size(); ++i) {
        if (!a.is_free(i) || a[i].kind != Term::Kind::value ||
            a.value(i).kind != values::Kind::code)
            continue;
        const bool is_phone = a.value(i).spelling.flags & values::Spelling::kPhone;
        const std::string wanted = as_group(a, i);
        if (!is_phone && (wanted.size() < kShortestCode || !is_lower(wanted[0]))) continue;
        const bool may_follow_one = is_phone && wanted.size() == kAmericanDigits;
        for (size_t first = 0; first < b.size() && a.is_free(i); ++first) {
            std::string found;
            for (size_t last = first; last < b.size() && b.is_free(last) && a.is_free(i); ++last) {
                const std::string more = as_group(b, last);
                if (more.empty() || (found += more).size() > wanted.size() + 1) break;
                if ((found == wanted && (is_phone || last > first)) ||
                    (may_follow_one && found == '1' + wanted))
                    pair(a, {i, i + 1}, b, {first, last + 1}, Match::respelt);
            }
        }
    }
}

}  // namespace

void pair_other_spacing(const Lexicon& lexicon, Passage& a, Passage& b) {
    pair_all_spacing(lexicon, a, b);
    pair_regrouped(a, b), pair_regrouped(b, a);
}

}  // namespace fastsim::same
