#include "metrics/meteor/sentence.hpp"

namespace fastsim::meteor {

// The tables are far larger than the cache, so each step is taken for all words together, and
// asks for what the next step will read.
void Sentence::analyse(const std::vector<std::string_view>& tokens, const Lexicon& lexicon,
                       std::string& buffer) {
    const auto size = static_cast<uint32_t>(tokens.size());
    words.resize(size);
    stems.resize(size);
    synsets.clear();
    phrases.clear();
    blocks.assign(1, {0, 0});
    for (uint32_t i = 0; i < size; ++i) {
        words[i].hash = hash_padded(tokens[i]);
        lexicon.words().prefetch(words[i].hash);
    }
    for (Word& word : words) {
        word.id = lexicon.words().find(word.hash);
        if (word.id != Vocabulary::kUnknown) __builtin_prefetch(&lexicon.entry(word.id));
    }
    for (uint32_t i = 0; i < size; ++i) {
        const Lexicon::Entry entry = words[i].id == Vocabulary::kUnknown
                                         ? lexicon.entry_of_unknown(tokens[i], buffer)
                                         : lexicon.entry(words[i].id);
        words[i].is_function_word = entry.is_function_word;
        stems[i] = {entry.stem, i, 1};
        for (uint32_t synset : lexicon.synsets(entry)) synsets.push_back({synset, i, 1});
        if (entry.phrase != Lexicon::kNoPhrase) phrases.push_back({entry.phrase, i, 1});
        if ((i + 1) % kBlockWords == 0 || i + 1 == size) {
            find_longer_phrases(lexicon);
            blocks.push_back(
                {static_cast<uint32_t>(synsets.size()), static_cast<uint32_t>(phrases.size())});
        }
    }
}

// Grows the one-word phrases of the last block, a word at a time.
void Sentence::find_longer_phrases(const Lexicon& lexicon) {
    const auto next_word = [&](const Keyed<uint32_t>& phrase) {
        const size_t end = phrase.start + phrase.length;
        return end < words.size() ? words[end].id : Vocabulary::kUnknown;
    };
    const auto prefetch = [&](const Keyed<uint32_t>& phrase) {
        lexicon.prefetch_extension(phrase.key, next_word(phrase));
        lexicon.prefetch_paraphrases(phrase.key);
    };
    const size_t first = blocks.back().phrase;
    for (size_t i = first; i < phrases.size(); ++i) prefetch(phrases[i]);
    for (size_t i = first; i < phrases.size(); ++i) {
        Keyed<uint32_t> phrase = phrases[i];
        __builtin_prefetch(lexicon.paraphrases(phrase.key).data());
        phrase.key = lexicon.extend(phrase.key, next_word(phrase));
        if (phrase.key == Lexicon::kNoPhrase) continue;
        ++phrase.length;
        prefetch(phrase);
        phrases.push_back(phrase);
    }
}

}  // namespace fastsim::meteor
