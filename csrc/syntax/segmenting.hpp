// Chunking and entity recognition as tasks for the decoder. Both give each token an IOB label.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "syntax/decoder.hpp"
#include "syntax/tags.hpp"
#include "syntax/words.hpp"

namespace fastsim::syntax {

// Type 0 is outside every segment.
constexpr std::array<std::string_view, 12> kChunkTypes = {
    "O", "ADJP", "ADVP", "CONJP", "INTJ", "LST", "NP", "PP", "PRT", "SBAR", "UCP", "VP"};

// The recogniser learns the first kLearnedEntityTypes; rules find the others.
// clang-format off
constexpr std::array<std::string_view, 21> kEntityTypes = {
    "O", "DATE", "LANGUAGE", "LOC", "MEASURE", "MISC", "MONEY", "NUM", "ORG", "PER", "PERCENT",
    "TIME", "ANGLE_QUANTITY", "DISTANCE_QUANTITY", "SIZE_QUANTITY", "SPEED_QUANTITY",
    "TEMPERATURE_QUANTITY", "WEIGHT_QUANTITY", "METHOD", "PROJECT", "SYSTEM"};
// clang-format on
constexpr size_t kLearnedEntityTypes = 12;

// Label 0 is O, 2t - 1 begins a segment of type t, and 2t continues it.
using Labels = std::vector<uint8_t>;

constexpr uint8_t begin_label(uint8_t type) { return 2 * type - 1; }
constexpr uint8_t inside_label(uint8_t type) { return 2 * type; }
constexpr uint8_t type_of(uint8_t label) { return (label + 1) / 2; }
constexpr bool begins(uint8_t label) { return label % 2 == 1; }

template <size_t Types>
class Segmenting {
  public:
    static constexpr size_t kActions = 2 * Types - 1;

    Segmenting(const Words& words, Labels& labels) : first_(words.data()), size_(words.size()) {
        labels.resize(size_);
        labels_ = labels.data();
    }

    bool done() const { return next_ == size_; }
    ActionSet allowed() const { return first_actions(kActions); }

    const Word* foresee() { return foreseen_ < size_ ? first_ + foreseen_++ : nullptr; }
    // Their weights are few, and stay in the cache.
    static void guess_decisions(const Word*, Features&) {}

    ActionSet correct(const int32_t* labels) const {
        return only(well_formed(static_cast<uint8_t>(labels[next_])));
    }

    void apply(size_t action) {
        const uint8_t label = well_formed(static_cast<uint8_t>(action));
        if (begins(label)) {
            previous_type_ = type_;
            type_ = type_of(label);
        }
        labels_[next_++] = last_label_ = label;
    }

  protected:
    const Word* first_;
    size_t size_;
    size_t next_ = 0, foreseen_ = 0;
    uint8_t last_label_ = 0;
    // Of the latest segment, and of the one before it.
    uint8_t type_ = 0, previous_type_ = 0;

  private:
    // A segment that is not open can't continue, so it begins.
    uint8_t well_formed(uint8_t label) const {
        return label == 0 || type_of(label) == type_of(last_label_) ? label
                                                                    : begin_label(type_of(label));
    }

    uint8_t* labels_;
};

class Chunking : public Segmenting<kChunkTypes.size()> {
  public:
    using Segmenting::Segmenting;

    FASTSIM_INLINE static void describe_word(const Word* word, Features& features) {
        features.add(word->form);
        features.add(word[-1].form);
        features.add(word[1].form);
        features.add(word->usual_tags, word->tag);
        features.add(word->tag, word[1].usual_tags);
        features.add(word->form, word[1].tag);
        features.add(word[-1].form, word->tag);
        features.add(word[-1].form, word->form);
        features.add(word[-2].tag, word[-1].tag, word->tag);
        features.add(word[-1].tag, word->tag, word[1].tag);
        features.add(word->tag, word[1].tag, word[2].tag);
        features.add(word[2].tag, word[3].tag, word->tag);
    }

    FASTSIM_INLINE void describe(Features& features) const {
        describe_word(first_ + next_, features);
        describe_decisions(features);
    }

    FASTSIM_INLINE void describe_decisions(Features& features) const {
        const Word* word = first_ + next_;
        features.add(last_label_, word->tag);
        features.add(last_label_, word->form);
        features.add(last_label_, word[-1].tag, word->tag);
        features.add(last_label_, word->tag, word[1].tag);
        features.add(last_label_, previous_type_, word->tag);
    }
};

class Recognising : public Segmenting<kLearnedEntityTypes> {
  public:
    using Segmenting::Segmenting;

    FASTSIM_INLINE static void describe_word(const Word* word, Features& features) {
        features.add(word->form);
        features.add(word[-1].form, word->tag);
        features.add(word[1].form, word->tag);
        features.add(word[-2].form, word->shape);
        features.add(word[2].form, word->shape);
        features.add(word->suffix(3), word->shape);
        features.add(word->beginning, word->tag);
        features.add(word->usual_tags, word->shape);
        features.add(word[1].usual_tags, word->tag);
        features.add(word[-1].form, word->form);
        features.add(word->form, word[1].form);
        features.add(word->form, word[1].tag);
        features.add(word->tag, word[1].tag, word[2].tag);
        features.add(word[-1].shape, word->shape, word[1].shape, word[2].shape);
        features.add(name_end(word).form, word->tag);
    }

    FASTSIM_INLINE void describe(Features& features) const {
        describe_word(first_ + next_, features);
        describe_decisions(features);
    }

    FASTSIM_INLINE void describe_decisions(Features& features) const {
        const Word* word = first_ + next_;
        features.add(last_label_, word->form);
        features.add(last_label_, word->tag, word->shape);
        features.add(last_label_, word[-1].tag, word->tag, word[1].tag);
        features.add(last_label_, type_, word[-1].tag, word->tag);
    }

  private:
    // The word that ends the name or follows the number coming next, as "University" or "years".
    static const Word& name_end(const Word* word) {
        constexpr uint8_t kName = penn_tag("NNP"), kNumber = penn_tag("CD");
        if (word[1].tag == kNumber) return word[2].tag == kNumber ? word[3] : word[2];
        if (word[1].tag != kName) return word[0];
        if (word[2].tag != kName) return word[1];
        return word[3].tag == kName ? word[3] : word[2];
    }
};

}  // namespace fastsim::syntax
