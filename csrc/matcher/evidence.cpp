#include "matcher/evidence.hpp"

namespace fastsim::matcher {

uint16_t evidence_of_letters(std::string_view a, std::string_view b, bool either_is_unknown) {
    if (a.size() > b.size()) std::swap(a, b);
    const size_t start = std::mismatch(a.begin(), a.end(), b.begin()).first - a.begin();
    const size_t end = std::mismatch(a.rbegin(), a.rend(), b.rbegin()).first - a.rbegin();
    const bool is_swap = a.size() == b.size() && start + end + 2 == a.size() &&
                         a[start] == b[start + 1] && a[start + 1] == b[start];
    const bool is_slip = is_swap || (b.size() - a.size() <= 1 && start + end + 1 >= b.size());
    return (is_slip && either_is_unknown ? kOneSlip : 0) | (start == a.size() ? kSameStart : 0) |
           (end == a.size() ? kSameEnd : 0);
}

uint16_t evidence_of_values(const values::Value& a, const values::Value& b) {
    switch (values::relate(a, b)) {
        case values::Relation::same:
            return kEqual;
        case values::Relation::close:
            return kCloseValue;
        case values::Relation::less_exact:
            return kLessExactValue;
        default:
            return kOtherValue;
    }
}

}  // namespace fastsim::matcher
