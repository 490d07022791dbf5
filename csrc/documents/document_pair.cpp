#include "documents/document_pair.hpp"

namespace fastsim::documents {
namespace {

constexpr float kSame = 5;
// Only a link, a blob or noise makes a passage longer. It isn't aligned, since many passages may
// choose it, and each would read it again.
constexpr size_t kMostAlignedBytes = 4096;
// Between these scores, a passage goes from being a part of the remainder to being said.
constexpr float kUnsaid = 3, kSaid = 4;
// A text that says only a part of the other is not the same, so the worse side counts most.
constexpr float kWorseSideWeight = 0.75f;

}  // namespace

void DocumentPair::match(const Outline& left, const Outline& right) {
    pairs_.clear();
    for (size_t s : {0, 1}) {
        const Outline &own = s ? right : left, &other = s ? left : right;
        sides_[s].outline = &own;
        find_partners(own, other, sides_[s].partners);
    }
    for (size_t s : {0, 1}) {
        sides_[s].pair.resize(sides_[s].partners.size());
        for (size_t i = 0; i < sides_[s].pair.size(); ++i) sides_[s].pair[i] = add_pair(s, i);
    }
}

uint32_t DocumentPair::add_pair(size_t side, size_t passage) {
    const Outline &own = *sides_[side].outline, &other = *sides_[!side].outline;
    const Partner& partner = sides_[side].partners[passage];
    if (partner.is_equal) return kEqual;
    if (partner.cosine < own.words.style->least_aligned) return kUnmatched;
    // Two passages that chose each other are aligned once.
    if (side == 1 && partner.stretch == other.passages[partner.passage] &&
        sides_[0].partners[partner.passage].stretch == own.passages[passage]) {
        return sides_[0].pair[partner.passage];
    }
    const Stretch mine = own.passages[passage], theirs = partner.stretch;
    if (std::max(own.text_of(mine).size(), other.text_of(theirs).size()) > kMostAlignedBytes)
        return kUnmatched;
    pairs_.push_back(side ? PassagePair{theirs, mine} : PassagePair{mine, theirs});
    return static_cast<uint32_t>(pairs_.size() - 1);
}

// The topic is that of what the other text leaves unsaid. Otherwise a footer that both share would
// count twice: as equal passages, and again by making their topics alike.
void DocumentPair::pool_side(Side& own, const Outline& other, const float* scores) {
    const Passages& passages = own.outline->passages;
    own.scores.resize(passages.size());
    own.unsaid.resize(passages.size());
    bool says_any = false;
    for (size_t i = 0; i < passages.size(); ++i) {
        const uint32_t pair = own.pair[i];
        const float score = pair == kEqual ? kSame : pair == kUnmatched ? 0 : scores[pair];
        own.scores[i] = std::isnan(score) ? 0 : score;
        own.unsaid[i] = std::clamp((kSaid - own.scores[i]) / (kSaid - kUnsaid), 0.0f, 1.0f);
        says_any |= own.unsaid[i] < 1;
    }
    if (says_any) {
        remainder_.assign(own.outline->words, own.outline->terms, own.unsaid, scratch);
        own.topic_score = remainder_.score(other.topic, scratch);
    } else {
        if (!whole_topics_) whole_topics_ = own.outline->topic.score(other.topic, scratch);
        own.topic_score = *whole_topics_;
    }
    double sum = 0, shares = 0;
    for (size_t i = 0; i < passages.size(); ++i) {
        sum += passages[i].share * double{std::max(own.scores[i], own.topic_score)};
        shares += passages[i].share;
    }
    own.score = static_cast<float>(sum / shares);
}

float DocumentPair::pool(const float* scores) {
    whole_topics_.reset();
    for (size_t s : {0, 1}) pool_side(sides_[s], *sides_[!s].outline, scores);
    return weight_of_side(0) * sides_[0].score + weight_of_side(1) * sides_[1].score;
}

float DocumentPair::weight_of_side(size_t side) const {
    const float own = sides_[side].score, other = sides_[!side].score;
    return own == other ? 0.5f : own < other ? kWorseSideWeight : 1 - kWorseSideWeight;
}

std::vector<TracedPassage> DocumentPair::trace() const {
    const SourceMap sources[] = {SourceMap(*sides_[0].outline->text),
                                 SourceMap(*sides_[1].outline->text)};
    const auto span = [&](size_t side, Stretch stretch) {
        const Outline& outline = *sides_[side].outline;
        const std::string_view text = outline.text_of(stretch);
        const auto begin = static_cast<uint32_t>(text.data() - outline.text->normal().data());
        return text.empty() ? SourceSpan{} : sources[side].span(begin, begin + text.size());
    };
    std::vector<TracedPassage> traced;
    for (uint32_t s : {0, 1}) {
        const Side& side = sides_[s];
        for (size_t i = 0; i < side.pair.size(); ++i) {
            const Passage& passage = side.outline->passages[i];
            const bool is_matched = side.pair[i] != kUnmatched;
            traced.push_back({s, span(s, passage),
                              is_matched ? span(!s, side.partners[i].stretch) : SourceSpan{},
                              side.scores[i], side.topic_score, passage.share, weight_of_side(s)});
        }
    }
    return traced;
}

}  // namespace fastsim::documents
