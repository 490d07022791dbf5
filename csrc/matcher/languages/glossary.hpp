// The words of other languages, each as a mixture of a few English words. Those are named by their
// spelling, so the glossary fits any lexicon. Twin: recipes/multilingual/entries.py.
#pragma once

#include "languages/glossary.hpp"

namespace fastsim::matcher {

// A row. Its entry has the first word, with that word's share as its `weight`.
struct Mixture {
    static constexpr size_t kMostOthers = 5;
    static constexpr float kWholeShare = 128;

    uint16_t others[kMostOthers];
    uint8_t shares[kMostOthers];  // falling; 0 if there are no more
    uint8_t unused;
    languages::Entry entry;

    static const Mixture& of(const languages::Entry& entry) {
        return *(reinterpret_cast<const Mixture*>(&entry + 1) - 1);
    }
};
static_assert(sizeof(Mixture) == 24);

class Glossary : public languages::Glossary {
  public:
    static constexpr const char* kName = "glossary";

    explicit Glossary(const Arrays& arrays)
        : languages::Glossary(arrays, sizeof(Mixture)),
          spellings_(arrays.get<uint8_t>("english/words")),
          traits_(arrays.get<uint8_t>("english/traits")),
          starts_(arrays.get<uint32_t>("english/starts", traits_.size() + 1)) {}

    size_t english_count() const { return traits_.size(); }
    // Empty for the first, which stands for no word.
    std::string_view english(size_t word) const {
        if (word >= english_count()) return {};
        const size_t begin = starts_[word], end = starts_[word + 1];
        if (begin > end || end > spellings_.size()) return {};
        return {reinterpret_cast<const char*>(spellings_.data()) + begin, end - begin};
    }
    uint8_t traits(size_t word) const { return word < english_count() ? traits_[word] : 0; }

  private:
    Span<uint8_t> spellings_, traits_;
    Span<uint32_t> starts_;
};

}  // namespace fastsim::matcher
