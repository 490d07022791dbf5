#include "matcher/synonyms.hpp"

#include <algorithm>

#include "matcher/reading.hpp"

namespace fastsim::matcher {
namespace {

// Words run from the commonest on. An acronym spelt like one of these must be in capitals.
constexpr int32_t kEverydayIds = 3300;
constexpr TextLimits kTermLimits{1024, 256};

bool is_in_capitals(std::string_view word) {
    if (!word.empty() && word.back() == 's') word.remove_suffix(1);  // "SKUs"
    const auto has = [&](char first, char last) {
        return std::any_of(word.begin(), word.end(),
                           [&](char c) { return c >= first && c <= last; });
    };
    return word.size() > 1 && has('A', 'Z') && !has('a', 'z');
}

bool is_inner_hyphen(const Text& text, size_t at) {
    return at > 0 && at + 1 < text.tokens().size() && text.lower(text.tokens()[at]) == "-";
}

// Comparing takes memory by the square of the number of units, so a text may only grow so far.
size_t most_tokens(const Text& text) {
    const size_t tokens = text.tokens().size(), most = TextLimits().tokens;
    return tokens <= most ? std::min(2 * tokens + kTermLimits.tokens, most) : 2 * tokens;
}

}  // namespace

Synonyms::Synonyms(const Arrays& arrays, const Lexicon& lexicon) : lexicon_(lexicon) {
    if (!arrays.has_switch("synonyms")) return;
    const Vocabulary listed(arrays.get<uint8_t>("synonym_terms"));
    const auto leads = arrays.indices<uint32_t>("synonym_leads", listed.size(), listed.size());
    Text text;
    for (size_t i = 0; i < listed.size(); ++i) {
        check(text.assign(listed.word(i), kTermLimits, Tokenizer::folding) == TextStatus::ok,
              "a synonym is not a short text");
        const Span<Token> tokens = text.tokens();
        spellings_.push_back({std::string(text.normal()), tokens.size()});
        const int32_t last = lexicon.words.find(tokens.back().hash);
        const bool is_known = last != Vocabulary::kUnknown;
        if (tokens.size() == 1 && is_in_capitals(text.normal())) {
            add({{tokens[0].hash}, leads[i], true, is_known && last < kEverydayIds});
            continue;
        }
        Term term{{}, leads[i], false, false};
        for (size_t at = 0; at < tokens.size(); ++at) {
            if (!is_inner_hyphen(text, at)) term.keys.push_back(key_of(tokens[at].hash));
        }
        add(term);
        // The lexicon may lack the word or its plural, and so not know them for one word.
        const std::string plural = std::string(text.lower(tokens.back())) + 's';
        if (!is_known || lexicon.words.find(plural) == Vocabulary::kUnknown) {
            term.keys.back() = key_of(hash_word(plural));
            add(term);
        }
    }
}

void Synonyms::add(Term term) {
    by_first_key_.emplace(term.keys[0], static_cast<uint32_t>(terms_.size()));
    terms_.push_back(std::move(term));
}

// Inflections of a term count as the term. A typo doesn't, since it may be another term.
uint64_t Synonyms::key_of(uint64_t hash) const {
    const int32_t id = lexicon_.words.find(hash);
    return id != Vocabulary::kUnknown && lexicon_[id].stem ? lexicon_[id].stem : hash;
}

size_t Synonyms::end_of(const Term& term, const Text& text, size_t first) const {
    const Span<Token> tokens = text.tokens();
    if (term.is_acronym) {
        const bool is_cased = !term.needs_capitals || is_in_capitals(text.normal(tokens[first]));
        return first + (tokens[first].hash == term.keys[0] && is_cased);
    }
    size_t at = first;
    for (const uint64_t key : term.keys) {
        while (at > first && is_inner_hyphen(text, at) && key_of(tokens[at].hash) != key) ++at;
        if (at == tokens.size() || key_of(tokens[at++].hash) != key) return first;
    }
    return at;
}

std::vector<Synonyms::Found> Synonyms::find(const Text& text) const {
    const Span<Token> tokens = text.tokens();
    std::vector<Found> found;
    std::vector<bool> continues_value;  // for each token, once a term is met
    const auto cuts_value = [&](size_t first, size_t next) {
        if (continues_value.empty()) {
            continues_value.resize(tokens.size() + 1);
            size_t at = 0;
            for (const values::Value& value : values::read_values(text)) {
                for (; at < value.next_token; ++at)
                    continues_value[at] = tokens[at].begin > value.begin;
            }
        }
        return continues_value[first] || continues_value[next];
    };
    size_t room = most_tokens(text) - tokens.size();

    for (size_t first = 0; first < tokens.size();) {
        size_t end = first;
        uint32_t best = 0;
        for (const uint64_t key : {tokens[first].hash, key_of(tokens[first].hash)}) {
            for (auto [at, last] = by_first_key_.equal_range(key); at != last; ++at) {
                const size_t next = end_of(terms_[at->second], text, first);
                // The table's order differs between libraries, so the earlier term wins a tie.
                const bool is_better = next > end || (next == end && at->second < best);
                if (is_better && !cuts_value(first, next)) end = next, best = at->second;
            }
        }
        const size_t size = end - first, lead = size ? spellings_[terms_[best].lead].tokens : 0;
        if (size && lead <= room + size) {
            found.push_back({tokens[first].begin, tokens[end - 1].end(), terms_[best].lead});
            room = room + size - lead;
        }
        first += std::max<size_t>(size, 1);
    }
    return found;
}

void Synonyms::apply(const Translator& translator, const Text& text, Reading& reading) const {
    const std::vector<Found> terms = find(text);
    if (terms.empty()) return;
    // Of the same terms, in the rewritten text.
    std::vector<Found> leads;
    std::string written;
    size_t copied = 0;
    for (const Found& term : terms) {
        written += text.normal().substr(copied, term.begin - copied);
        const auto begin = static_cast<uint32_t>(written.size());
        written += spellings_[term.lead].text;
        copied = term.end;
        leads.push_back({begin, static_cast<uint32_t>(written.size()), term.lead});
    }
    written += text.normal().substr(copied);

    Text rewritten;
    const TextLimits limits{written.size(), most_tokens(text)};
    // Both parts were normal already, so the places above hold.
    if (rewritten.assign(written, limits, Tokenizer::folding) != TextStatus::ok ||
        rewritten.normal().size() != written.size()) {
        return;
    }
    reading.assign(translator, rewritten);

    // The bytes of the text that a byte of the rewritten one stands for.
    const auto origin = [&](uint32_t byte) {
        const size_t before =
            std::partition_point(leads.begin(), leads.end(),
                                 [&](const Found& lead) { return lead.begin <= byte; }) -
            leads.begin();
        if (before && byte < leads[before - 1].end) return terms[before - 1];
        if (before) byte = byte - leads[before - 1].end + terms[before - 1].end;
        return Found{byte, byte + 1, 0};
    };
    reading.units.move_to(text, [&](Unit& unit) {
        unit.begin = origin(unit.begin).begin, unit.end = origin(unit.end - 1).end;
    });
}

}  // namespace fastsim::matcher
