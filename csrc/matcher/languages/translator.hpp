// Reads a text of another language as the matcher's units, by way of the glossary.
#pragma once

#include <atomic>
#include <memory>

#include "engine/plan.hpp"
#include "languages/splitter.hpp"
#include "languages/trigrams.hpp"
#include "matcher/languages/glossary.hpp"
#include "matcher/languages/head.hpp"
#include "matcher/units.hpp"

namespace fastsim::matcher {

// What is known of a text beside its units.
struct Origin {
    bool is_foreign() const { return translator; }

    const Translator* translator = nullptr;  // null for a text that was read as English
    languages::Language language = languages::kEnglish;
    std::vector<Record> records;                // of its foreign words
    std::vector<languages::Trigrams> trigrams;  // one, once a foreign text has been read
};

// Safe to share between threads. English text reads nothing of the glossary.
class Translator final : public languages::EnglishWords {
  public:
    Translator(Plan& plan, const Lexicon& lexicon);

    // An English text gets the very units that Units::assign() gives it.
    void read(const Text& text, Units& units, Origin& origin) const {
        if (!text.is_ascii() && is_in_other_script(text)) {
            if (!translate(text, units, origin)) units.assign(lexicon, text);
            return;
        }
        units.assign(lexicon, text);
        read_again_if_foreign(text, units, origin);
    }
    // For a text in Latin letters, which was read as English.
    void read_again_if_foreign(const Text& text, Units& units, Origin& origin) const {
        origin.translator = nullptr;
        if (may_be_foreign(units)) translate(text, units, origin);
    }

    // Whether it is plainly in a language, and neither in English nor in one of the glossary's.
    bool is_unreadable(const Text& text) const;

    // The lexicon's id for an English word of the glossary, or kEdge.
    uint16_t id_of(size_t english) const;

    bool has(uint64_t hash) const override { return lexicon.words.find(hash) >= 0; }
    std::string_view word(const languages::Entry& entry) const override {
        return glossary.english(entry.english);
    }
    uint8_t traits(const languages::Entry& entry) const override {
        return glossary.traits(entry.english);
    }

    const Lexicon& lexicon;
    const languages::Identifier& identifier;
    const Glossary& glossary;
    const TranslatedHead& head;
    // The identities of "not", "never" and the like.
    std::vector<uint64_t> negations;

  private:
    enum Leaning : uint8_t { kNotYetKnown, kToEnglish, kToNeither, kToOthers };

    static bool is_in_other_script(const Text& text);
    Leaning find_leaning(uint16_t id) const;
    bool is_foreign(const Text& text, languages::Language language,
                    Span<languages::Piece> pieces) const;
    // Returns false, and leaves the units alone, if the text is to be read as English.
    bool translate(const Text& text, Units& units, Origin& origin) const;

    // A quick form of the first test of is_foreign(), from what is kept of each word.
    bool may_be_foreign(const Units& units) const {
        const std::atomic<Leaning>* leanings = leanings_.get();
        int doubt = 0;
        for (const Unit *unit = &units[0], *end = unit + units.size(); unit != end; ++unit) {
            Leaning leaning = leanings[unit->parts[0]].load(std::memory_order_relaxed);
            if (FASTSIM_UNLIKELY(leaning == kNotYetKnown)) leaning = find_leaning(unit->parts[0]);
            // A word without a record may be foreign, and a name is no sign of English.
            const int lacks_record = unit->is_unknown | (unit->parts[1] != kEdge);
            const int least =
                unit->value == Unit::kNoValue
                    ? std::max(lacks_record * kToOthers, unit->is_capital * kToNeither)
                    : 0;
            doubt += std::max<int>(leaning, least) - kToNeither;
        }
        return doubt > 0;
    }

    // These are filled as they are asked. Threads can only agree on a value, so there is no lock.
    std::unique_ptr<std::atomic<Leaning>[]> leanings_;  // of each id
    std::unique_ptr<std::atomic<uint16_t>[]> ids_;      // of each English word, plus 1
};

}  // namespace fastsim::matcher
