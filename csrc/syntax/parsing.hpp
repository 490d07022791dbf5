// Unlabelled dependency parsing as a task for the decoder: the arc-hybrid system (Kuhlmann et al.
// 2011) with its dynamic oracle (Goldberg and Nivre 2013). n words take 2n - 1 decisions.
#pragma once

#include <algorithm>
#include <vector>

#include "syntax/decoder.hpp"
#include "syntax/tags.hpp"
#include "syntax/words.hpp"

namespace fastsim::syntax {

// One projective tree over all the tokens of a text, however many sentences it has.
struct Tree {
    static constexpr int32_t kNoHead = -1;

    std::vector<int32_t> heads;
    // Every token after all its dependents; the root is last.
    std::vector<int32_t> bottom_up;

    // The parser's stack, kept here so that its memory is reused.
    struct Subtree {
        int32_t index = -1;
        // The tags of the outermost dependents, and the form of the leftmost.
        uint8_t left = Word::kNoTag, second_left = Word::kNoTag, right = Word::kNoTag;
        uint32_t left_form = 0;
    };
    std::vector<Subtree> stack;
};

class Parsing {
  public:
    enum Action { kShift, kAttachToNext, kAttachToPrevious, kActions };

    Parsing(const Words& words, Tree& tree)
        : first_(words.data()), size_(static_cast<int32_t>(words.size())) {
        tree.heads.assign(size_, Tree::kNoHead);
        tree.bottom_up.assign(size_, 0);
        tree.stack.assign(size_ + kStackMargin, Tree::Subtree{});
        heads_ = tree.heads.data();
        finished_ = tree.bottom_up.data();
        top_ = tree.stack.data() + kStackMargin - 1;
        next_.index = 0;
        if (size_ > 0) apply(kShift);
    }

    bool done() const { return next_.index == size_ && depth_ <= 1; }

    ActionSet allowed() const {
        return (next_.index < size_ ? only(kShift) | only(kAttachToNext) : 0) |
               (depth_ > 1 ? only(kAttachToPrevious) : 0);
    }

    FASTSIM_INLINE void describe(Features& features) const {
        const Tree::Subtree &top = *top_, &second = top_[-1];
        const Word &s0 = first_[top.index], &s1 = first_[second.index];
        const Word &s2 = first_[top_[-2].index], *b = first_ + next_.index;
        const int32_t gap = std::min(next_.index - top.index, 6);
        const int32_t stack_gap = std::min(top.index - second.index, 6);
        features.add(s0.form, s0.tag);
        features.add(s1.form, s0.tag);
        features.add(b[0].form, b[0].tag);
        features.add(b[1].form, s0.tag);
        features.add(s0.form, b[0].form);
        features.add(s0.form, b[0].tag);
        features.add(s0.tag, b[0].form);
        features.add(s1.form, s0.form);
        features.add(s1.tag, s0.form);
        features.add(s0.tag, b[0].tag, gap);
        features.add(s1.tag, s0.tag, stack_gap);
        features.add(s0.usual_tags, s0.tag, b[0].tag);
        features.add(b[0].usual_tags, s0.tag, b[0].tag);
        features.add(tags(s1.tag, s0.tag, b[0].tag));
        features.add(tags(s2.tag, s1.tag, s0.tag));
        features.add(tags(s0.tag, b[0].tag, b[1].tag));
        features.add(tags(b[0].tag, b[1].tag, b[2].tag));
        features.add(tags(s0.tag, b[0].tag, b[1].tag, b[2].tag));
        features.add(tags(s1.tag, s0.tag, b[0].tag, b[1].tag));
        features.add(tags(s0.tag, top.left, b[0].tag));
        features.add(tags(s0.tag, top.right, b[0].tag));
        features.add(tags(s0.tag, top.left, top.second_left, s1.tag));
        features.add(tags(s0.tag, b[0].tag, next_.left));
        features.add(tags(s0.tag, b[0].tag, next_.left, next_.second_left));
        features.add(tags(s1.tag, second.left, s0.tag, top.left));
        features.add(tags(s1.tag, second.right, s0.tag, top.left));
        features.add(tags(s0.tag, top.left, b[0].tag, next_.left));
        features.add(top.left_form, tags(s0.tag, s1.tag));
        features.add(top.left_form, tags(s0.tag, b[0].tag));
        features.add(top.left_form, s1.form);
        features.add(top.left_form, b[0].form);
        features.add(next_.left_form, tags(s0.tag, b[0].tag));
        features.add(b[0].form, tags(s0.tag, b[1].tag, b[2].tag));
        features.add(b[0].form, b[1].form, s0.tag);
    }

    FASTSIM_INLINE void apply(size_t action) {
        if (action == kShift) {
            shift();
        } else {
            const int32_t dependent = top_->index;
            const Word& word = first_[dependent];
            --top_;
            --depth_;
            *finished_++ = dependent;
            if (action == kAttachToNext) {
                heads_[dependent] = next_.index;
                next_ = {next_.index, word.tag, next_.left, Word::kNoTag, word.form};
                // An empty stack leaves no choice.
                if (depth_ == 0) shift();
            } else {
                heads_[dependent] = top_->index;
                top_->right = word.tag;
            }
        }
        if (done()) *finished_ = top_->index;
    }

    // The actions that make the fewest gold arcs unreachable.
    ActionSet correct(const int32_t* heads) const {
        const int32_t top = top_->index, second = top_[-1].index, next = next_.index;
        // The root's head counts as a token after the last.
        const auto head_of = [&](int32_t i) {
            return heads[i] == Tree::kNoHead ? size_ : heads[i];
        };
        int32_t lost[kActions] = {};
        for (int32_t depth = 0; depth < depth_ && next < size_; ++depth) {
            const int32_t held = top_[-depth].index;
            lost[kShift] += (head_of(held) == next) + (depth > 0 && head_of(next) == held);
        }
        const auto waiting = static_cast<int32_t>(std::count(heads + next, heads + size_, top));
        lost[kAttachToNext] = waiting + (head_of(top) == second || head_of(top) > next);
        lost[kAttachToPrevious] = waiting + (head_of(top) >= next);

        ActionSet best = 0;
        int32_t fewest = size_ + 2;
        for (size_t action = 0; action < kActions; ++action) {
            if (!(allowed() & only(action)) || lost[action] > fewest) continue;
            best = only(action) | (lost[action] == fewest ? best : 0);
            fewest = lost[action];
        }
        return best;
    }

  private:
    // Features look this deep into the stack; the margin's entries point outside the text.
    static constexpr size_t kStackMargin = 3;

    static uint32_t tags(uint32_t a, uint32_t b, uint32_t c = 0, uint32_t d = 0) {
        return a | b << 8 | c << 16 | d << 24;
    }

    void shift() {
        *++top_ = next_;
        ++depth_;
        next_ = Tree::Subtree{next_.index + 1};
    }

    const Word* first_;
    int32_t size_;
    int32_t *heads_, *finished_;
    Tree::Subtree* top_;
    int32_t depth_ = 0;
    Tree::Subtree next_;
};

}  // namespace fastsim::syntax
