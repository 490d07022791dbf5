#include "metrics/meteor/lexicon.hpp"

#include <utility>

#include "metrics/meteor/stemmer.hpp"

namespace fastsim::meteor {
namespace {

// These keep the work on one word bounded, whatever a file holds.
constexpr size_t kMaxSynsets = 127, kMaxBases = 6, kMaxParaphrases = 4096;

// WordNet's rules for regular inflections: an ending, and what the base form has in its place.
constexpr std::pair<std::string_view, std::string_view> kEndings[] = {
    {"s", ""},      {"ses", "s"}, {"xes", "x"}, {"zes", "z"}, {"ches", "ch"}, {"shes", "sh"},
    {"men", "man"}, {"ies", "y"}, {"es", "e"},  {"es", ""},   {"ed", "e"},    {"ed", ""},
    {"ing", "e"},   {"ing", ""},  {"er", ""},   {"est", ""},  {"er", "e"},    {"est", "e"}};

bool ends_with(std::string_view word, std::string_view ending) {
    return word.size() >= ending.size() && word.back() == ending.back() &&
           word.substr(word.size() - ending.size()) == ending;
}

// Reads LEB128 numbers: seven bits a byte, lowest first.
class NumberReader {
  public:
    explicit NumberReader(Span<uint8_t> bytes) : at_(bytes.begin()), end_(bytes.end()) {
        check(bytes.size() < INT32_MAX, "an array is over 2 GB");
    }

    bool done() const { return at_ == end_; }
    size_t count() const {
        return std::count_if(at_, end_, [](uint8_t byte) { return byte < 128; });
    }

    uint32_t next_below(size_t limit) {
        uint64_t value = 0;
        for (int shift = 0;; shift += 7) {
            check(!done() && shift < 35, "a number is cut short or too long");
            value |= uint64_t{*at_ & 127u} << shift;
            if (*at_++ < 128) break;
        }
        check(value < limit, "a number is out of range");
        return static_cast<uint32_t>(value);
    }

  private:
    const uint8_t *at_, *end_;
};

// Each row is its length, then the steps from 0 to each of its rising values.
Lists read_lists(Span<uint8_t> bytes, size_t rows, size_t max_length, size_t limit) {
    NumberReader numbers(bytes);
    Lists lists;
    lists.offsets.reserve(rows + 1);
    lists.values.reserve(numbers.count());
    while (!numbers.done()) {
        uint32_t value = 0;
        for (uint32_t left = numbers.next_below(max_length + 1); left > 0; --left) {
            value += numbers.next_below(limit - value);
            lists.values.push_back(value);
        }
        lists.end_row();
    }
    check(lists.size() == rows, "a list has the wrong number of rows");
    return lists;
}

uint64_t hash_of_stem(std::string_view word, std::string& buffer) {
    stem_porter2002(buffer.assign(word));
    return hash_word(buffer);
}

}  // namespace

Lexicon::Lexicon(const Arrays& arrays) : words_(arrays.get<uint8_t>("words")) {
    read_words(arrays);
    read_phrases(arrays, read_paraphrases(arrays));
}

int32_t Lexicon::regular_base(std::string_view word, std::string& buffer) const {
    if (word.size() <= 2 || ends_with(word, "ss")) return Vocabulary::kUnknown;
    for (const auto& [ending, replacement] : kEndings) {
        if (!ends_with(word, ending)) continue;
        buffer.assign(word.substr(0, word.size() - ending.size())).append(replacement);
        const int32_t base = words_.find(buffer);
        if (base != Vocabulary::kUnknown && !synsets_[base].empty()) return base;
    }
    return Vocabulary::kUnknown;
}

Lexicon::Entry Lexicon::entry_of_unknown(std::string_view word, std::string& buffer) const {
    Entry entry{hash_of_stem(word, buffer)};
    if (const int32_t base = regular_base(word, buffer); base != Vocabulary::kUnknown) {
        entry.first_synset = synsets_.offsets[base];
        entry.synset_count = static_cast<uint16_t>(synsets_[base].size());
    }
    // Text that was not normalised keeps its capitals, but "The" is still a function word.
    if (word[0] >= 'A' && word[0] <= 'Z') {
        for (char& c : buffer.assign(word))
            c = static_cast<char>(c >= 'A' && c <= 'Z' ? c + 32 : c);
        const int32_t lower = words_.find(buffer);
        entry.is_function_word = lower != Vocabulary::kUnknown && entries_[lower].is_function_word;
    }
    return entry;
}

void Lexicon::read_words(const Arrays& arrays) {
    const size_t count = words_.size();
    synsets_ = read_lists(arrays.get<uint8_t>("synsets"), count, kMaxSynsets, UINT32_MAX);
    const Lists irregular = read_lists(arrays.get<uint8_t>("bases"), count, kMaxBases, count);
    std::string buffer;
    std::vector<uint32_t> sources;
    entries_.reserve(count);
    for (uint32_t word = 0; word < count; ++word) {
        sources.assign(irregular[word].begin(), irregular[word].end());
        if (sources.empty()) {
            const int32_t base = regular_base(words_.word(word), buffer);
            if (base != Vocabulary::kUnknown) sources.push_back(base);
        }
        if (sources.empty() || !synsets_[word].empty()) sources.push_back(word);
        size_t row = sources[0];
        if (sources.size() > 1) {
            row = synsets_.size();
            for (uint32_t source : sources) {
                for (size_t i = 0; i < synsets_[source].size(); ++i) {
                    synsets_.values.push_back(uint32_t{synsets_[source][i]});
                }
            }
            check(synsets_.values.size() < INT32_MAX, "words inherit too many synsets");
            synsets_.end_row();
        }
        entries_.push_back({hash_of_stem(words_.word(word), buffer),
                            {},
                            synsets_.offsets[row],
                            static_cast<uint16_t>(synsets_[row].size())});
    }
    synsets_.values.resize(synsets_.values.size() + kSynsetPadding);
    for (uint32_t word : arrays.indices<uint32_t>("function_words", count)) {
        entries_[word].is_function_word = true;
    }
}

// Returns our number for each phrase of the file.
std::vector<uint32_t> Lexicon::read_paraphrases(const Arrays& arrays) {
    const Span<uint8_t> bytes = arrays.get<uint8_t>("paraphrases");
    const size_t count = 1 + NumberReader(arrays.get<uint8_t>("phrases")).count();
    const Lists lists = read_lists(bytes, count, kMaxParaphrases, count);
    std::vector<uint32_t> numbers(count);
    for (uint32_t phrase = 0; phrase < count; ++phrase)
        numbers[phrase] = lists.offsets[phrase] + phrase;
    paraphrases_.resize(count + lists.values.size());
    uint32_t* out = paraphrases_.data();
    for (size_t phrase = 0; phrase < count; ++phrase) {
        *out++ = static_cast<uint32_t>(lists[phrase].size());
        for (uint32_t paraphrase : lists[phrase]) *out++ = numbers[paraphrase];
    }
    return numbers;
}

void Lexicon::read_phrases(const Arrays& arrays, const std::vector<uint32_t>& numbers) {
    edges_.resize(2 * numbers.size());
    Phrase* prefixes[kMaxPhraseWords] = {};  // of the last phrase, by length - 1
    uint64_t keys[kMaxPhraseWords] = {};     // likewise
    std::vector<uint64_t> hashes(words_.size());
    for (size_t word = 0; word < hashes.size(); ++word) hashes[word] = hash_word(words_.word(word));
    size_t last_length = 0;
    NumberReader codes(arrays.get<uint8_t>("phrases"));
    for (size_t phrase = 1; phrase < numbers.size(); ++phrase) {
        const uint32_t code = codes.next_below(words_.size() * kMaxPhraseWords);
        const size_t words_before = code % kMaxPhraseWords;
        const auto word = static_cast<int32_t>(code / kMaxPhraseWords);
        check(words_before <= last_length, "a phrase comes before its own beginning");
        last_length = words_before + 1;
        const uint64_t key = longer_key(words_before ? keys[words_before - 1] : 0, hashes[word]);
        keys[words_before] = key;
        if (words_before == 0) {
            prefixes[0] = &entries_[word].phrase;
        } else {
            Phrase& shorter = *prefixes[words_before - 1];
            shorter.followers |= Phrase::bit_of(word);
            Edge& edge = edges_[slot(shorter.number, word, key)] = {shorter.number, word, {}};
            prefixes[words_before] = &edge.longer;
        }
        *prefixes[words_before] = {numbers[phrase], 0};
    }
}

}  // namespace fastsim::meteor
