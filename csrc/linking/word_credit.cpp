#include "linking/word_credit.hpp"

#include <algorithm>
#include <bitset>
#include <string>
#include <vector>

#include "kernels/levenshtein.hpp"
#include "text/utf8.hpp"

namespace fastsim::linking {
namespace {

using Letters = std::u32string_view;

constexpr float kOtherField = 0.9f, kTypo = 0.8f, kTwoTypos = 0.65f, kStem = 0.7f, kAcronym = 0.7f;
constexpr float kPartOfCode = 0.65f, kCodeTypo = 0.3f;
// Past these limits only equal words count, which keeps the cost of a pair linear.
constexpr size_t kMostLooseWords = 96, kMostLooseLetters = 48;

struct Word {
    Letters letters;
    uint64_t signature = 0;  // a bit for each letter
    size_t digits = 0;
};

bool is_digit(char32_t letter) { return letter >= '0' && letter <= '9'; }
bool starts_with(Letters word, Letters start) { return word.substr(0, start.size()) == start; }

std::vector<Word> decode(Texts vocabulary, std::u32string& letters) {
    size_t bytes = 0;
    for (std::string_view text : vocabulary) bytes += text.size();
    letters.reserve(bytes);  // so that the views stay valid
    std::vector<Word> words(vocabulary.size());
    for (size_t n = 0; n < words.size(); ++n) {
        const size_t first = letters.size();
        for (size_t at = 0; at < vocabulary[n].size();) {
            letters.push_back(utf8::next(vocabulary[n], at));
            words[n].signature |= uint64_t{1} << (is_digit(letters.back()) ? letters.back() - '0'
                                                                           : letters.back() % 64);
            words[n].digits += is_digit(letters.back());
        }
        words[n].letters = Letters(letters).substr(first);
    }
    return words;
}

bool is_subsequence(Letters part, Letters whole) {
    size_t found = 0;
    for (char32_t letter : whole) found += found < part.size() && part[found] == letter;
    return found == part.size();
}

bool is_transposition(Letters a, Letters b) {
    const size_t at = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
    return a.size() == b.size() && at + 1 < a.size() && a[at] == b[at + 1] && a[at + 1] == b[at] &&
           a.substr(at + 2) == b.substr(at + 2);
}

struct Side {
    const int32_t* words;
    const int32_t* fields;
    float* credits;
    size_t size;
    std::vector<size_t>& loose;  // the places of words that have no equal in their own field

    void raise(size_t at, float credit) const { credits[at] = std::max(credits[at], credit); }
};

class Matcher {
  public:
    void match(const WordRows& rows, const std::vector<Word>& words, int64_t i, int64_t j,
               float* out) {
        words_ = words.data();
        field_of_.resize(words.size(), -1);
        const Side a = side(rows, i, out, loose_[0]), b = side(rows, j, out + a.size, loose_[1]);
        find_equal(a, b);
        find_equal(b, a);
        for (size_t x : a.loose) {
            for (size_t y : b.loose) {
                if (a.words[x] == b.words[y]) continue;
                const bool same_field = a.fields[x] == b.fields[y];
                const float credit = likeness(words_[a.words[x]], words_[b.words[y]],
                                              same_field ? rows.short_credits[a.fields[x]] : 0);
                if (credit == 0) continue;
                a.raise(x, same_field ? credit : credit * kOtherField);
                b.raise(y, same_field ? credit : credit * kOtherField);
            }
        }
        find_runs(a, b);
        find_runs(b, a);
    }

  private:
    static Side side(const WordRows& rows, int64_t row, float* out, std::vector<size_t>& loose) {
        const int64_t first = rows.starts[row];
        return {rows.words + first, rows.fields + first, out,
                static_cast<size_t>(rows.starts[row + 1] - first), loose};
    }

    void find_equal(const Side& a, const Side& b) {
        constexpr int32_t kSeveral = INT32_MAX;
        for (size_t y = 0; y < b.size; ++y) {
            int32_t& field = field_of_[b.words[y]];
            field = field < 0 || field == b.fields[y] ? b.fields[y] : kSeveral;
        }
        a.loose.clear();
        for (size_t x = 0; x < a.size; ++x) {
            const int32_t field = field_of_[a.words[x]];
            const bool is_in_place = field == a.fields[x] || field == kSeveral;
            a.credits[x] = field < 0 ? 0 : is_in_place ? 1 : kOtherField;
            const size_t size = words_[a.words[x]].letters.size();
            if (!is_in_place && a.loose.size() < kMostLooseWords && size <= kMostLooseLetters)
                a.loose.push_back(x);
        }
        for (size_t y = 0; y < b.size; ++y) field_of_[b.words[y]] = -1;
    }

    float likeness(const Word& first, const Word& second, float short_credit) {
        const bool in_order = first.letters.size() <= second.letters.size();
        const Word &shorter = in_order ? first : second, &longer = in_order ? second : first;
        const size_t strays = std::bitset<64>(shorter.signature & ~longer.signature).count();
        if (strays > 2) return 0;
        const Letters a = shorter.letters, b = longer.letters;
        if (shorter.digits || longer.digits) {
            // "5" and "5th", or "tg1032" and "kxtg1032s", but not "1032" and "10325".
            const bool is_part = a.size() >= 4 ? b.find(a) != Letters::npos : starts_with(b, a);
            if (is_part && shorter.digits == longer.digits) return kPartOfCode;
            if (is_part && a.size() >= 5) return kCodeTypo;
            return b.size() >= 5 && strays < 2 && edits(a, b, 1) == 1 ? kCodeTypo : 0;
        }
        const size_t allowed = b.size() >= 8 ? 2 : b.size() >= 4 ? 1 : 0;
        const size_t distance = strays <= allowed ? edits(a, b, allowed) : allowed + 1;
        if (distance <= allowed) return distance == 1 ? kTypo : kTwoTypos;
        if (strays || a[0] != b[0]) return 0;
        if (a.size() >= 3 && starts_with(b, a)) return std::max(kStem, short_credit);
        return a.size() <= 4 && is_subsequence(a, b) ? short_credit : 0;
    }

    // More than `allowed` if it is over that.
    size_t edits(Letters shorter, Letters longer, size_t allowed) {
        if (allowed == 0 || longer.size() - shorter.size() > allowed) return allowed + 1;
        return is_transposition(shorter, longer) ? 1 : levenshtein_.distance(shorter, longer);
    }

    // A word of `a` that several neighbours in `b` spell, by all their letters or by their first.
    void find_runs(const Side& a, const Side& b) const {
        for (size_t x : a.loose) {
            const Word& word = words_[a.words[x]];
            for (size_t y = 0; y + 1 < std::min(b.size, 4 * kMostLooseWords); ++y) {
                if (words_[b.words[y]].letters[0] != word.letters[0]) continue;
                const auto credit_run = [&](size_t end, float credit) {
                    if (end < y + 2) return;
                    a.raise(x, credit);
                    for (size_t at = y; at < end; ++at) b.raise(at, credit);
                };
                const auto letters_at = [&](size_t at) {
                    const bool is_in_cell = at < b.size && b.fields[at] == b.fields[y];
                    return is_in_cell ? words_[b.words[at]].letters : Letters(U" ");
                };
                Letters rest = word.letters;
                size_t end = y;
                while (starts_with(rest, letters_at(end)))
                    rest.remove_prefix(letters_at(end++).size());
                if (rest.empty()) {
                    credit_run(end, 1);
                } else if (word.digits && word.letters.size() >= 5) {
                    if (starts_with(letters_at(end), rest)) credit_run(end + 1, kPartOfCode);
                    if (rest.size() <= 2 && !is_digit(rest[0])) credit_run(end, kPartOfCode);
                }
                if (word.digits || word.letters.size() < 3) continue;
                end = y;
                while (end - y < word.letters.size() && letters_at(end)[0] == word.letters[end - y])
                    ++end;
                if (end - y == word.letters.size()) credit_run(end, kAcronym);
            }
        }
    }

    const Word* words_ = nullptr;
    std::vector<int32_t> field_of_;  // by word; all -1 between calls
    std::vector<size_t> loose_[2];
    Levenshtein levenshtein_;
};

}  // namespace

void credit_words(const WordRows& rows, const int64_t* i, const int64_t* j, const int64_t* places,
                  size_t count, const RunOptions& options, float* out) {
    std::u32string letters;
    const std::vector<Word> words = decode(rows.vocabulary, letters);
    parallel_for<Matcher>(
        count, options, [](size_t) { return size_t{0}; },
        [&](Matcher& matcher, size_t n) {
            matcher.match(rows, words, i[n], j[n], out + places[n]);
        });
}

}  // namespace fastsim::linking
