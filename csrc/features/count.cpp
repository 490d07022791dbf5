// NaCTeM's measures on count vectors: the cosine of the summed vectors, and the average maximum
// cosine. An unknown word is a context of its own. Twin: tests/reference/count.py.
#include "lexical/count.hpp"

#include <algorithm>

#include "lexical/cosine.hpp"
#include "lexical/stop_words.hpp"

namespace fastsim {
namespace {

// A distinct term of a text, or a distinct unknown word.
struct Word {
    uint64_t key;  // the term, or the unknown word's hash
    uint32_t count;
    float inverse_norm;
    Span<uint32_t> row;  // empty if unknown
};

template <class Words>
auto* find_word(Words& words, uint64_t key) {
    const auto found =
        std::find_if(words.begin(), words.end(), [key](const Word& w) { return w.key == key; });
    return found == words.end() ? nullptr : &*found;
}

class CountLayer {
  public:
    struct Data {
        std::vector<Word> words;
        size_t length, entries;  // tokens; the sizes of the rows in all
        int64_t unknown_square;
    };

    explicit CountLayer(Plan& plan)
        : vectors_(plan.resource<CountVectors>()), words_(plan.layer<WordsLayer>()) {}

    void analyse(const Document& text, Data& data) const {
        const Span<Token> tokens = text.tokens();
        const std::vector<uint32_t>& positions = text[words_].positions;
        for (uint32_t i : positions) vectors_.terms().prefetch(tokens[i].hash);
        data.words.clear();
        for (uint32_t i : positions) add(tokens[i].hash, data.words);

        data.length = positions.size();
        data.entries = 0;
        data.unknown_square = 0;
        for (const Word& word : data.words) {
            data.entries += word.row.size();
            data.unknown_square += word.row.empty() * word.count * word.count;
        }
        data.unknown_square *= vectors_.mean_square();
    }

  private:
    void add(uint64_t hash, std::vector<Word>& words) const {
        const uint32_t term = vectors_.terms().find(hash);
        const bool known = term != vectors_.terms().unknown();
        if (Word* seen = find_word(words, known ? term : hash)) {
            ++seen->count;
        } else if (known) {
            const Span<uint32_t> row = vectors_.row(term);
            __builtin_prefetch(row.begin());
            __builtin_prefetch(row.end() - 1);
            words.push_back({term, 1, vectors_.inverse_norm(term), row});
        } else {
            words.push_back({hash, 1, 0, {}});
        }
    }

    const CountVectors& vectors_;
    Layer<WordsLayer> words_;
};

// The second text is spread over a table of contexts, and the first is then read against it: the
// work grows with the contexts that the words have and share, not with the pairs of words.
class CountGroup {
  public:
    struct Cell {
        uint32_t a, b;  // each text's summed weight
        uint32_t last;  // the newest link with this context, or 0
    };
    struct Link {
        uint32_t previous;
        uint16_t word, weight;
    };
    struct Scratch {
        std::vector<Cell> cells;  // all zero between pairs
        std::vector<Link> links;
        std::vector<uint32_t> dots;  // of one word with each of the second text; likewise zero
    };

    explicit CountGroup(Plan& plan)
        : vectors_(plan.resource<CountVectors>()), layer_(plan.layer<CountLayer>()) {}

    std::vector<std::string> columns() const { return {"count_sum_cosine", "count_max_cosine"}; }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        const CountLayer::Data &left = a[layer_], &right = b[layer_];
        scratch.cells.resize(vectors_.contexts());
        if (scratch.links.size() <= right.entries) scratch.links.resize(right.entries + 1);
        if (scratch.dots.size() < right.words.size()) scratch.dots.resize(right.words.size());

        const int64_t bb = right.unknown_square + spread(right.words, scratch);
        int64_t aa = left.unknown_square, ab = 0;
        float maxima = 0;
        Cell* cells = scratch.cells.data();
        for (const Word& word : left.words) {
            for (uint32_t entry : word.row) {
                Cell& cell = cells[CountVectors::context(entry)];
                const int64_t weight = word.count * CountVectors::weight(entry);
                ab += weight * cell.b;
                aa += weight * (2 * cell.a + weight);
                cell.a += weight;
            }
            const Word* same = find_word(right.words, word.key);
            if (same && word.row.empty()) ab += vectors_.mean_square() * word.count * same->count;
            maxima += word.count * (same ? 1 : best_cosine(word, right.words, scratch));
        }
        row[0] = cosine_of(ab, aa, bb);
        row[1] = maxima / static_cast<float>(std::max(left.length, right.length));

        for (const CountLayer::Data* text : {&left, &right}) {
            for (const Word& word : text->words) {
                for (uint32_t entry : word.row) cells[CountVectors::context(entry)] = {};
            }
        }
    }

  private:
    // Returns the square of the summed vector: adding w to a sum s adds w (2 s + w) to its square.
    static int64_t spread(const std::vector<Word>& words, Scratch& scratch) {
        Cell* cells = scratch.cells.data();
        Link* links = scratch.links.data();
        int64_t square = 0;
        uint32_t link = 0;
        for (uint16_t j = 0; j < words.size(); ++j) {
            const uint32_t count = words[j].count;
            for (uint32_t entry : words[j].row) {
                Cell& cell = cells[CountVectors::context(entry)];
                const uint16_t weight = CountVectors::weight(entry);
                const int64_t added = count * weight;
                square += added * (2 * cell.b + added);
                cell.b += added;
                links[++link] = {cell.last, j, weight};
                cell.last = link;
            }
        }
        return square;
    }

    static float best_cosine(const Word& word, const std::vector<Word>& others, Scratch& scratch) {
        const Link* links = scratch.links.data();
        uint32_t* dots = scratch.dots.data();
        for (uint32_t entry : word.row) {
            const Cell& cell = scratch.cells[CountVectors::context(entry)];
            for (uint32_t at = cell.last; at != 0; at = links[at].previous) {
                dots[links[at].word] += CountVectors::weight(entry) * links[at].weight;
            }
        }
        float best = 0;
        for (size_t j = 0; j < others.size(); ++j) {
            best = std::max(best, static_cast<float>(dots[j]) * others[j].inverse_norm);
            dots[j] = 0;
        }
        return std::min(1.0f, best * word.inverse_norm);
    }

    const CountVectors& vectors_;
    Layer<CountLayer> layer_;
};

FASTSIM_FEATURE_GROUP(CountGroup, "count", 1);

}  // namespace
}  // namespace fastsim
