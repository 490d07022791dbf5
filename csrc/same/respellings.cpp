// One word, mistyped, shortened, or written without its umlauts.
#include <algorithm>

#include "base/ascii.hpp"
#include "same/pairing.hpp"
#include "text/slips.hpp"

namespace fastsim::same {
namespace {

constexpr size_t kShortestRareTypo = 12, kShortestTypo = 3, kShortestCapitalTypo = 6;  // in letters

// Whether the one letter in which they differ is a neighbouring key, or sounds alike.
bool is_likely_replacement(std::string_view typed, std::string_view word) {
    const auto [x, y] = std::mismatch(typed.begin(), typed.end(), word.begin());
    for (const std::string_view alike : {"aeiouy", "cksz", "dt", "gj", "fv", "bp"}) {
        if (is_one_of(*x, alike) && is_one_of(*y, alike)) return true;
    }
    constexpr std::string_view kKeys = "qwertyuiopasdfghjkl;zxcvbnm";
    const int p = static_cast<int>(kKeys.find(*x)), q = static_cast<int>(kKeys.find(*y));
    // Each row lies a little to the right of the one above.
    const int rows = p / 10 - q / 10, columns = p % 10 - q % 10;
    return p >= 0 && q >= 0 && std::abs(rows) <= 1 && std::abs(columns) <= 1 && rows * columns <= 0;
}

std::string without_doubles(std::string word) {
    word.erase(std::unique(word.begin(), word.end()), word.end());
    return word;
}

}  // namespace

bool is_typo(const Passage& a, size_t i, const Passage& b, size_t j) {
    if (!a[i].is_unknown() || a[i].flags & (Term::kName | Term::kLiteral)) return false;
    const bool is_long = b[j].has(Entry::kOrdinary) && b[j].end - b[j].begin >= kShortestRareTypo;
    if (!(b[j].has(Entry::kCommon) || is_long) || b[j].flags & (Term::kName | Term::kLiteral))
        return false;
    // No slip changes both ends of a word.
    if (a.initials[i] != b.initials[j] &&
        (a.text->cased(a[i]).back() | 32) != (b.text->cased(b[j]).back() | 32))
        return false;
    const std::string typed = a.spelling(i), word = b.spelling(j);
    if (typed.size() < kShortestTypo || !is_ascii(typed)) return false;
    const Slip slip = slip_between(typed, word);
    const bool is_short = typed.size() < kShortestCapitalTypo;
    if (slip == Slip::none)  // "tommorow"
        return !is_short && without_doubles(typed) == without_doubles(word);
    // A last letter that is added or changed makes a technical name: "printf", "systemd".
    const size_t last = typed.size() - 1;
    if (slip != Slip::doubled && typed.size() >= word.size() &&
        typed.compare(0, last, word, 0, last) == 0)
        return false;
    // A short word with a capital may be a name, but none stands where "What" or "Please" does.
    const bool is_grammar = b[j].has(Entry::kFunction) || b[j].has(Entry::kStartsQuestion);
    if (is_short && a[i].is(Term::kCapital) &&
        (b[j].has(Entry::kGivenName) ||
         (!is_grammar && (slip != Slip::swapped || b[j].is(Term::kMayBeName))))) {
        return false;
    }
    return slip != Slip::replaced || !is_short || is_grammar || is_likely_replacement(typed, word);
}

// "Mueller" for "Müller".
bool has_umlauts_spelt_out(const Passage& a, size_t i, const Passage& b, size_t j) {
    if (b.text->text->is_ascii() || is_ascii(b.text->cased(b[j]))) return false;
    std::string word = b.spelling(j);
    for (const auto& [umlaut, letters] : {std::pair{"ä", "ae"}, {"ö", "oe"}, {"ü", "ue"}}) {
        for (size_t at; (at = word.find(umlaut)) != word.npos;) word.replace(at, 2, letters);
    }
    return word == a.spelling(i);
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

}  // namespace fastsim::same
