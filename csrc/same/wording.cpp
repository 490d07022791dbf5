#include "same/wording.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "same/reader.hpp"
#include "text/folding.hpp"

namespace fastsim::same {
namespace {

constexpr size_t kPhoneDigits = 9;  // from the end; those before may be a country's code

void append_value(const Terms& terms, const Term& term, std::string& out) {
    const values::Value& value = terms.values[term.value];
    const bool is_whole = value.kind == values::Kind::number && value.amount >= 0 &&
                          value.amount < 1e15 &&
                          value.amount == static_cast<double>(static_cast<int64_t>(value.amount));
    if (is_whole) {
        out += std::to_string(static_cast<int64_t>(value.amount));
    } else if (value.kind >= values::Kind::version) {
        terms.append_spelling(term, out);
    } else {
        for (int shift = 0; shift < 40; shift += 4)
            out += static_cast<char>('f' + (value.identity >> shift & 15));
    }
}

// Overwrites `spelt`.
uint64_t key_of(std::string& spelt) {
    size_t size = 0, digits = 0;
    for (const char c : spelt) {
        const char last = size > 0 ? spelt[size - 1] : ' ';
        const bool is_umlaut = c == 'e' && (last == 'a' || last == 'o' || last == 'u');
        if (!is_word_byte(c) || is_umlaut || (c == last && is_lower(c))) continue;
        digits = is_digit(c) ? digits + 1 : 0;
        if (digits > kPhoneDigits) {
            std::copy_n(&spelt[size - kPhoneDigits + 1], kPhoneDigits - 1,
                        &spelt[size - kPhoneDigits]);
            --size;
        }
        spelt[size++] = c;
    }
    return size ? hash_word({spelt.data(), size}) | 1 : 0;
}

}  // namespace

WordingKeys wording_keys(const Lexicon& lexicon, const Text& text, Terms& terms) {
    if (text.tokens().empty() || text.raw().size() > kLongestKeyed) return {};
    terms.read(lexicon, text, {});
    static thread_local std::string written, shortened, word;
    written.clear(), shortened.clear();
    for (const Term& term : terms.all) {
        if (term.is(Term::kOptional)) continue;
        word.clear();
        term.kind == Term::Kind::value ? append_value(terms, term, word)
                                       : terms.append_spelling(term, word);
        if (!text.is_ascii()) {
            const std::string accented = word;
            word.resize(unicode::strip_accents(accented, word.data()));
        }
        written += word;
        shortened += lexicon.shortest_spelling(word);
    }
    const uint64_t first = key_of(written), second = key_of(shortened);
    return {first, second == first ? 0 : second};
}

bool share_a_key(const WordingKeys& a, const WordingKeys& b) {
    return std::any_of(a.begin(), a.end(),
                       [&](uint64_t key) { return key && (key == b[0] || key == b[1]); });
}

}  // namespace fastsim::same
