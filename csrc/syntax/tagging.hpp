// Part-of-speech tagging as a task for the decoder, from left to right.
#pragma once

#include "syntax/decoder.hpp"
#include "syntax/tags.hpp"
#include "syntax/words.hpp"

namespace fastsim::syntax {

// Fills in the tags that are missing. The lexicon has already given unambiguous words theirs.
class Tagging {
  public:
    static constexpr size_t kActions = kPennTagCount;

    explicit Tagging(Words& words) : first_(words.data()), size_(words.size()) { skip_tagged(); }

    bool done() const { return next_ == size_; }
    ActionSet allowed() const { return first_actions(kActions); }
    ActionSet correct(const int32_t* tags) const { return only(tags[next_]); }

    const Word* foresee() {
        while (foreseen_ < size_ && first_[foreseen_].tag != Word::kNoTag) ++foreseen_;
        return foreseen_ < size_ ? first_ + foreseen_++ : nullptr;
    }

    FASTSIM_INLINE static void describe_word(const Word* word, Features& features) {
        features.add(word->form);
        features.add(word->usual_tags, word->shape);
        features.add(word->suffix(2), word->usual_tags);
        features.add(word->suffix(3));
        features.add(word->ending);
        features.add(word->beginning, word->shape);
        features.add(word[-1].shape, word->shape, word[1].shape);
        features.add(word[-1].form);
        features.add(word[-2].form);
        features.add(word[1].form);
        features.add(word[1].usual_tags);
        features.add(word[1].usual_tags & 255, word[2].usual_tags & 255);
        features.add(word->form, word[1].usual_tags & 255);
        features.add(word->form, word[1].form);
        features.add(word->form, word[-1].form);
    }

    FASTSIM_INLINE void describe(Features& features) const {
        describe_word(first_ + next_, features);
        describe_decisions(features);
    }

    FASTSIM_INLINE void describe_decisions(Features& features) const {
        const Word* word = first_ + next_;
        describe_after(word[-2].tag, word[-1].tag, word, features);
    }

    FASTSIM_INLINE void guess_decisions(const Word* word, Features& features) const {
        describe_after(likely_tag(word[-2]), likely_tag(word[-1]), word, features);
    }

    void apply(size_t tag) {
        first_[next_].tag = static_cast<uint8_t>(tag);
        skip_tagged();
    }

  private:
    static constexpr uint8_t kOpenQuote = penn_tag("``"), kCloseQuote = penn_tag("''");

    FASTSIM_INLINE static uint8_t likely_tag(const Word& word) {
        const bool is_open = (word.tag == Word::kNoTag) & (word.shape != Shape::outside);
        return is_open ? word.usual_tags & 255 : word.tag;
    }

    FASTSIM_INLINE void describe_after(uint8_t earlier_tag, uint8_t tag, const Word* word,
                                       Features& features) const {
        features.add(tag, word->form);
        features.add(tag, word->usual_tags);
        features.add(tag, earlier_tag);
        features.add(tag, word[1].usual_tags & 255);
        features.add(last_verb_, open_quote_, word->usual_tags);
    }

    void skip_tagged() {
        for (; next_ < size_ && first_[next_].tag != Word::kNoTag; ++next_) {
            const uint8_t tag = first_[next_].tag;
            if (is_verb(tag)) last_verb_ = tag;
            if (tag == kOpenQuote || tag == kCloseQuote) open_quote_ = tag == kOpenQuote;
        }
    }

    Word* first_;
    size_t size_;
    size_t next_ = 0, foreseen_ = 0;
    uint8_t last_verb_ = Word::kNoTag;
    bool open_quote_ = false;
};

}  // namespace fastsim::syntax
