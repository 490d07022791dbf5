#include "matcher/languages/unit_reader.hpp"

#include "base/ascii.hpp"
#include "languages/word_reader.hpp"
#include "matcher/vectors.hpp"
#include "text/utf8.hpp"

namespace fastsim::matcher {
namespace {

using languages::EnglishWords;
using languages::Entry;
using languages::Piece;

constexpr size_t kLongestSpelt = 32;
constexpr float kLeastWeight = 0.02f, kMostWeight = 4;

// The stops, commas and quotes of other scripts. The lexicon knows only those of ASCII.
bool is_punctuation(char32_t code) {
    constexpr std::pair<char32_t, char32_t> kRanges[] = {
        {0xA1, 0xA1},     {0xAB, 0xAB},     {0xB7, 0xB7},     {0xBB, 0xBB},
        {0xBF, 0xBF},     {0x5BE, 0x5BE},   {0x5F3, 0x5F4},   {0x60C, 0x60C},
        {0x61B, 0x61F},   {0x6D4, 0x6D4},   {0x964, 0x965},   {0x2010, 0x2027},
        {0x2039, 0x203A}, {0x3001, 0x3003}, {0x3008, 0x301F}, {0x30FB, 0x30FB}};
    return std::any_of(std::begin(kRanges), std::end(kRanges),
                       [&](auto range) { return code >= range.first && code <= range.second; });
}

float held_weight(float weight) { return std::min(std::max(weight, kLeastWeight), kMostWeight); }

class UnitReader final : public languages::WordReader {
  public:
    UnitReader(const Translator& translator, const Text& text, Span<Piece> pieces,
               languages::Language language, Record* spare, Units& out)
        : WordReader(translator.glossary, translator.identifier, translator, text, pieces,
                     language),
          translator_(translator),
          lexicon_(translator.lexicon),
          has_capital_nouns_(
              translator.identifier.has_habit(language, languages::Identifier::kCapitalNouns)),
          spare_(spare),
          out_(out) {}

  private:
    // More than read_negation() looks back.
    static constexpr size_t kRemembered = 8;

    size_t count() const override { return count_; }
    Said said(size_t place) const override { return said_[place % kRemembered]; }
    void remember(uint8_t traits, uint32_t begin, uint32_t end) {
        said_[count_++ % kRemembered] = {traits, begin, end};
    }

    void add_value(const values::Value& value) override {
        out_.add_value(lexicon_, value);
        remember(0, value.begin, value.end);
    }

    void add_entry(const Piece& piece) override {
        const Entry& entry = *piece.entry;
        const uint16_t id = translator_.id_of(entry.english);
        if (id == kEdge) return add_fragment(piece);
        const Record& first = lexicon_[id];
        const bool is_loose = entry.flags & Entry::kLoose;
        Record& made = *spare_++;
        made = first;
        mix(Mixture::of(entry), first, made);
        made.spelling = spelling_of(piece.spelling(text_).substr(0, kLongestSpelt));
        if (is_loose) made.stem = 0;
        const Token& token = text_.tokens()[piece.token];
        const bool is_name =
            entry.flags & Entry::kName || (token.is_capitalized() && !has_capital_nouns_);
        // Two words with one translation are as equal as they would be in English.
        out_.add({&made,
                  is_loose ? piece.identity : first.identity,
                  piece.begin,
                  piece.end,
                  {id},
                  Unit::kNoValue,
                  is_name,
                  false});
        remember(translator_.traits(entry), piece.begin, piece.end);
    }

    void mix(const Mixture& mixture, const Record& first, Record& out) const {
        Record parts[1 + Mixture::kMostOthers];
        const Record* listed[std::size(parts)];
        size_t count = 0;
        const auto add_part = [&](const Record& record, int share) {
            std::memcpy(parts[count].vector, record.vector, kDimensions);
            parts[count].weight = record.weight * static_cast<float>(share) / Mixture::kWholeShare;
            listed[count] = &parts[count], ++count;
        };
        add_part(first, std::max<int>(mixture.entry.weight, 1));
        for (size_t k = 0; k < Mixture::kMostOthers && mixture.shares[k]; ++k) {
            const uint16_t id = translator_.id_of(mixture.others[k]);
            if (id != kEdge) add_part(lexicon_[id], mixture.shares[k]);
        }
        out.weight = held_weight(count == 1 ? parts[0].weight
                                            : sum_vectors({listed, count}, out.vector).length);
    }

    // The judge knows "not" only before what it denies. The two then share a place in the text.
    void add_not(const Piece& piece, bool, bool is_ending) override {
        const size_t size = out_.size();
        if (!add_english(piece, "not")) return;
        said_[(count_ - 1) % kRemembered].traits = EnglishWords::kNegation | EnglishWords::kNot;
        if (!is_ending || size == 0 || out_[size - 1].value != Unit::kNoValue) return;
        Unit word = out_[size - 1], negation = out_[size];
        negation.begin = word.begin, word.end = negation.end;
        out_.truncate(size - 1);
        out_.add(negation), out_.add(word);
    }

    bool add_english(const Piece& piece, std::string_view word) override {
        const int32_t id = lexicon_.words.find(word);
        if (id <= kEdge) return false;
        out_.add({&lexicon_[id],
                  lexicon_[id].identity,
                  piece.begin,
                  piece.end,
                  {uint16_t(id)},
                  Unit::kNoValue,
                  false,
                  false});
        remember(0, piece.begin, piece.end);
        return true;
    }

    size_t add_token(size_t at) override {
        const Token& token = text_.tokens()[at];
        size_t byte = token.begin;
        const bool is_silent = !token.is_word() && is_punctuation(utf8::next(text_.lower(), byte));
        const bool ends_clause = is_silent || is_one_of(text_.lower()[token.begin], ",.;:?!");
        remember(ends_clause ? EnglishWords::kEndsClause : 0, token.begin, token.end());
        return is_silent ? at + 1 : out_.add_token(lexicon_, text_, at);
    }

    void add_fragment(const Piece& piece) override {
        const uint32_t flags = text_.tokens()[piece.token].flags;
        out_.add_word(lexicon_, {piece.identity, piece.begin, piece.end - piece.begin, flags & 15});
        remember(0, piece.begin, piece.end);
    }

    const Translator& translator_;
    const Lexicon& lexicon_;
    const bool has_capital_nouns_;
    Record* spare_;  // one for each piece
    Units& out_;
    Said said_[kRemembered];
    size_t count_ = 0;
};

// One token of Thai may hold thousands of words. Joining neighbours keeps the text's vector.
void join_neighbours(Units& units, size_t most, Record* spare) {
    const size_t run = (units.size() + most - 1) / most;
    std::vector<Unit> joined;
    std::vector<const Record*> records;
    for (size_t first = 0; first < units.size(); first += run) {
        Record& made = *spare++;
        made = *units[first].record;
        Unit unit{&made, 0,    units[first].begin, 0, units[first].parts, Unit::kNoValue,
                  false, false};
        records.clear();
        for (size_t i = first; i < std::min(first + run, units.size()); ++i) {
            records.push_back(units[i].record);
            unit.identity = hash_mix(unit.identity, units[i].identity), unit.end = units[i].end;
        }
        made.weight = held_weight(sum_vectors(records, made.vector).length), made.stem = 0;
        joined.push_back(unit);
    }
    units.truncate(0);
    for (const Unit& unit : joined) units.add(unit);
}

}  // namespace

void read_translated_units(const Text& text, Span<Piece> pieces, Origin& origin, Units& out) {
    const Translator& translator = *origin.translator;
    for (const Piece& piece : pieces) {
        if (!piece.entry) continue;
        const Mixture& mixture = Mixture::of(*piece.entry);
        const auto prefetch = [&](size_t english, size_t bytes) {
            const Record& record = translator.lexicon[translator.id_of(english)];
            for (size_t at = 0; at < sizeof(Record); at += 64) {
                if (at < bytes || at + 64 == sizeof(Record))
                    prefetch_line(reinterpret_cast<const char*>(&record) + at);
            }
        };
        prefetch(piece.entry->english, sizeof(Record));
        for (size_t k = 0; k < Mixture::kMostOthers && mixture.shares[k]; ++k)
            prefetch(mixture.others[k], kDimensions);
    }
    // A piece may be a word and its "not".
    const size_t most_read = 2 * pieces.size(),
                 most = std::max(TextLimits().tokens, text.tokens().size());
    const size_t records = pieces.size() + (most_read > most ? most : 0);
    if (origin.records.size() < records) origin.records.resize(records);
    out.start(translator.lexicon, text, most_read + 1);
    UnitReader(translator, text, pieces, origin.language, origin.records.data(), out).read();
    out.finish(translator.lexicon, text);
    if (out.size() > most) join_neighbours(out, most, &origin.records[pieces.size()]);
}

void count_trigrams(const Units& units, languages::Trigrams& out) {
    float mass = 0;
    for (size_t i = 0; i < units.size(); ++i) mass += units[i].record->weight;
    out.clear();
    for (size_t i = 0; i < units.size(); ++i)
        out.add(units.spelling(units[i]), units[i].record->weight / mass);
    out.finish();
}

}  // namespace fastsim::matcher
