#include "same/guards.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "text/slips.hpp"

namespace fastsim::same {
namespace {

// When it matters that the other passage lacks a term. It always does if that has a rival: another
// name for a name, or another value for a value.
enum class Need : uint8_t {
    only_if_rivalled,  // "one", an emoji, the type of a street
    unless_reworded,   // other words may say it: an operator, "three", "x", "TV"
    always
};

struct Claim {
    Reason reason = Reason::none;
    Need need = Need::always;
};

// The "New" of "New York".
bool is_part_of_name(const Lexicon& lexicon, const Passage& a, size_t i) {
    const auto starts_name = [&](size_t first) {
        return first < a.size() - 1 && (a.is_matched(first) || a.is_matched(first + 1)) &&
               lexicon.is_two_word_name(a.spelling(first, first + 2));
    };
    return starts_name(i) || starts_name(i - 1);
}

Claim claim_of_word(const Lexicon& lexicon, const Passage& a, size_t i) {
    const Term& term = a[i];
    const bool is_letter = term.end - term.begin == 1;
    if (term.is(Term::kLiteral))
        return {Reason::code, is_letter ? Need::unless_reworded : Need::always};
    if (term.is(Term::kName)) return {Reason::name};
    if (term.is_unknown()) {
        const bool looks_like_name = term.is(Term::kCapital) && is_ascii(a.text->cased(term));
        return {looks_like_name ? Reason::name : Reason::unreadable};
    }
    if (!term.is_content()) return {};
    if (is_part_of_name(lexicon, a, i))
        return {Reason::name, term.is(Term::kCapital) ? Need::always : Need::unless_reworded};
    return term.is(Term::kMayBeName) ? Claim{Reason::name, Need::only_if_rivalled} : Claim{};
}

Claim claim_of(const Lexicon& lexicon, const Passage& a, size_t i) {
    const Need weak = a[i].is(Term::kMinor) ? Need::only_if_rivalled : Need::unless_reworded;
    switch (a[i].kind) {
        case Term::Kind::value: {
            if (a.value(i).kind >= values::Kind::version)
                return {Reason::code, a[i].end - a[i].begin == 1 ? weak : Need::always};
            const std::string_view written = a.text->cased(a[i]);
            const bool has_digit = std::any_of(written.begin(), written.end(), is_digit);
            return {Reason::value, has_digit ? Need::always : weak};
        }
        case Term::Kind::link:
            return {Reason::link};
        case Term::Kind::mark:
            return {Reason::mark, a[i].is(Term::kLiteral) ? Need::always : weak};
        case Term::Kind::comment:
            return {Reason::comment};
        case Term::Kind::sign:
            return {Reason::sign};
        case Term::Kind::end_of_block:
            return {Reason::mark};
        case Term::Kind::word:
            break;
    }
    return claim_of_word(lexicon, a, i);
}

bool holds(const Passage& side, const Term& term) {
    return std::any_of(side.terms.begin(), side.terms.end(),
                       [&](const Term& other) { return other.key == term.key; });
}

// A term of `a` that `b` lacks, and what `b` has in its place.
Difference find_missing(const Lexicon& lexicon, const Passage& a, const Passage& b) {
    for (size_t i = 0; i < a.size(); ++i) {
        if (a.is_matched(i)) continue;
        const auto [reason, need] = claim_of(lexicon, a, i);
        if (reason == Reason::none) continue;
        for (size_t j = 0; j < b.size(); ++j) {
            if (!b.is_matched(j) && b[j].kind == a[i].kind &&
                claim_of(lexicon, b, j).reason != Reason::none) {
                return {reason, place_of(a[i]), place_of(b[j])};
            }
        }
        // A name that is said twice may be "it" the second time.
        if (need == Need::only_if_rivalled || (a[i].is_word() && holds(b, a[i]))) continue;
        if (need == Need::always || count_own_words(b) == 0) return {reason, place_of(a[i]), {}};
    }
    return {};
}

// "You paid." against "You paid?", or "It is open." against "Is it open?"
Difference find_question(const Passage& a, const Passage& b) {
    if (a.size() == 0 || a.size() != b.size()) return {};
    const Term &x = a.terms.back(), &y = b.terms.back();
    const Passage& statement = x.is(Term::kAsked) ? b : a;
    if (x.is(Term::kAsked) == y.is(Term::kAsked) || !statement.terms.back().is(Term::kStated) ||
        statement[0].has(Entry::kStartsQuestion)) {
        return {};
    }
    for (size_t i = 0; i < a.size(); ++i) {
        if (!a.is_matched(i)) return {};
    }
    return {Reason::question, {x.begin, x.end + 1}, {y.begin, y.end + 1}};
}

// "<min>5</min> <max>9</max>" against "<max>5</max> <min>9</min>".
Difference find_moved_tag(const Passage& a, const Passage& b) {
    for (size_t i = 0; i < a.size(); ++i) {
        if (a[i].kind != Term::Kind::mark || !a[i].is(Term::kLiteral) || !a.is_matched(i)) continue;
        const size_t j = a.partners[i].place;
        const bool closes = a.text->cased(a[i])[1] == '/';
        const size_t x = closes ? i - 1 : i + 1, y = closes ? j - 1 : j + 1;
        if (x < a.size() && y < b.size() && a.is_matched(x) && b.is_matched(y) &&
            a.shared_key(x) != b.shared_key(y)) {
            return {Reason::order, place_of(a[i]), place_of(b[j])};
        }
    }
    return {};
}

// But for the long words that are spelt with "en-" or "in-", "-er" or "-or", "-ce" or "-se".
bool are_a_letter_apart(std::string_view x, std::string_view y) {
    constexpr size_t kShortestVariant = 7;  // in letters: "ensure" is not "insure"
    const Slip slip = slip_between(x, y);
    if (slip != Slip::replaced || x.size() < kShortestVariant) return slip != Slip::none;
    const size_t at = std::mismatch(x.begin(), x.end(), y.begin()).first - x.begin();
    const std::string_view rest = x.substr(at + 1);
    const char* either = at == 0 && rest[0] == 'n'     ? "ei"
                         : rest == "r" || rest == "rs" ? "eo"
                         : rest == "e" || rest == "es" ? "cs"
                                                       : "";
    return !is_one_of(x[at], either) || !is_one_of(y[at], either);
}

// Unrelated words in one place that are a letter apart. The network may take one for a typo.
Difference find_near_spelling(const Passage& a, const Passage& b) {
    const auto agree = [&](size_t i, size_t j) {
        return i < a.size() && j < b.size() ? a.shared_key(i) == b.shared_key(j)
                                            : i >= a.size() && j >= b.size();
    };
    for (size_t i = 0; i < a.size(); ++i) {
        if (!a.is_free(i) || !a[i].is_content()) continue;
        for (size_t j = 0; j < b.size(); ++j) {
            if (b.is_free(j) && b[j].is_content() && (agree(i - 1, j - 1) || agree(i + 1, j + 1)) &&
                are_a_letter_apart(a.spelling(i), b.spelling(j))) {
                return {Reason::unreadable, place_of(a[i]), place_of(b[j])};
            }
        }
    }
    return {};
}

}  // namespace

bool is_same_wording(const Passage& a, const Passage& b) {
    const auto is_in_order = [](const Passage& side) {
        uint32_t last = 0;
        for (size_t i = 0; i < side.size(); ++i) {
            const Passage::Partner& partner = side.partners[i];
            if (side.is_free(i) && side[i].is(Term::kOptional)) continue;
            if (partner.match > Match::respelt || partner.place < last) return false;
            last = partner.place;
        }
        return true;
    };
    return is_in_order(a) && is_in_order(b);
}

size_t count_own_words(const Passage& side) {
    size_t count = 0;
    for (size_t i = 0; i < side.size(); ++i) count += side.is_free(i) && side[i].is_content();
    return count;
}

Difference find_difference(const Lexicon& lexicon, const Passage& a, const Passage& b) {
    if (const Difference found = find_missing(lexicon, a, b)) return found;
    if (const Difference found = find_missing(lexicon, b, a))
        return {found.reason, found.right, found.left};
    for (const auto find :
         {find_changed_case, find_changed_punctuation, find_flipped_polarity, find_changed_places,
          find_question, find_changed_claim, find_moved_tag, find_near_spelling}) {
        if (const Difference found = find(a, b)) return found;
    }
    return {};
}

}  // namespace fastsim::same
