#include "aligner/languages/segmenter.hpp"

#include "languages/word_reader.hpp"

namespace fastsim::aligner {
namespace {

using namespace languages;

bool has_any_decimal_comma(const Text& text) {
    return std::any_of(text.tokens().begin(), text.tokens().end(), [&](const Token& token) {
        return token.is_number() && has_decimal_comma(text.lower(token));
    });
}

// The judge knows "not" only before what it denies. The two then share a place in the text.
void put_before_its_word(Unit& negation) {
    Unit& word = (&negation)[-1];
    if (word.flags & Unit::kNumber || word.kind != negation.kind) return;
    negation.begin = word.begin, word.end = negation.end;
    negation.flags |= Unit::kRespelt;
    std::swap(word, negation);
}

}  // namespace

class MultilingualSegmenter::Reader final : public WordReader {
  public:
    Reader(const MultilingualSegmenter& model, const Text& text, Span<Piece> pieces,
           Language language, Units& out)
        : WordReader(model.glossary_, model.identifier_, model, text, pieces, language),
          model_(model),
          weights_(model.weights_),
          out_(out) {}

  private:
    size_t count() const override { return out_.size(); }
    Said said(size_t place) const override {
        const Unit& unit = out_[place];
        return {model_.traits_[unit.record], unit.begin, unit.end};
    }

    void add_value(const values::Value& value) override {
        weights_.segmenter.add_value(text_, value, out_);
    }

    void add_entry(const Piece& piece) override {
        const Entry& entry = *piece.entry;
        const uint32_t record =
            entry.english < weights_.size() ? entry.english : uint32_t{kAnyWord};
        const auto flags = static_cast<uint16_t>(entry.flags & Entry::kName ? Unit::kName : 0);
        out_.add({piece.identity, record, piece.begin, piece.end, flags});
        out_.add_part(weights_.vector(record), 1);
        const uint8_t* finer = model_.glossary_.finer_signs(entry);
        prefetch_line(finer);
        const uint8_t weight = std::max<uint8_t>(entry.weight, 1);
        out_.offset_last({model_.glossary_.signs(entry), finer, entry.step, weight, language_},
                         entry.flags & Entry::kLoose ? uint32_t{kAnyWord} : kAbsent);
    }

    void add_not(const Piece& piece, bool is_alone, bool is_ending) override {
        const auto flags = static_cast<uint16_t>(is_alone ? 0 : Unit::kRespelt);
        add_record({hash_word("not"), model_.not_record_, piece.begin, piece.end, flags});
        if (is_ending && out_.size() > 1) put_before_its_word(out_.back());
    }

    bool add_english(const Piece& piece, std::string_view word) override {
        const int32_t record = weights_.words.find(word);
        if (record == Vocabulary::kUnknown) return false;
        add_record({piece.identity, static_cast<uint32_t>(record), piece.begin, piece.end});
        return true;
    }

    size_t add_token(size_t token) override {
        return weights_.segmenter.add_token(text_, token, out_);
    }

    void add_fragment(const Piece& piece) override {
        weights_.segmenter.add_fragment(text_, piece.begin, piece.end, piece.identity, out_);
    }

    void add_record(const Unit& unit) {
        out_.add(unit);
        out_.add_part(weights_.vector(unit.record), 1);
        out_.offset_last({nullptr, nullptr, 0, Offset::kWholeWeight, language_}, kAbsent);
    }

    const MultilingualSegmenter& model_;
    const Weights& weights_;
    Units& out_;
};

MultilingualSegmenter::MultilingualSegmenter(Plan& plan)
    : weights_(plan.resource<Weights>()),
      identifier_(plan.resource<Identifier>()),
      glossary_(plan.resource<aligner::Glossary>()),
      traits_(weights_.size()) {
    const int32_t not_record = weights_.words.find("not");
    check(weights_.dimensions == Offset::kDimensions && not_record != Vocabulary::kUnknown,
          "the 'multilingual' resource does not fit this aligner");
    not_record_ = static_cast<uint32_t>(not_record);
    const auto mark = [&](std::string_view word, Trait trait) {
        if (const int32_t record = weights_.words.find(word); record >= 0) traits_[record] |= trait;
    };
    for (const std::string_view word : values::trigger_words()) {
        if (word.size() > 2) mark(word, kStartsValue);
    }
    for (const char* word : {"not", "no", "never", "nothing", "nobody", "none"})
        mark(word, kNegation);
    for (const char* word : {",", ".", ";", ":", "?", "!", "and", "but", "or", "that", "if"})
        mark(word, kEndsClause);
    mark("not", kNot);
}

bool MultilingualSegmenter::has(uint64_t hash) const {
    return weights_.words.find(hash) != Vocabulary::kUnknown ||
           weights_.lexicon.rare_lemma(hash) != kAbsent;
}

std::string_view MultilingualSegmenter::word(const Entry& entry) const {
    return entry.english < weights_.size() ? weights_.words.word(entry.english) : "";
}

uint8_t MultilingualSegmenter::traits(const Entry& entry) const {
    return entry.english < traits_.size() ? traits_[entry.english] : 0;
}

void MultilingualSegmenter::prefetch(const Text& text) const {
    identifier_.prefetch(text);
    for (const Token& token : text.tokens()) glossary_.prefetch(token.hash);
    if (text.is_ascii()) weights_.segmenter.prefetch(text);
}

void MultilingualSegmenter::segment(const Text& text, Units& out) const {
    const Language language = identifier_.identify(text);
    if (language == kEnglish && text.is_ascii() && !has_any_decimal_comma(text))
        return weights_.segmenter.segment(text, out);

    static thread_local std::vector<Piece> kept;
    std::vector<Piece>& pieces = kept;
    pieces.clear();
    Splitter(glossary_, identifier_, *this, text, language, pieces).split();
    const bool is_foreign =
        (language != kEnglish && language != kUndecided) || has_any_decimal_comma(text) ||
        std::any_of(pieces.begin(), pieces.end(), [](const Piece& piece) { return piece.entry; });
    if (is_foreign) {
        Reader(*this, text, pieces, language, out).read();
        // In German every noun has a capital.
        if (!identifier_.has_habit(language, Identifier::kCapitalNouns)) drop_names_if_common(out);
    }
    if (out.size() == 0) weights_.segmenter.segment(text, out);
}

}  // namespace fastsim::aligner
