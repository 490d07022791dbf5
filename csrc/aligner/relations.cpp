#include "aligner/relations.hpp"

namespace fastsim::aligner {
namespace {

constexpr size_t kShortestStem = 3;

std::string_view spelling(const Reading& text, size_t word) {
    return text.units[word].spelling(text.lower);
}

bool starts_with(std::string_view word, std::string_view start) {
    return !start.empty() && word.size() > start.size() && word[0] == start[0] &&
           word.substr(0, start.size()) == start;
}

bool ends_with(std::string_view word, std::string_view end) {
    return !end.empty() && word.size() > end.size() && word.back() == end.back() &&
           word.substr(word.size() - end.size()) == end;
}

// Whether word x and a neighbour of it spell `whole`, but for a hyphen in that.
bool is_half_of(const Reading& text, size_t x, std::string_view whole) {
    const std::string_view half = spelling(text, x);
    if (starts_with(whole, half) && x + 1 < text.size) {
        const std::string_view rest = whole.substr(half.size());
        if (rest.substr(rest[0] == '-') == spelling(text, x + 1)) return true;
    }
    if (!ends_with(whole, half) || x == 0) return false;
    const std::string_view rest = whole.substr(0, whole.size() - half.size());
    return rest.substr(0, rest.size() - (rest.back() == '-')) == spelling(text, x - 1);
}

Relation relate_prefixes(const Lexicon& lexicon, std::string_view a, std::string_view b) {
    if (a.size() < b.size()) std::swap(a, b);
    const size_t shared = std::mismatch(b.rbegin(), b.rend(), a.rbegin()).first - b.rbegin();
    const auto before_stem = [](std::string_view word, size_t stem) {
        word.remove_suffix(stem);
        return word.substr(0, word.size() - (!word.empty() && word.back() == '-'));
    };
    // The prefixes may end alike, as "micro" and "macro" do.
    for (size_t stem = shared;
         stem >= kShortestStem && a.size() - stem <= Lexicon::kLongestPrefix + 1; --stem) {
        const std::string_view first = before_stem(a, stem), second = before_stem(b, stem);
        const Prefix kind = lexicon.prefix(first);
        if (kind == Prefix::none) continue;
        if (second.empty())
            return kind == Prefix::negating ? Relation::opposed_prefix : Relation::other_prefix;
        const Prefix other = lexicon.prefix(second);
        if (other == Prefix::none) continue;
        // "nonessential" is "inessential" and "deselect" is "unselect", but "increase" is not
        // "decrease".
        const bool both_negate = kind == Prefix::negating && other == Prefix::negating;
        const auto has = [&](std::string_view one) { return first == one || second == one; };
        const bool agree = both_negate && (has("non") || (has("un") && has("de")));
        return agree ? Relation::synonym : Relation::opposed_prefix;
    }
    return Relation::none;
}

// As "harmless" does against "harm" and "harmful".
bool negates_by_suffix(std::string_view word, std::string_view other) {
    const auto is_without = [](std::string_view w) {
        return w.size() >= kShortestStem + 4 && (ends_with(w, "less") || ends_with(w, "free"));
    };
    if (!is_without(word) || is_without(other)) return false;
    const size_t stem = word.size() - 4;
    return other.substr(0, stem) == word.substr(0, stem);
}

}  // namespace

bool is_denied(const Reading& text, size_t x) {
    if (x == 0 || text.words[x - 1].marker != Marker::negation) return false;
    const Marker before = text.words[x - 1].governor;
    return before == Marker::be || before == Marker::edge || before == Marker::comma;
}

Relation relate_values(const Reading& a, size_t x, const Reading& b, size_t y) {
    // In the order of values::Relation.
    constexpr Relation kRelationOfValues[] = {
        Relation::same,       Relation::close,      Relation::less_exact, Relation::other_amount,
        Relation::other_unit, Relation::other_date, Relation::other_code, Relation::none};
    const auto relation = values::relate(a.found->value(a.units[x]), b.found->value(b.units[y]));
    return kRelationOfValues[static_cast<size_t>(relation)];
}

Relation relate(const Lexicon& lexicon, const Reading& a, size_t x, const Reading& b, size_t y,
                float similarity) {
    const Unit &unit = a.units[x], &partner = b.units[y];
    if (unit.identity == partner.identity) return Relation::same;
    const bool are_values = unit.value != kAbsent && partner.value != kAbsent;
    if (!are_values && similarity < kLeastRelated) return Relation::none;
    const std::string_view first = spelling(a, x), second = spelling(b, y);
    if (first.size() < second.size() ? is_half_of(a, x, second) : is_half_of(b, y, first)) {
        // "2 5" is not "25", and "non stop" is "nonstop".
        if (unit.kind != Kind::number || partner.kind != Kind::number) return Relation::joined;
    }
    if (are_values) return relate_values(a, x, b, y);

    const uint32_t lemma = a.words[x].lemma, other = b.words[y].lemma;
    const size_t non_words = (unit.kind == Kind::non_word) + (partner.kind == Kind::non_word);
    if (lemma == other && is_lemma(lemma))
        return non_words ? Relation::spelling : Relation::inflection;
    const Relation listed =
        is_lemma(lemma) && is_lemma(other) ? lexicon.relation(lemma, other) : Relation::none;
    // The table knows that "invaluable" is no opposite of "valuable".
    if (listed == Relation::synonym || listed == Relation::spelling) return listed;
    if (first.size() < kShortestStem || second.size() < kShortestStem) return listed;
    const Relation by_prefix = relate_prefixes(lexicon, first, second);
    if (by_prefix == Relation::opposed_prefix) {
        const bool is_stem = ends_with(first, second) || ends_with(second, first);
        return is_stem && is_denied(a, x) != is_denied(b, y) ? Relation::close : by_prefix;
    }
    if (negates_by_suffix(first, second) || negates_by_suffix(second, first))
        return Relation::opposed_prefix;
    if (listed == Relation::antonym) return listed;
    if (by_prefix != Relation::none) return by_prefix;
    if (slip_between(first, second) == Slip::none) return listed;
    // Two real words are never a typo, though their vectors are often as close as if they were.
    // Two unknown ones may well be two names.
    const uint16_t flags = unit.flags | partner.flags;
    if (non_words == 1 && flags & Unit::kMayBeTypo) return Relation::spelling;
    const bool look_alike = non_words == 0 && listed == Relation::none && !(flags & Unit::kName) &&
                            (first.back() == 's') == (second.back() == 's');
    return look_alike ? Relation::sibling : listed;
}

}  // namespace fastsim::aligner
