#include "coverage/prose.hpp"

namespace fastsim::coverage {
namespace {

constexpr uint32_t kNegationReach = 3;  // units
constexpr size_t kMostMarks = 8;        // bytes

}  // namespace

std::vector<Role> roles_in(const matcher::Lexicon& lexicon, const Settings& settings) {
    std::vector<Role> roles(size_t{UINT16_MAX} + 1);
    for (size_t i = 0; i < settings.words.size(); ++i) {
        const int32_t id = lexicon.words.find(settings.words.word(i));
        if (id != Vocabulary::kUnknown) roles[lexicon[id].identity] = Role{settings.roles[i]};
    }
    return roles;
}

bool Prose::starts_sentence(size_t unit) const {
    return unit == 0 || unit == size() || documents::starts_sentence(text, (*this)[unit].begin);
}

bool Prose::starts_statement(size_t unit) const {
    return starts_sentence(unit) || role(unit) == Role::joiner ||
           gap_before(unit).find(';') != std::string_view::npos;
}

bool Prose::starts_clause(size_t unit) const {
    if (starts_statement(unit)) return true;
    const std::string_view gap = gap_before(unit);
    return gap.find_first_of(",:()") != gap.npos || gap.find(" -") != gap.npos;
}

std::string_view Prose::gap_before(size_t unit) const {
    const size_t end = (*this)[unit].begin, begin = std::min<size_t>((*this)[unit - 1].end, end);
    return text.lower().substr(begin, std::min(end - begin, kMostMarks));
}

Stretch Prose::first_sentence(Stretch stretch) const {
    uint32_t last = stretch.first + 1;
    while (last < stretch.last && !starts_sentence(last)) ++last;
    return {stretch.first, last};
}

Stretch Prose::widened(Stretch stretch, uint32_t most) const {
    for (uint32_t k = 0; k < most && !starts_sentence(stretch.first); ++k) --stretch.first;
    for (uint32_t k = 0; k < most && !starts_sentence(stretch.last); ++k) ++stretch.last;
    return stretch;
}

bool Prose::negates(size_t unit) const {
    if (role(unit) == Role::denial) return role(unit + 1) == Role::that;
    return role(unit) == Role::negation && role(unit + 1) != Role::only;
}

std::optional<uint32_t> Prose::find_negation(Stretch stretch) const {
    for (uint32_t unit = stretch.first; unit < stretch.last; ++unit) {
        if (negates(unit)) return unit;
    }
    return std::nullopt;
}

Stretch Prose::with_negation(Stretch stretch) const {
    const uint32_t first = stretch.first, last = stretch.last;
    const uint32_t reach = kNegationReach + (first && role(first - 1) == Role::that);
    for (uint32_t unit = first; first - unit < reach && !starts_clause(unit); --unit) {
        if (negates(unit - 1)) stretch.first = unit - 1;
    }
    if (negates(last) && !starts_clause(last) && starts_clause(last + 1)) ++stretch.last;
    return stretch;
}

}  // namespace fastsim::coverage
