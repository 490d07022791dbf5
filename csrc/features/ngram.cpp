// The 18 n-gram features of the Asiya toolkit, as SAARSHEFF used them (Tan et al. 2016).
// Twin: tests/reference/ngram_features.py.
#include <algorithm>
#include <string>
#include <vector>

#include "engine/plan.hpp"
#include "kernels/ngrams.hpp"
#include "text/utf8.hpp"

namespace fastsim {
namespace {

constexpr size_t kLowestOrder = 2, kHighestOrder = 5;
constexpr size_t kCognateLetters = 4;

// Emoji and the other symbols beyond these blocks carry meaning, and stay.
bool is_punctuation(char32_t code) {
    const bool in_blocks =
        code < 0x2070 || (code >= 0x3000 && code < 0x3040) || (code >= 0xFF00 && code < 0xFF66);
    return in_blocks && unicode::classify(code) == unicode::Class::symbol;
}

// The first few letters of a word, or nothing if it is shorter.
std::string_view cognate_prefix(std::string_view word) {
    size_t at = 0;
    for (size_t letters = 0; letters < kCognateLetters; ++letters) {
        if (at == word.size()) return {};
        utf8::next(word, at);
    }
    return word.substr(0, at);
}

// The three sequences that are compared.
class NgramLayer {
  public:
    struct Data {
        std::vector<char32_t> characters;  // lower-cased, without punctuation
        std::vector<uint64_t> tokens;      // case kept
        std::vector<uint64_t> cognates;
        size_t length = 0;
    };

    explicit NgramLayer(Plan&) {
        for (char32_t code = 0; code < 0x80; ++code) keeps_ascii_[code] = !is_punctuation(code);
    }

    void analyse(const Document& text, Data& data) const {
        read_characters(text.lower(), data);
        data.tokens.clear();
        data.cognates.clear();
        for (const Token& token : text.tokens()) {
            data.tokens.push_back(hash_padded(text.normal(token)));
            if (!token.is_word()) {
                data.cognates.push_back(token.hash);
            } else if (const auto prefix = cognate_prefix(text.lower(token)); !prefix.empty()) {
                data.cognates.push_back(hash_padded(prefix));
            }
        }
    }

  private:
    void read_characters(std::string_view lower, Data& data) const {
        data.characters.resize(lower.size());
        size_t kept = 0, length = 0;
        for (size_t at = 0; at < lower.size(); ++length) {
            const char32_t code = utf8::next(lower, at);
            data.characters[kept] = code;
            kept += code < 0x80 ? keeps_ascii_[code] : !is_punctuation(code);
        }
        data.characters.resize(kept);
        data.length = length;
    }

    bool keeps_ascii_[0x80];
};

class NgramGroup {
  public:
    using Scratch = NgramCounter;

    explicit NgramGroup(Plan& plan) : layer_(plan.layer<NgramLayer>()) {}

    std::vector<std::string> columns() const {
        std::vector<std::string> names;
        const auto add_orders = [&](const std::string& kind) {
            for (size_t order = kLowestOrder; order <= kHighestOrder; ++order) {
                names.push_back("NGRAM-" + kind + std::to_string(order) + "ngrams");
            }
        };
        add_orders("cosChar");
        add_orders("cosTok");
        add_orders("jacChar");
        names.push_back("NGRAM-jacCognates");
        add_orders("jacTok");
        names.push_back("NGRAM-lenratio");
        return names;
    }

    void compute(const Document& first, const Document& second, Scratch& counter,
                 float* row) const {
        const NgramLayer::Data &a = first[layer_], &b = second[layer_];
        const auto compare = [&](const auto& left, const auto& right, size_t orders, auto* out) {
            counter.overlap(left.data(), left.size(), right.data(), right.size(), orders, out);
        };
        NgramOverlap characters[kHighestOrder], tokens[kHighestOrder], cognates;
        compare(a.characters, b.characters, kHighestOrder, characters);
        compare(a.tokens, b.tokens, kHighestOrder, tokens);
        compare(a.cognates, b.cognates, 1, &cognates);

        const auto put_orders = [&](const NgramOverlap* overlaps, auto measure) {
            for (size_t order = kLowestOrder; order <= kHighestOrder; ++order) {
                *row++ = static_cast<float>((overlaps[order - 1].*measure)());
            }
        };
        put_orders(characters, &NgramOverlap::cosine);
        put_orders(tokens, &NgramOverlap::cosine);
        put_orders(characters, &NgramOverlap::jaccard);
        *row++ = static_cast<float>(cognates.jaccard());
        put_orders(tokens, &NgramOverlap::jaccard);
        const auto [shorter, longer] = std::minmax(a.length, b.length);
        *row = static_cast<float>(shorter) / static_cast<float>(longer);
    }

  private:
    Layer<NgramLayer> layer_;
};

FASTSIM_FEATURE_GROUP(NgramGroup, "ngram");

}  // namespace
}  // namespace fastsim
