// Jiang-Conrath similarity (1997) of two words: the best 1 / (IC(a) + IC(b) - 2 IC(lcs)) over their
// noun and verb senses, capped at 1. The reference is NLTK's `synsets` and `jcn_similarity`.
//
// Each lemma keeps one sorted list of the ancestors c of all its senses s, with the least
// IC(s) - IC(c). The least distance over all pairs of senses is then one merge of two lists.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/arrays.hpp"
#include "base/table.hpp"
#include "text/vocabulary.hpp"

namespace fastsim {

class WordNet {
    static constexpr size_t kParts = 2;     // nouns, verbs
    static constexpr size_t kMaxBases = 7;  // of one irregular form in one part of speech

    struct Ancestor {
        uint32_t synset;
        float distance;
    };
    // One bit for each ancestor within kNearRadius of a sense.
    using Signature = std::array<uint64_t, 4>;

  public:
    static constexpr const char* kName = "wordnet";

    // All the senses of one word, ready to be compared.
    struct Senses {
        uint64_t hash;  // of the word
        Signature near;
        float root_distance[kParts];
        uint32_t list_count[kParts];
        const Ancestor* lists[kParts][kMaxBases + 1];
    };

    explicit WordNet(const Arrays& arrays);

    // The senses of a lower-cased word and of its base forms by Morphy. `buffer` is scratch.
    void look_up(std::string_view word, uint64_t hash, Senses& senses, std::string& buffer) const;

    // Two steps that start to load what look_up() reads. The second waits for the first.
    void prefetch_row(uint64_t hash) const { words_.prefetch(hash); }
    void prefetch_entry(uint64_t hash) const {
        if (const int32_t row = words_.find(hash); row != Vocabulary::kUnknown)
            prefetch_line(&entries_[row]);
    }

    // 0 if the words share no part of speech.
    static float similarity(const Senses& a, const Senses& b);

    // Never less than similarity(a, b), and a few instructions long.
    static float upper_bound(const Senses& a, const Senses& b) {
        uint64_t shared = 0;
        for (size_t i = 0; i < a.near.size(); ++i) shared |= a.near[i] & b.near[i];
        if (shared) return 1.0f;
        const bool comparable =
            (a.list_count[0] && b.list_count[0]) || (a.list_count[1] && b.list_count[1]);
        return comparable ? 1.0f / kNearRadius : 0.0f;
    }

  private:
    static constexpr float kNearRadius = 4.0f;

    // One cache line. Part p owns [begin[p], begin[p + 1]) of each array.
    struct alignas(64) Entry {
        Signature near;
        float root_distance[kParts];
        uint32_t ancestors_begin[kParts + 1];
        uint32_t bases_begin[kParts + 1];
    };
    class Taxonomy;

    void add_lemma(int32_t row, size_t part, Senses& senses) const;
    static float least_distance(const Ancestor* a, const Ancestor* b);

    Vocabulary words_;
    Span<uint32_t> bases_;
    Table<Entry> entries_;
    Table<Ancestor> ancestors_;  // each list ends in a sentinel
};

// Remembers recent similarities. Two long texts can hold one pair of words millions of times, and
// words such as "run" and "take" have long lists. Keep one for each thread and WordNet.
class SimilarityMemo {
  public:
    float similarity(const WordNet::Senses& a, const WordNet::Senses& b) {
        if (slots_.empty()) slots_.resize(kSlots);
        Slot& slot = slots_[hash_mix(a.hash, b.hash) % kSlots];
        if (slot.a != a.hash || slot.b != b.hash || slot.similarity < 0) {
            slot = {a.hash, b.hash, WordNet::similarity(a, b)};
        }
        return slot.similarity;
    }

  private:
    static constexpr size_t kSlots = 1 << 16;

    struct Slot {
        uint64_t a = 0, b = 0;
        float similarity = -1;
    };
    std::vector<Slot> slots_;
};

}  // namespace fastsim
