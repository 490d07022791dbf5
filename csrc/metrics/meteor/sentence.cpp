#include "metrics/meteor/sentence.hpp"

#include <utility>

// The tables are far larger than the cache. So each step is taken for a whole block of words, asks
// for what the next step will read, and avoids branches on what it has just read.

#include "base/compiler.hpp"

namespace fastsim::meteor {
namespace {

template <class T>
T* room_for(std::vector<T>& items, size_t used, size_t more) {
    if (items.size() < used + more) items.resize(used + more);
    return items.data() + used;
}

void find_ids(const Lexicon& lexicon, Span<Word> likely, std::vector<Word>& words) {
    constexpr size_t kMostSkipped = 3;
    const Word* next = likely.begin();
    for (Word& word : words) {
        const Word* end = next + std::min<size_t>(likely.end() - next, kMostSkipped + 1);
        const Word* same = next;
        while (same != end && same->hash != word.hash) ++same;
        if (FASTSIM_LIKELY(same != end)) {
            word.id = same->id;
            next = same + 1;
        } else {
            word.id = lexicon.words().find(word.hash);
            if (word.id != Vocabulary::kUnknown) prefetch_line(&lexicon.entry(word.id));
        }
    }
}

}  // namespace

void Analyser::analyse(const std::vector<std::string_view>& tokens, const Lexicon& lexicon,
                       Sentence& out, Span<Word> likely) {
    out.words.resize(tokens.size());
    for (size_t i = 0; i < tokens.size(); ++i) {
        out.words[i].hash = hash_padded(tokens[i]);
        if (likely.empty()) lexicon.words().prefetch(out.words[i].hash);
    }
    find_ids(lexicon, likely, out.words);
    out.stems.resize(tokens.size());
    out.blocks.assign(1, {0, 0});
    for (size_t first = 0; first < tokens.size(); first += kBlockWords) {
        const size_t count = std::min<size_t>(kBlockWords, tokens.size() - first);
        out.blocks.push_back(out.blocks.back());
        look_up(tokens.data(), first, count, lexicon, out);
        add_phrases(first, count, lexicon, out);
        add_synsets(count, lexicon, out);
    }
}

void Analyser::look_up(const std::string_view* tokens, size_t first, size_t count,
                       const Lexicon& lexicon, Sentence& out) {
    for (uint16_t i = 0; i < count; ++i) {
        Word& word = out.words[first + i];
        const bool is_known = word.id != Vocabulary::kUnknown;
        if (!is_known) entries_[i] = lexicon.entry_of_unknown(tokens[first + i], buffer_);
        const Lexicon::Entry& entry = is_known ? lexicon.entry(word.id) : entries_[i];
        entries_[i] = entry;
        prefetch_line(lexicon.synsets(entry).data());
        word.is_function_word = entry.is_function_word;
        out.stems[first + i] = {entry.stem, i, 1};
    }
}

void Analyser::add_synsets(size_t count, const Lexicon& lexicon, Sentence& out) const {
    constexpr size_t kStride = Lexicon::kSynsetPadding;
    uint32_t& used = out.blocks.back().synset;
    for (uint16_t i = 0; i < count; ++i) {
        const Span<uint32_t> synsets = lexicon.synsets(entries_[i]);
        Keyed<uint32_t>* const items = room_for(out.synsets, used, synsets.size() + kStride);
        size_t done = 0;
        do {
            for (size_t k = done; k < done + kStride; ++k) items[k] = {synsets[k], i, 1};
        } while ((done += kStride) < synsets.size());
        used += static_cast<uint32_t>(synsets.size());
    }
}

// Finds the phrases of one word, then of two, and so on.
void Analyser::add_phrases(size_t first, size_t count, const Lexicon& lexicon,
                           Sentence& out) const {
    struct Growing {
        uint64_t key;  // with the next word
        uint32_t number;
        int32_t next_word;
        uint16_t start;
    };
    Growing growing[kBlockWords];
    size_t still_growing = 0;
    uint32_t& used = out.blocks.back().phrase;
    Keyed<uint32_t>* item = room_for(out.phrases, used, count * Lexicon::kMaxPhraseWords + 1);
    const auto word_at = [&](size_t at) {
        return at < out.words.size() ? out.words[at] : Word{0, Vocabulary::kUnknown, false};
    };
    const auto add = [&](Lexicon::Phrase phrase, uint64_t key, uint16_t start, uint16_t length) {
        const Word next = word_at(first + start + length);
        lexicon.prefetch_paraphrases(phrase.number);
        *item = {phrase.number, start, length};
        item += phrase.number != Lexicon::kNoPhrase;
        growing[still_growing] = {Lexicon::longer_key(key, next.hash), phrase.number, next.id,
                                  start};
        still_growing += (phrase.followers & Lexicon::Phrase::bit_of(next.id)) != 0;
    };
    for (uint16_t i = 0; i < count; ++i) add(entries_[i].phrase, out.words[first + i].hash, i, 1);
    for (uint16_t length = 2; still_growing > 0; ++length) {
        const Span<Growing> shorter(growing, std::exchange(still_growing, 0));
        for (const Growing& phrase : shorter) {
            // One word further too, in case it grows again.
            const uint64_t after = word_at(first + phrase.start + length).hash;
            lexicon.prefetch_phrase(phrase.key);
            lexicon.prefetch_phrase(Lexicon::longer_key(phrase.key, after));
        }
        for (const Growing phrase : shorter) {
            const auto longer = lexicon.extend(phrase.number, phrase.next_word, phrase.key);
            add(longer, phrase.key, phrase.start, length);
        }
    }
    used = static_cast<uint32_t>(item - out.phrases.data());
}

}  // namespace fastsim::meteor
