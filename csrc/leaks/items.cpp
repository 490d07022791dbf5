#include "leaks/items.hpp"

#include <unordered_map>

namespace fastsim::leaks {
namespace {

// These say that there is a task, and not which. A rewording changes them freely.
constexpr std::string_view kTaskWords =
    "write implement create define develop function routine program script code "
    "find compute calculate determine decide evaluate solve check verify test whether "
    "give given specified return output tell name state identify show display "
    "following correct answer question choose select please use";

// A sentence is part of a prompt if this many items have it; or half of them, and at least three.
constexpr size_t kManyItems = 20, kFewestItems = 3;
constexpr size_t kShortestRest = 4;  // terms

struct Sentence {
    size_t first, last;
    uint64_t hash;
};

std::vector<Sentence> sentences_of(Terms item) {
    std::vector<Sentence> sentences;
    for (size_t at = 0; at < item.size(); ++at) {
        if (at == 0 || item[at].before >= Break::sentence) sentences.push_back({at, at, 0});
        sentences.back().last = at + 1;
        sentences.back().hash = hash_mix(sentences.back().hash, item[at].spelling);
    }
    return sentences;
}

// Training text may hold an item without the prompt that the test set puts around it.
void remove_prompts(std::vector<std::vector<Term>>& items) {
    std::unordered_map<uint64_t, size_t> counts;
    for (const auto& item : items) {
        for (const Sentence& sentence : sentences_of(item)) ++counts[sentence.hash];
    }
    const size_t least = std::clamp((items.size() + 1) / 2, kFewestItems, kManyItems);
    const auto is_own = [&](const Sentence& sentence) { return counts[sentence.hash] < least; };
    for (auto& item : items) {
        const std::vector<Sentence> sentences = sentences_of(item);
        const auto first = std::find_if(sentences.begin(), sentences.end(), is_own);
        if (first == sentences.end()) continue;
        const auto last = std::find_if(sentences.rbegin(), sentences.rend(), is_own);
        if (last->last - first->first >= kShortestRest)
            item = std::vector(item.begin() + first->first, item.begin() + last->last);
    }
}

}  // namespace

Items::Items(std::vector<std::vector<Term>> items, const terms::Reader& reader)
    : items_(std::move(items)), demands_(reader) {
    Text line;
    std::vector<Term> task_words;
    reader.read(kTaskWords, line, task_words);
    task_words_.reset(task_words.size());
    for (const Term& word : task_words) task_words_.add(word.key);

    size_t total = 0;
    for (const auto& terms : items_) total += terms.size();
    keys_.reset(total);
    std::vector<size_t> last_holder;
    for (size_t item = 0; item < size(); ++item) {
        for (const Term& term : items_[item]) {
            const uint32_t key = keys_.add(term.key);
            if (key == holders_.size()) holders_.push_back(0), last_holder.push_back(SIZE_MAX);
            holders_[key] += last_holder[key] != item;
            last_holder[key] = item;
        }
    }
    remove_prompts(items_);
    // Close to an inverse document frequency, scaled to 0..1. Roots have the same bits in every
    // maths library, and logarithms don't. The items that are added keep a tiny set from deciding.
    constexpr float kAddedItems = 8;
    for (size_t others = 0; others <= size(); ++others) {
        const float share = static_cast<float>(others) / (static_cast<float>(size()) + kAddedItems);
        discounts_.push_back(1 - std::sqrt(share));
    }
}

}  // namespace fastsim::leaks
