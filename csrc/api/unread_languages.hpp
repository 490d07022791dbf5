// Whether much of a batch is in a language that a model can't read.
#pragma once

#include "languages/sample.hpp"
#include "matcher/reading.hpp"

namespace fastsim {

inline bool is_much_not_english(const languages::Identifier& identifier, Texts texts) {
    return languages::is_true_of_many(
        texts, [&](const Text& text) { return identifier.is_plainly_foreign(text); });
}

// Precondition: the plan has the matcher.
inline bool is_much_not_in_glossary(Plan& plan, Texts texts) {
    const matcher::Translator& translator = plan.layer<matcher::ReadingLayer>()->translator;
    return languages::is_true_of_many(
        texts, [&](const Text& text) { return translator.is_unreadable(text); });
}

}  // namespace fastsim
