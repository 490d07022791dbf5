// Each kernel against naive code, on every SIMD path that the CPU has. It needs no Python, so it
// also runs cross-compiled, under an emulator.
#include <algorithm>
#include <cstdio>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "expect.hpp"
#include "kernels/alignment.hpp"
#include "kernels/levenshtein_matrix.hpp"
#include "kernels/ngrams.hpp"
#include "kernels/word_order.hpp"
#include "simd/dot.hpp"

namespace fastsim {
namespace {

std::mt19937 engine(1);

size_t below(size_t limit) { return engine() % limit; }

WordList random_words(size_t count, size_t longest) {
    const char* characters[] = {"a", "b", "c", "é", "日", "😀"};
    WordList words;
    for (size_t i = 0; i < count; ++i) {
        const size_t alphabet = below(2) ? 3 : 6;
        std::string word;
        for (size_t left = below(longest + 1); left > 0; --left)
            word += characters[below(alphabet)];
        words.add(word);
    }
    return words;
}

size_t naive_distance(std::u32string_view a, std::u32string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char32_t character : a) {
        const std::vector<size_t> above = row;
        ++row[0];
        for (size_t j = 0; j < b.size(); ++j) {
            row[j + 1] = std::min({row[j] + 1, above[j + 1] + 1, above[j] + (character != b[j])});
        }
    }
    return row.back();
}

void test_levenshtein(size_t count, size_t longest) {
    static Levenshtein one_pair;
    static LevenshteinMatrix all_pairs;
    const WordList a = random_words(below(count), longest), b = random_words(below(count), longest);
    std::vector<int32_t> distances(a.size() * b.size());
    std::vector<float> similarities(distances.size());
    all_pairs.distances(a, b, distances.data());
    all_pairs.similarities(a, b, similarities.data());
    for (size_t cell = 0; cell < distances.size(); ++cell) {
        const std::u32string_view x = a[cell / b.size()], y = b[cell % b.size()];
        const size_t expected = naive_distance(x, y);
        expect(one_pair.distance(x, y) == expected, "edit distance");
        expect(static_cast<size_t>(distances[cell]) == expected, "matrix of distances");
        expect(similarities[cell] == adjusted_similarity(expected, x.size(), y.size()),
               "matrix of similarities");
    }
}

void test_dot_matrix(bool extreme) {
    const size_t rows = below(12), columns = below(12), dim = below(200);
    std::vector<std::vector<int8_t>> vectors(rows + columns, std::vector<int8_t>(dim));
    std::vector<const int8_t*> addresses;
    for (auto& vector : vectors) {
        for (int8_t& value : vector) {
            value = static_cast<int8_t>((extreme ? 254 * below(2) : below(255)) - 127);
        }
        addresses.push_back(vector.data());
    }
    std::vector<int32_t> dots(rows * columns, -1);
    simd::dot_matrix(addresses.data(), rows, addresses.data() + rows, columns, dim, dots.data());
    for (size_t cell = 0; cell < dots.size(); ++cell) {
        const auto &a = vectors[cell / columns], &b = vectors[rows + cell % columns];
        expect(dots[cell] == std::inner_product(a.begin(), a.end(), b.begin(), 0), "dot product");
    }
}

void test_alignment() {
    static GreedyAligner aligner;
    const size_t rows = below(70), columns = below(70);
    const auto threshold = static_cast<float>(below(20));
    std::vector<float> similarity(rows * columns);
    for (float& value : similarity) value = static_cast<float>(below(20));
    aligner.align(similarity.data(), rows, columns, threshold);

    std::vector<size_t> cells(similarity.size());
    std::iota(cells.begin(), cells.end(), 0);
    std::stable_sort(cells.begin(), cells.end(),
                     [&](size_t x, size_t y) { return similarity[x] > similarity[y]; });
    std::vector<int32_t> column_of(rows, -1), row_of(columns, -1);
    for (const size_t cell : cells) {
        const size_t row = cell / columns, column = cell % columns;
        if (similarity[cell] < threshold || column_of[row] >= 0 || row_of[column] >= 0) continue;
        column_of[row] = static_cast<int32_t>(column);
        row_of[column] = static_cast<int32_t>(row);
    }
    for (size_t i = 0; i < rows; ++i) expect(aligner.column_of(i) == column_of[i], "link of a row");
    for (size_t j = 0; j < columns; ++j) expect(aligner.row_of(j) == row_of[j], "link of a column");
}

void test_crossings() {
    static WordOrder order;
    std::vector<int32_t> values(below(200));
    for (int32_t& value : values) value = static_cast<int32_t>(below(50));
    uint64_t expected = 0;
    for (size_t j = 0; j < values.size(); ++j) {
        for (size_t i = 0; i < j; ++i) expected += values[i] > values[j];
    }
    expect(order.crossings(values.data(), values.size()) == expected, "count of crossings");
}

void test_ngrams(size_t longest) {
    static NgramCounter counter;
    const WordList texts = random_words(2, longest);
    NgramOverlap found[kMaxNgramOrder];
    counter.overlap(texts[0].data(), texts[0].size(), texts[1].data(), texts[1].size(),
                    kMaxNgramOrder, found);
    for (size_t order = 1; order <= kMaxNgramOrder; ++order) {
        std::map<std::u32string_view, std::array<uint64_t, 2>> counts;
        for (size_t side = 0; side < 2; ++side) {
            for (size_t at = 0; at + order <= texts[side].size(); ++at) {
                ++counts[texts[side].substr(at, order)][side];
            }
        }
        uint64_t dot = 0, matches = 0, squares = 0;
        for (const auto& [ngram, count] : counts) {
            dot += count[0] * count[1];
            matches += std::min(count[0], count[1]);
            squares += count[0] * count[0];
        }
        const NgramOverlap& o = found[order - 1];
        expect(o.dot == dot && o.matches == matches && o.squares_a == squares, "n-gram counts");
        expect(o.distinct_a + o.distinct_b - o.shared == counts.size(), "n-gram sets");
    }
}

}  // namespace
}  // namespace fastsim

int main() {
    using namespace fastsim;
    on_each_path([](const char* level) {
        for (int round = 0; round < 100; ++round) {
            test_levenshtein(40, 18);
            test_levenshtein(8, 70);
            test_levenshtein(3, 300);
            test_dot_matrix(false);
            test_dot_matrix(true);
            test_alignment();
            test_crossings();
            test_ngrams(8);
            test_ngrams(300);
        }
        std::printf("kernels: the %s path passes\n", level);
    });
}
