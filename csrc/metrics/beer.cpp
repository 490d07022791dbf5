#include "metrics/beer.hpp"

#include "text/utf8.hpp"

namespace fastsim {
namespace {

constexpr int32_t kNone = -1;

struct Overlap {
    uint64_t matches, hypothesis, reference;

    bool is_undefined() const { return hypothesis + reference == 0; }

    // Writes precision, recall and F, and returns the next free place.
    double* write(double* out) const {
        const auto share = [](double part, double whole) { return part / std::max(whole, 1.0); };
        *out++ = share(matches, hypothesis);
        *out++ = share(matches, reference);
        *out++ = share(2 * matches, hypothesis + reference);
        return out;
    }
};

const std::u32string& decode(std::string_view text, std::u32string& out) {
    out.clear();
    for (size_t at = 0; at < text.size();) out.push_back(utf8::next(text, at));
    return out;
}

double* write_character_measures(const Text& hypothesis, const Text& reference,
                                 Beer::Scratch& scratch, double* out) {
    NgramOverlap orders[Beer::kCharacterOrders];
    const auto count = [&](const auto& a, const auto& b) {
        scratch.ngrams.overlap(a.data(), a.size(), b.data(), b.size(), Beer::kCharacterOrders,
                               orders);
    };
    if (hypothesis.is_ascii() && reference.is_ascii()) {
        count(hypothesis.lower(), reference.lower());
    } else {
        count(decode(hypothesis.lower(), scratch.hypothesis_characters),
              decode(reference.lower(), scratch.reference_characters));
    }
    // An order that is too long for both texts repeats the one before it.
    Overlap last{};
    for (const NgramOverlap& order : orders) {
        const Overlap overlap{order.matches, order.total_a, order.total_b};
        if (!overlap.is_undefined()) last = overlap;
        out = last.write(out);
    }
    return out;
}

// Links equal words, left to right. A word takes the place just after the last link if it can,
// and else the first free one. Calls linked(token) for each, and leaves their permutation.
template <class Linked>
void link_equal_words(Span<Token> hypothesis, Span<Token> reference, Beer::Scratch& s,
                      Linked linked) {
    const auto size = static_cast<int32_t>(reference.size());
    s.ids.reset(size);
    s.first_free.assign(size, kNone);
    s.next_equal.resize(size);
    for (int32_t j = size - 1; j >= 0; --j) {
        int32_t& first = s.first_free[s.ids.add(reference[j].hash)];
        s.next_equal[j] = first;
        first = j;
    }
    std::vector<int32_t>& taken = s.rank;
    taken.assign(size, 0);
    s.permutation.clear();
    int32_t following = 0;
    for (const Token& token : hypothesis) {
        int32_t place = following;
        if (place == size || taken[place] || reference[place].hash != token.hash) {
            const uint32_t id = s.ids.find(token.hash);
            if (id == SymbolIds::kAbsent) continue;
            int32_t& first = s.first_free[id];
            while (first != kNone && taken[first]) first = s.next_equal[first];
            if (first == kNone) continue;
            place = first;
        }
        taken[place] = 1;
        following = place + 1;
        s.permutation.push_back(place);
        linked(token);
    }
    for (int32_t j = 1; j < size; ++j) s.rank[j] += s.rank[j - 1];
    for (int32_t& place : s.permutation) place = s.rank[place] - 1;
}

// Order counts only as far as the words are shared, so each measure is scaled by their F.
void write_order_measures(double word_f, Beer::Scratch& scratch, double* out) {
    const std::vector<int32_t>& permutation = scratch.permutation;
    const uint64_t crossings = scratch.order.crossings(permutation.data(), permutation.size());
    const TreeShape shape = crossings ? scratch.tree.factorize(permutation) : TreeShape{};
    const double most_nodes = std::max(static_cast<double>(permutation.size()) - 1, 1.0);
    for (const double measure :
         {(1 + tau_from_crossings(crossings, permutation.size())) / 2,
          crossings ? shape.straight / most_nodes : 1.0, 1 - shape.inverted / most_nodes,
          1 - shape.four_way / most_nodes, 1 - shape.wider / most_nodes, shape.tree_share}) {
        *out++ = word_f * measure;
    }
}

}  // namespace

Beer::Beer(const Arrays& arrays)
    : function_words_(arrays.get<uint8_t>("function_words")),
      weights_(arrays.get<float>("weights", kMeasures)) {}

double* Beer::write_word_measures(Span<Token> hypothesis, Span<Token> reference, Scratch& scratch,
                                  double* out) const {
    Overlap function{};
    for (const Token& token : hypothesis) function.hypothesis += is_function_word(token);
    for (const Token& token : reference) function.reference += is_function_word(token);
    link_equal_words(hypothesis, reference, scratch,
                     [&](const Token& token) { function.matches += is_function_word(token); });
    const Overlap all{scratch.permutation.size(), hypothesis.size(), reference.size()};
    const Overlap content{all.matches - function.matches, all.hypothesis - function.hypothesis,
                          all.reference - function.reference};
    // A class that neither text has takes the values of all words.
    for (const Overlap& words : {function, content, all}) {
        out = (words.is_undefined() ? all : words).write(out);
    }
    return out;
}

double Beer::score(const Text& hypothesis, const Text& reference, Scratch& scratch) const {
    std::array<double, kMeasures> measures;
    double* out = write_character_measures(hypothesis, reference, scratch, measures.data());
    out = write_word_measures(hypothesis.tokens(), reference.tokens(), scratch, out);
    write_order_measures(out[-1], scratch, out);
    double sum = 0;
    for (size_t i = 0; i < kMeasures; ++i) sum += weights_[i] * measures[i];
    return std::clamp(sum, 0.0, 1.0);
}

}  // namespace fastsim
