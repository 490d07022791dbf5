// NaCTeM's paraphrase score, from each side: the mean over a text's words, weighted by length, of
// the best score with a word of the other text. Twin: tests/reference/macro.py.
#include "lexical/paraphrase.hpp"

#include <algorithm>

#include "lexical/stop_words.hpp"

namespace fastsim {
namespace {

float character_count(const Text& text, const Token& token) {
    if (text.is_ascii()) return static_cast<float>(token.size);
    const std::string_view word = text.lower(token);
    const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    return static_cast<float>(std::count_if(word.begin(), word.end(), starts_character));
}

class ParaphraseGroup {
  public:
    struct Word {
        uint64_t hash;
        uint32_t id;
        float length, best;
    };
    struct Scratch {
        std::vector<Word> left, right;
    };

    explicit ParaphraseGroup(Plan& plan)
        : table_(plan.resource<Paraphrases>()),
          ids_(plan.layer<ParaphraseLayer>()),
          words_(plan.layer<WordsLayer>()) {}

    std::vector<std::string> columns() const {
        return {"paraphrase_score", "paraphrase_score_reverse"};
    }

    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        gather(a, scratch.left);
        gather(b, scratch.right);
        match(scratch.left, scratch.right);
        match(scratch.right, scratch.left);
        row[0] = weighted_mean(scratch.left);
        row[1] = weighted_mean(scratch.right);
    }

  private:
    void gather(const Document& text, std::vector<Word>& words) const {
        words.clear();
        for (uint32_t i : text[words_].positions) {
            const Token& token = text.tokens()[i];
            words.push_back({token.hash, text[ids_].ids[i], character_count(text, token), 0});
        }
    }

    void match(std::vector<Word>& words, const std::vector<Word>& others) const {
        for (Word& x : words) {
            bool has_equal = false;  // where it is would be a coin toss, so no early exit
            for (const Word& y : others) has_equal |= x.hash == y.hash;
            float best = has_equal;
            if (!has_equal) {
                for (const Word& y : others) best = std::max(best, table_.score(x.id, y.id));
            }
            x.best = best;
        }
    }

    static float weighted_mean(const std::vector<Word>& words) {
        float sum = 0, length = 0;
        for (const Word& word : words) {
            sum += word.length * word.best;
            length += word.length;
        }
        return sum / length;
    }

    const Paraphrases& table_;
    Layer<ParaphraseLayer> ids_;
    Layer<WordsLayer> words_;
};

FASTSIM_FEATURE_GROUP(ParaphraseGroup, "paraphrase");

}  // namespace
}  // namespace fastsim
