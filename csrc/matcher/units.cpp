#include "matcher/units.hpp"

#include "base/ascii.hpp"
#include "matcher/unknown_words.hpp"
#include "matcher/vectors.hpp"
#include "text/markup.hpp"
#include "values/weekdays.hpp"

namespace fastsim::matcher {
namespace {

constexpr size_t kLongestAcronym = 6;
constexpr int32_t kUnknown = Vocabulary::kUnknown;

// The third condition of values::read_value().
bool touches_joiner(const char* after) {
    if (FASTSIM_LIKELY(*after == ' ')) return false;
    return is_one_of(*after, "#+") || (is_one_of(*after, "-_/.@:") && after[1] != ' ');
}

// "WHO" and "US" have records of their own, unless the words around them are shouted too.
int32_t acronym_at(const Lexicon& lexicon, const Text& text, size_t at) {
    const Span<Token> tokens = text.tokens();
    const auto is_shouted = [&](size_t i) {
        return i < tokens.size() && tokens[i].size > 1 && is_upper(text.normal(tokens[i])[1]);
    };
    if (tokens[at].size > kLongestAcronym || !is_shouted(at)) return kUnknown;
    if (is_shouted(at - 1) || is_shouted(at + 1)) return kUnknown;
    return lexicon.words.find(hash_padded(text.normal(tokens[at])));
}

// "U.S." and "e.g" are read as "US" and "eg". Returns the next token, or `first` if there are none.
size_t add_initials(const Lexicon& lexicon, const Text& text, size_t first, Units& units) {
    const Span<Token> tokens = text.tokens();
    const char* letters = text.normal().data() + tokens[first].begin;
    char upper[kLongestAcronym + 16] = {}, lower[kLongestAcronym + 16] = {};
    size_t size = 0;
    for (size_t at = first; size < kLongestAcronym && at < tokens.size(); at += 2, ++size) {
        const char* letter = letters + 2 * size;
        if (tokens[at].size != 1 || !is_ascii_letter(*letter) || (size && letter[-1] != '.')) break;
        upper[size] = char(*letter & ~32), lower[size] = char(*letter | 32);
    }
    if (size < 2) return first;
    int32_t id = lexicon.words.find(hash_padded({upper, size}));
    if (id == kUnknown) id = lexicon.words.find(hash_padded({lower, size}));
    if (id <= kEdge) return first;
    const size_t next = first + 2 * size - 1;
    const uint32_t end =
        tokens[next - 1].end() + (next < tokens.size() && letters[2 * size - 1] == '.');
    units.add({&lexicon[id],
               lexicon[id].identity,
               tokens[first].begin,
               end,
               {uint16_t(id)},
               Unit::kNoValue,
               tokens[first].is_capitalized(),
               false});
    return next;
}

}  // namespace

inline void Units::add_known(const Lexicon& lexicon, int32_t id, const Token& first, uint32_t end) {
    const Record& record = lexicon[id];
    units_[size_] = {&record,        record.identity,        first.begin, end, {uint16_t(id)},
                     Unit::kNoValue, first.is_capitalized(), false};
    size_ += !(record.flags & Record::kSilent);
}

void Units::start(const Lexicon& lexicon, const Text& text, size_t most) {
    const Span<Token> tokens = text.tokens();
    most = std::max(most, tokens.size());
    if (units_.size() < most) units_.resize(most), ids_.resize(most);
    lower_ = text.lower().data(), is_ascii_ = text.is_ascii();
    size_ = made_count_ = 0;
    values.clear();
    has_unknown = false;
    for (size_t at = 0; at < tokens.size(); ++at) {
        ids_[at] = lexicon.words.find(tokens[at].hash);
        lexicon.prefetch_record(std::max(ids_[at], 0));
    }
}

FASTSIM_INLINE size_t Units::add_next(const Lexicon& lexicon, const Text& text, size_t at) {
    const Span<Token> tokens = text.tokens();
    const Token& token = tokens[at];
    int32_t id = ids_[at];
    const Record& record = lexicon[std::max(id, 0)];
    size_t next = at;
    const bool is_last = at + 1 == tokens.size();
    if (is_last && record.flags & Record::kSilent && lower_[token.begin] == '.') return at + 1;
    if (FASTSIM_UNLIKELY(lower_[token.begin] == '<' || lower_[token.begin] == ']')) {
        const Markup markup = read_markup(text, at);
        if (markup.role == Markup::kOpening || markup.role == Markup::kClosing)
            return markup.next_token;
    }
    if (id == kUnknown || record.flags & Record::kMayStartValue ||
        (!is_last && touches_joiner(lower_ + token.end()))) {
        next = add_value(lexicon, text, at);
        if (next == at && token.size == 1) next = add_initials(lexicon, text, at, *this);
    }
    if (next == at && !is_last && lexicon.may_start_phrase(token, tokens[at + 1]))
        next = add_phrase(lexicon, text, at);
    if (next != at) return next;
    if (FASTSIM_UNLIKELY(record.flags & Record::kMayBeWeekday)) {
        const std::string_view day = values::weekday_at(text, at);
        if (!day.empty()) id = lexicon.words.find(day);
    }
    if (token.is_capitalized()) {
        if (const int32_t acronym = acronym_at(lexicon, text, at); acronym != kUnknown)
            id = acronym;
    }
    if (id == kUnknown) {
        add_unknown(lexicon, token);
    } else {
        add_known(lexicon, id, token, token.end());
    }
    return at + 1;
}

void Units::assign(const Lexicon& lexicon, const Text& text) {
    start(lexicon, text, 0);
    for (size_t at = 0; at < text.tokens().size();) at = add_next(lexicon, text, at);
    finish(lexicon, text);
}

void Units::assign(const Units& whole, size_t first, size_t last) {
    if (units_.size() < last - first) units_.resize(last - first), ids_.resize(last - first + 1);
    lower_ = whole.lower_;
    size_ = 0;
    values.clear();
    has_unknown = false;
    for (size_t i = first; i < last; ++i) {
        Unit& unit = units_[size_++] = whole[i];
        has_unknown |= unit.is_unknown;
        if (unit.value == Unit::kNoValue) continue;
        values.push_back(whole.values[unit.value]);
        unit.value = uint32_t(values.size() - 1);
    }
    units_[0].is_capital = false;
}

size_t Units::add_token(const Lexicon& lexicon, const Text& text, size_t at) {
    return add_next(lexicon, text, at);
}

void Units::add_word(const Lexicon& lexicon, const Token& word) {
    const int32_t id = lexicon.words.find(word.hash);
    id == kUnknown ? add_unknown(lexicon, word) : add_known(lexicon, id, word, word.end());
}

void Units::finish(const Lexicon& lexicon, const Text& text) {
    if (size_ == 0) {  // only marks
        const auto end = static_cast<uint32_t>(text.lower().size());
        add_made(lexicon, {nullptr, hash_padded(text.lower()), 0, end, {}, Unit::kNoValue, 0, 0},
                 0);
    }
    units_[0].is_capital = false;  // any first word may have a capital
}

size_t Units::add_phrase(const Lexicon& lexicon, const Text& text, size_t first) {
    const Span<Token> tokens = text.tokens();
    const Token& start = tokens[first];
    const size_t longest = lexicon[std::max(ids_[first], 0)].phrase_tokens;
    for (size_t next = std::min(first + longest, tokens.size()); next > first + 1; --next) {
        const uint32_t end = tokens[next - 1].end();
        const uint64_t hash = hash_padded({lower_ + start.begin, end - start.begin});
        const int32_t id = lexicon.may_have(hash) ? lexicon.words.find(hash) : kUnknown;
        if (id == kUnknown) continue;
        add_known(lexicon, id, start, end);
        return next;
    }
    return first;
}

size_t Units::add_value(const Lexicon& lexicon, const Text& text, size_t first) {
    values::Value value;
    if (!values::may_start_value(text, first) || !values::read_value(text, first, value))
        return first;
    add_value(lexicon, value);
    return value.next_token;
}

void Units::add_value(const Lexicon& lexicon, const values::Value& value) {
    Unit unit{nullptr,
              value.identity,
              value.begin,
              value.end,
              {uint16_t(value.kind)},
              uint32_t(values.size()),
              false,
              false};
    size_t parts = 1;
    for (const std::string_view word : value.like) {
        const int32_t id = word.empty() ? kUnknown : lexicon.words.find(word);
        if (id > kEdge) unit.parts[parts++] = static_cast<uint16_t>(id);
    }
    values.push_back(value);
    // A code is spelt, so its letters can tell which other code is meant.
    has_unknown |= add_made(lexicon, unit, parts).is_unknown = value.kind == values::Kind::code;
}

void Units::add_unknown(const Lexicon& lexicon, const Token& token) {
    Unit unit{
        nullptr, token.hash, token.begin, token.end(), {}, Unit::kNoValue, token.is_capitalized(),
        true};
    has_unknown = true;
    std::string_view word = spelling(unit);
    char buffer[kLongestSpelt + 16] = {};
    const auto bare = is_ascii_ ? std::string_view() : without_accents(word, buffer);
    if (!bare.empty()) {
        word = bare, unit.identity = hash_padded(bare);
        if (const int32_t id = lexicon.words.find(unit.identity); id > kEdge) {
            // It stays unknown, which hints at another language.
            unit.record = &lexicon[id], unit.identity = lexicon[id].identity;
            unit.parts[0] = static_cast<uint16_t>(id);
            return add(unit);
        }
    }
    const Parts parts = find_parts(lexicon, word, unit.parts.data());
    unit.is_unknown = !parts.is_spelt_right;
    add_made(lexicon, unit, parts.count);
}

// The last part is one of some random records, which keeps unlike strings apart.
Unit& Units::add_made(const Lexicon& lexicon, Unit unit, size_t parts) {
    unit.parts[parts++] = kFirstNoise + hash_mix(unit.identity, 0) % kNoiseCount;
    if (made_count_ == made_.size()) made_.emplace_back();
    Record& made = made_[made_count_++];
    const Record* records[kMostParts];
    for (size_t k = 0; k < parts; ++k) records[k] = &lexicon[unit.parts[k]];
    blend_records({records, parts}, made);
    made.spelling = spelling_of(spelling(unit).substr(0, kLongestSpelt));
    unit.record = &made;
    return units_[size_++] = unit;
}

}  // namespace fastsim::matcher
