#include "syntax/entity_rules.hpp"

#include <algorithm>
#include <utility>

namespace fastsim::syntax {
namespace {

constexpr uint8_t type(std::string_view name) { return index_of(kEntityTypes, name); }

constexpr uint8_t kAngle = type("ANGLE_QUANTITY"), kDistance = type("DISTANCE_QUANTITY"),
                  kSize = type("SIZE_QUANTITY"), kSpeed = type("SPEED_QUANTITY"),
                  kTemperature = type("TEMPERATURE_QUANTITY"), kWeight = type("WEIGHT_QUANTITY"),
                  kMeasure = type("MEASURE"), kMoney = type("MONEY"), kPercent = type("PERCENT"),
                  kMethod = type("METHOD"), kProject = type("PROJECT"), kSystem = type("SYSTEM");
constexpr uint8_t kNumberTag = penn_tag("CD"), kNameTag = penn_tag("NNP");

// The type of an entity and the token after it. Type 0 is no entity.
struct Match {
    uint8_t type = 0;
    size_t end = 0;
};

void mark(Labels& labels, size_t begin, Match match) {
    labels[begin] = begin_label(match.type);
    std::fill(labels.begin() + begin + 1, labels.begin() + match.end, inside_label(match.type));
    if (match.end < labels.size() && labels[match.end] != 0) {
        labels[match.end] = begin_label(type_of(labels[match.end]));
    }
}

}  // namespace

// clang-format off
enum class EntityRules::Cue : uint8_t {
    none, length, weight, size, speed, measure, degrees, radians, scale, scale_letter, percent,
    currency_sign, currency, hyphen, power, per, period, cent, method, project, system
};
// clang-format on

EntityRules::EntityRules() {
    const std::pair<Cue, std::string_view> lists[] = {
        {Cue::length,
         "mm cm km nm ft yd mile miles yard yards foot feet inch inches meter meters metre metres "
         "kilometer kilometers kilometre kilometres centimeter centimeters centimetre centimetres "
         "millimeter millimeters millimetre millimetres"},
        {Cue::weight,
         "mg kg kgs lb lbs oz gram grams kilo kilos kilogram kilograms milligram milligrams ton "
         "tons tonne tonnes ounce ounces pound pounds"},
        {Cue::size,
         "acre acres hectare hectares ml liter liters litre litres gallon gallons pint pints "
         "barrel barrels kb mb gb tb byte bytes kilobytes megabytes gigabytes terabytes"},
        {Cue::speed, "mph kph kmh knot knots rpm"},
        {Cue::measure,
         "volt volts watt watts kw mw kilowatts megawatts amps ohms hz khz mhz ghz calories "
         "decibels horsepower"},
        {Cue::degrees, "° degree degrees"},
        {Cue::radians, "radian radians"},
        {Cue::scale, "celsius centigrade fahrenheit kelvin ℃ ℉"},
        {Cue::scale_letter, "c f"},
        {Cue::percent, "% percent pct"},
        {Cue::currency_sign, "$ £ € ¥"},
        {Cue::currency, "dollar dollars euro euros yen yuan rupees cents"},
        {Cue::hyphen, "-"},
        {Cue::power, "square sq cubic"},
        {Cue::per, "per a an /"},
        {Cue::period, "hour h hr minute second sec s"},
        {Cue::cent, "cent"},
        {Cue::method, "method algorithm technique theorem procedure"},
        {Cue::project, "project program programme initiative mission"},
        {Cue::system, "system software engine platform"},
    };
    for (const auto& [cue, list] : lists) {
        for (const char c : list) words_.push_back(c == ' ' ? '\n' : c);
        words_.push_back('\n');
        cues_.insert(cues_.end(), 1 + std::count(list.begin(), list.end(), ' '), cue);
    }
    vocabulary_ = Vocabulary(words_);
}

class EntityRules::Reader {
  public:
    Reader(const EntityRules& rules, const Text& text) : rules_(rules), text_(text) {}

    Cue cue(size_t i) const {
        return i < text_.tokens().size() ? cue_of(text_.tokens()[i].hash) : Cue::none;
    }

    // The unit of the number that ends before token `end`: "5km", "5 km" or "5-km".
    Match unit_after_number(size_t end) const {
        const Token& number = text_.tokens()[end - 1];
        const std::string_view digits = text_.lower(number);
        const size_t letters = digits.find_first_not_of("0123456789.,");
        if (number.is_number() && letters != digits.npos) {
            return unit(cue_of(hash_padded(digits.substr(letters))), end);
        }
        if (cue(end) == Cue::hyphen) ++end;
        return unit(cue(end), end + 1);
    }

    // The type of a name that the word at `i` ends, as in "Apollo program".
    uint8_t type_named_by(size_t i) const {
        const Cue head = cue(i);
        if (head == Cue::method) return kMethod;
        if (head == Cue::project) return kProject;
        return head == Cue::system ? kSystem : 0;
    }

  private:
    Cue cue_of(uint64_t hash) const {
        const int32_t id = rules_.vocabulary_.find(hash);
        return id == Vocabulary::kUnknown ? Cue::none : rules_.cues_[id];
    }

    // `first` is the unit's first word, and `next` is the token after that.
    Match unit(Cue first, size_t next) const {
        // clang-format off
        switch (first) {
            case Cue::length:
                if (cue(next) == Cue::per && cue(next + 1) == Cue::period) return {kSpeed, next + 2};
                return {kDistance, next};
            case Cue::degrees:
                if (cue(next) == Cue::scale || cue(next) == Cue::scale_letter) {
                    return {kTemperature, next + 1};
                }
                return {kAngle, next};
            case Cue::power: return cue(next) == Cue::length ? Match{kSize, next + 1} : Match{};
            case Cue::per: return cue(next) == Cue::cent ? Match{kPercent, next + 1} : Match{};
            case Cue::weight: return {kWeight, next};
            case Cue::size: return {kSize, next};
            case Cue::speed: return {kSpeed, next};
            case Cue::measure: return {kMeasure, next};
            case Cue::radians: return {kAngle, next};
            case Cue::scale: return {kTemperature, next};
            case Cue::percent: return {kPercent, next};
            case Cue::currency: return {kMoney, next};
            default: return {};
        }
        // clang-format on
    }

    const EntityRules& rules_;
    const Text& text_;
};

void EntityRules::apply(const Text& text, const std::vector<uint8_t>& tags, Labels& labels) const {
    const Reader reader(*this, text);
    const Span<Token> tokens = text.tokens();
    const auto is_number = [&](size_t i) {
        return tokens[i].is_number() || (tokens[i].is_word() && tags[i] == kNumberTag);
    };
    for (size_t begin = 0, end; begin < tokens.size(); begin = end) {
        end = begin + 1;
        if (is_number(begin)) {
            while (end < tokens.size() && is_number(end)) ++end;
            Match match = reader.unit_after_number(end);
            if (begin > 0 && reader.cue(begin - 1) == Cue::currency_sign) {
                mark(labels, begin - 1, {kMoney, end});
            } else if (match.type != 0) {
                // Only the context tells pounds of money from pounds of weight.
                if (match.type == kWeight && type_of(labels[begin]) == kMoney) match.type = kMoney;
                mark(labels, begin, match);
                end = match.end;
            }
        } else if (tags[begin] == kNameTag) {
            while (end < tokens.size() && tags[end] == kNameTag && !is_number(end) &&
                   !reader.type_named_by(end)) {
                ++end;
            }
            if (const uint8_t named = reader.type_named_by(end))
                mark(labels, begin, {named, ++end});
        }
    }
}

}  // namespace fastsim::syntax
