#include "matcher/units.hpp"

#include "base/ascii.hpp"
#include "matcher/vectors.hpp"
#include "text/markup.hpp"
#include "values/weekdays.hpp"

namespace fastsim::matcher {
namespace {

constexpr size_t kLongestAcronym = 6;
constexpr int32_t kUnknown = Vocabulary::kUnknown;
constexpr int32_t kFirstSearch = kUnknown - 1, kMostSearches = 16;

// The third condition of values::read_value().
class Joiners {
  public:
    constexpr Joiners() {
        for (const char mark : std::string_view("-_/.@:")) kinds_[uint8_t(mark)] = kUnlessLast;
        kinds_[uint8_t('#')] = kinds_[uint8_t('+')] = kAlways;
    }

    bool start_at(const char* after) const { return kinds_[uint8_t(*after)] > (after[1] == ' '); }

  private:
    static constexpr uint8_t kUnlessLast = 1, kAlways = 2;

    uint8_t kinds_[256] = {};
};
constexpr Joiners kJoiners;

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

// Field by field: a Unit that is built and then copied makes the copy wait for each narrow store.
FASTSIM_INLINE void start_unit(Unit& unit, uint64_t identity, uint32_t begin, uint32_t end,
                               uint16_t first_part, bool is_capital) {
    const uint64_t parts = first_part;
    unit.identity = identity, unit.begin = begin, unit.end = end;
    std::memcpy(&unit.parts, &parts, sizeof parts);
    unit.value = Unit::kNoValue, unit.is_capital = is_capital, unit.is_unknown = false;
}

FASTSIM_INLINE void write_known(Unit& unit, const Record& record, int32_t id, const Token& first,
                                uint32_t end) {
    start_unit(unit, record.identity, first.begin, end, uint16_t(id), first.is_capitalized());
    unit.record = &record;
}

}  // namespace

// "U.S." and "e.g" are read as "US" and "eg".
size_t Units::add_initials(const Lexicon& lexicon, const Text& text, size_t first) {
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
    add_known(lexicon, id, tokens[first], end);
    return next;
}

inline void Units::add_known(const Lexicon& lexicon, int32_t id, const Token& first, uint32_t end) {
    write_known(units_[size_], lexicon[id], id, first, end);
    size_ += !(lexicon[id].flags & Record::kSilent);
}

void Units::start(const Lexicon& lexicon, const Text& text, size_t most_units) {
    const Span<Token> tokens = text.tokens();
    const size_t most = std::max(most_units, tokens.size());
    if (units_.size() < most) units_.resize(most), ids_.resize(most);
    lower_ = text.lower().data(), is_ascii_ = text.is_ascii();
    size_ = made_count_ = 0;
    values.clear();
    has_unknown = false;
    int32_t *id = ids_.data(), searches = 0;
    for (const Token& token : tokens) {
        if (FASTSIM_LIKELY((*id = lexicon.words.find(token.hash)) != kUnknown)) {
            lexicon.prefetch_record(size_t(*id));
        } else if (is_ascii_ && !token.is_number() && searches < kMostSearches) {
            if (searches_.size() == size_t(searches)) searches_.emplace_back();
            searches_[searches].start(lexicon, text.lower(token));
            *id = kFirstSearch - searches++;
        }
        ++id;
    }
}

// Most tokens are plain words, which one branch tells.
void Units::add_tokens(const Lexicon& lexicon, const Text& text) {
    const Token* tokens = text.tokens().data();
    const char* normal = text.normal().data();
    const int32_t* ids = ids_.data();
    const Record* records = &lexicon[0];
    const size_t last = text.tokens().size() - 1;
    // A last stop is silent, and starts no value.
    const bool has_stop = normal[tokens[last].begin] == '.' && tokens[last].size == 1;
    for (size_t at = 0; at <= last; at = add_token(lexicon, text, at)) {
        Unit* out = &units_[size_];
        for (; at < last && ids[at] >= 0; ++at) {
            const Token token = tokens[at];
            const uint16_t flags = records[ids[at]].flags;
            const bool is_unusual =
                (flags & (Record::kMayStartValue | Record::kMayBeWeekday)) |
                kJoiners.start_at(normal + token.end()) | (normal[token.begin] == ']') |
                is_upper(normal[token.begin + 1]) | lexicon.may_start_phrase(token, tokens[at + 1]);
            if (is_unusual) break;
            write_known(*out, records[ids[at]], ids[at], token, token.end());
            out += !(flags & Record::kSilent);
        }
        size_ = out - units_.data();
        if (at == last && has_stop) break;
    }
}

size_t Units::add_token(const Lexicon& lexicon, const Text& text, size_t at) {
    const Span<Token> tokens = text.tokens();
    const Token& token = tokens[at];
    int32_t id = std::max(ids_[at], kUnknown);
    const Record& record = lexicon[std::max(id, 0)];
    size_t next = at;
    const bool is_last = at + 1 == tokens.size();
    if (is_last && record.flags & Record::kSilent && lower_[token.begin] == '.') return at + 1;
    if (FASTSIM_UNLIKELY(lower_[token.begin] == '<' || lower_[token.begin] == ']')) {
        const Markup markup = read_markup(text, at);
        if (markup.role == Markup::kOpening || markup.role == Markup::kClosing)
            return markup.next_token;
    }
    if (record.flags & Record::kMayStartValue ||
        ((id == kUnknown || (!is_last && kJoiners.start_at(lower_ + token.end()))) &&
         values::may_start_value(text, at))) {
        next = add_value(lexicon, text, at);
        if (next == at && token.size == 1 && lower_[token.end()] == '.')
            next = add_initials(lexicon, text, at);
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
        add_unknown(lexicon, token,
                    ids_[at] > kFirstSearch ? nullptr : &searches_[kFirstSearch - ids_[at]]);
    } else {
        add_known(lexicon, id, token, token.end());
    }
    return at + 1;
}

void Units::assign(const Lexicon& lexicon, const Text& text) {
    start(lexicon, text);
    add_tokens(lexicon, text);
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

void Units::add_word(const Lexicon& lexicon, const Token& word) {
    const int32_t id = lexicon.words.find(word.hash);
    id == kUnknown ? add_unknown(lexicon, word, nullptr) : add_known(lexicon, id, word, word.end());
}

void Units::finish(const Lexicon& lexicon, const Text& text) {
    if (size_ == 0) {  // only marks
        const auto end = static_cast<uint32_t>(text.lower().size());
        start_unit(units_[0], hash_padded(text.lower()), 0, end, kEdge, false);
        add_made(lexicon, 0);
    }
    for (size_t k = 0; k < made_count_; ++k)
        blend_records({made_[k]->parts, made_[k]->count}, made_[k]->record);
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
        lexicon.prefetch_record(id);
        add_known(lexicon, id, start, end);
        return next;
    }
    return first;
}

size_t Units::add_value(const Lexicon& lexicon, const Text& text, size_t first) {
    values::Value value;
    if (!values::read_value(text, first, value)) return first;
    add_value(lexicon, value);
    return value.next_token;
}

void Units::add_value(const Lexicon& lexicon, const values::Value& value) {
    Unit& unit = units_[size_];
    start_unit(unit, value.identity, value.begin, value.end, uint16_t(value.kind), false);
    unit.value = uint32_t(values.size());
    size_t parts = 1;
    for (const std::string_view word : value.like) {
        const int32_t id = word.empty() ? kUnknown : lexicon.words.find(word);
        if (id > kEdge) unit.parts[parts++] = static_cast<uint16_t>(id);
    }
    values.push_back(value);
    // A code is spelt, so its letters can tell which other code is meant.
    has_unknown |= unit.is_unknown = value.kind == values::Kind::code;
    add_made(lexicon, parts);
}

void Units::add_unknown(const Lexicon& lexicon, const Token& token, const PartSearch* started) {
    Unit& unit = units_[size_];
    start_unit(unit, token.hash, token.begin, token.end(), kEdge, token.is_capitalized());
    has_unknown = unit.is_unknown = true;
    std::string_view word = spelling(unit);
    char buffer[kLongestSpelt + 16] = {};
    const auto bare = is_ascii_ ? std::string_view() : without_accents(word, buffer);
    if (!bare.empty()) {
        word = bare, unit.identity = hash_padded(bare);
        if (const int32_t id = lexicon.words.find(unit.identity); id > kEdge) {
            // It stays unknown, which hints at another language.
            unit.record = &lexicon[id], unit.identity = lexicon[id].identity;
            unit.parts[0] = static_cast<uint16_t>(id);
            ++size_;
            return;
        }
    }
    PartSearch search;
    if (!started) search.start(lexicon, word);
    const Parts parts = (started ? *started : search).finish(lexicon, unit.parts.data());
    unit.is_unknown = !parts.is_spelt_right;
    add_made(lexicon, parts.count);
}

// Adds the unit that was started. The last part is one of some random records, which keeps unlike
// strings apart.
void Units::add_made(const Lexicon& lexicon, size_t parts) {
    Unit& unit = units_[size_++];
    unit.parts[parts++] = kFirstNoise + hash_mix(unit.identity, 0) % kNoiseCount;
    if (made_count_ == made_.size()) made_.push_back(std::make_unique<Made>());
    Made& made = *made_[made_count_++];
    made.count = parts;
    for (size_t k = 0; k < parts; ++k) {
        made.parts[k] = &lexicon[unit.parts[k]];
        lexicon.prefetch_record(unit.parts[k]);
    }
    made.record.spelling = spelling_of(spelling(unit).substr(0, kLongestSpelt));
    unit.record = &made.record;
}

}  // namespace fastsim::matcher
