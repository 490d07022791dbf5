// Versions, phone numbers, model numbers and addresses: values that are compared by spelling.
#include "values/lexicon.hpp"
#include "values/numerals.hpp"
#include "values/readers.hpp"

namespace fastsim::values {
namespace {

constexpr size_t kLongestCode = 32, kLongestAddress = 128;  // in tokens
constexpr size_t kShortestPhone = 7, kLongestPhone = 19;    // in digits

uint64_t extend(uint64_t hash, char c) { return hash_mix(hash, static_cast<uint8_t>(c)); }

std::string_view bytes_between(const Cursor& start, const Cursor& end) {
    const uint32_t last = start.text().tokens()[end.token() - 1].end();
    return start.text().lower().substr(start.begin(), last - start.begin());
}

Cursor next_token(const Cursor& at) { return {at.text(), at.token() + size_t{1}}; }
std::string_view whole_token(const Cursor& at) {
    return at.done() ? "" : at.text().lower(at.text().tokens()[at.token()]);
}
bool is_word(const Cursor& at) { return at.is_figure() || at.is_letters(); }

// Marks count only between digits: "KDL-40V" is "kdl40v", but "A1-23" is not "A12-3".
bool finish_code(const Cursor& start, const Cursor& end, Value& out) {
    const std::string_view code = bytes_between(start, end);
    const size_t first = code.find_first_of("0123456789"), last = code.find_last_of("0123456789");
    Spelling& spelling = out.spelling = {};
    uint64_t identity = kCodeSeed;
    size_t core_size = 0, suffix_size = 0;
    for (size_t i = 0; i < code.size(); ++i) {
        const char c = code[i];
        if (is_one_of(c, "-_/.:,")) {
            if (i <= first || i >= last || !is_digit(code[i - 1]) || !is_digit(code[i + 1]))
                continue;
            identity = extend(identity, c == '_' ? '-' : c);
            spelling.flags |= Spelling::kGrouped;
            if (c == '-' || c == '_') continue;
        } else {
            identity = extend(identity, c);
        }
        if (i < first) {
            spelling.prefix = extend(spelling.prefix, c);
        } else if (i <= last) {
            spelling.core = extend(spelling.core, c), ++core_size;
        } else if (suffix_size < sizeof spelling.suffix) {
            spelling.suffix[suffix_size++] = c;
        }
    }
    if (core_size >= 5) spelling.flags |= Spelling::kLongCore;
    out.like[0] = "code";
    return finish(end, Kind::code, identity, out);
}

// The parts of "3.10.2".
struct Dotted {
    uint32_t parts[6] = {};
    uint32_t count = 0;
    bool padded = false;  // as the second part of "3.05"
};

bool parse_dotted(std::string_view figure, Dotted& dotted) {
    size_t size = 0;
    for (const char c : figure) {
        if (c == '.') {
            if (++dotted.count == std::size(dotted.parts)) return false;
            size = 0;
            continue;
        }
        uint32_t& part = dotted.parts[dotted.count];
        if (c == ',' || ++size > 7) return false;
        dotted.padded |= dotted.count == 1 && size == 2 && part == 0;
        part = part * 10 + (c - '0');
    }
    return ++dotted.count;
}

// That of the number, where the number says the same: v3.1 is 3.1, but v3.10 is not.
uint64_t version_identity(const Dotted& version, uint32_t count) {
    while (count > 1 && version.parts[count - 1] == 0) --count;
    const uint32_t minor = count > 1 ? version.parts[1] : 0;
    if (count == 1 || (count == 2 && minor % 10 != 0)) {
        double divisor = version.padded ? 10 : 1;
        for (uint32_t rest = minor; rest; rest /= 10) divisor *= 10;
        return number_identity((version.parts[0] * divisor + minor) / divisor);
    }
    uint64_t identity = kVersionSeed;
    for (uint32_t i = 0; i < count; ++i) identity = hash_mix(identity, version.parts[i]);
    return identity;
}

// Whether "3.10" is a version here, and not 3.1 with a zero to spare.
bool is_version_with_zero(const Cursor& at, const Dotted& figure) {
    if (figure.count != 2 || figure.parts[1] == 0 || figure.parts[1] % 10 != 0) return false;
    if (figure.padded || figure.parts[1] > 90) return false;
    if (among(at.earlier(), {"is", "was", "are", "were", "of", "at", "by", "cost", "costs", "about",
                             "than", "only", "price", "total", "paid"})) {
        return false;
    }
    // Few versions get past .40, and many prices end in .50.
    return figure.parts[1] < 50;
}

// The groups of "+1 (555) 123-4567".
struct DigitGroups {
    char digits[kLongestPhone];
    size_t size = 0, count = 0;
    uint32_t shape = 0;  // the sizes of the groups, as the digits of a number
    bool spaced = false;
};

bool add_group(std::string_view figure, DigitGroups& groups) {
    size_t size = 0;
    for (size_t i = 0; i <= figure.size(); ++i) {
        if (i == figure.size() || figure[i] == '.') {
            groups.shape = groups.shape * 10 + static_cast<uint32_t>(std::min<size_t>(size, 9));
            ++groups.count, size = 0;
        } else if (figure[i] == ',' || groups.size == kLongestPhone) {
            return false;
        } else {
            groups.digits[groups.size++] = figure[i], ++size;
        }
    }
    return true;
}

// `marked` is for a leading "+", bracket or zero, which no list of numbers has.
bool is_long_number(const DigitGroups& groups, bool marked, bool dotted) {
    if (groups.size < kShortestPhone) return false;
    const std::string_view digits(groups.digits, groups.size);
    const bool usual = groups.shape == 334 || groups.shape == 1334 ||
                       (groups.shape == 4444 && digits.substr(0, 2) != digits.substr(4, 2));
    if (groups.count == 1) return groups.size >= 10 || digits[0] == '0';
    if (dotted) return usual || (marked && groups.count > 3);
    if (groups.spaced) return usual || (marked && groups.size >= 9);
    if (marked || groups.count > 2) return true;
    // "1990-1995" and "500-1000" are ranges.
    if (groups.shape == 34) return digits.substr(5) != "00" || digits[2] != '0';
    return groups.size >= 9 && digits.substr(groups.size - 2) != "00";
}

bool finish_long_number(const Cursor& at, const DigitGroups& groups, bool plus, Value& out) {
    Spelling& spelling = out.spelling = {};
    spelling.flags = Spelling::kPhone | (plus ? Spelling::kCountryCode : 0);
    double number = 0;
    uint64_t identity = kCodeSeed;
    for (size_t i = 0; i < groups.size; ++i) {
        number = number * 10 + (groups.digits[i] - '0');
        identity = extend(identity, groups.digits[i]);
        if (i + 9 >= groups.size) spelling.core = extend(spelling.core, groups.digits[i]);
    }
    if (groups.digits[0] != '0' && groups.size <= 15) {
        identity = number_identity(number);
    } else {
        out.like[0] = "code";
    }
    return finish(at, Kind::code, identity, out);
}

// Where a word follows a hyphen or a slash in prose: "COVID-19-related", "mp3/wma".
bool joins_code(char mark, const Cursor& before, std::string_view part) {
    if (mark == '-' || mark == '_') return true;
    if (mark == '.') return before.size() == 1 && is_digit(part[0]);
    const bool figures = is_digit(before.lower().back()) && is_digit(part[0]);
    return mark == '/' ? figures || part.size() <= 2 : mark == ':' && figures;
}

// The address's end, without the marks that a sentence puts after it.
Cursor end_of_address(Cursor at) {
    Cursor end = at;
    bool in_path = false;
    for (size_t count = 0; count < kLongestAddress && (count == 0 || at.touches()); ++count) {
        const char first = at.lower()[0];
        if (!is_word(at) && !is_one_of(first, in_path ? "-_/.#+@:?=&%~" : "-_/.+@:")) break;
        if (first == '\'') break;
        in_path |= first == '/';
        const bool may_end = is_word(at) || first == '/';
        at = next_token(at);
        if (may_end) end = at;
    }
    return end;
}

bool remove_prefix(std::string_view& text, std::string_view prefix) {
    if (text.substr(0, prefix.size()) != prefix) return false;
    text.remove_prefix(prefix.size());
    return true;
}

uint8_t flags_of_ending(std::string_view name) {
    const size_t stop = name.rfind('.');
    return stop == name.npos ? 0 : look_up(hash_padded(name.substr(stop + 1))).flags;
}

}  // namespace

bool read_version(Cursor at, Value& out) {
    const Cursor start = at;
    if (at.is_any({"v", "ver", "version"})) {
        at.advance();
        if (!start.is("version")) at.skip('.');
        if (start.is("version") && at.is('v')) at.advance();
        if (start.is('v') && !at.touches()) return false;
    }
    Dotted version;
    if (!at.is_figure() || !parse_dotted(at.lower(), version)) return false;
    if (start.is_figure()) {
        if (version.count < 3 && !is_version_with_zero(at, version)) return false;
        const auto is_byte = [](uint32_t part) { return part < 256; };
        if (version.count == 4 && std::all_of(version.parts, version.parts + 4, is_byte)) {
            return false;  // an IP address, whose zeros count
        }
    }
    out.version = {{version_identity(version, 1), version_identity(version, 2)}, version.count};
    uint64_t identity = version_identity(version, version.count);
    // "1.2.0-rc1"
    Cursor tag = at.advance();
    tag.skip_joining('-');
    if (tag.touches() && tag.is_any({"a", "b", "rc", "alpha", "beta", "dev", "pre", "snapshot"})) {
        identity = hash_mix(identity, tag.hash());
        at = tag.advance();
        tag.skip_joining('.');
        if (tag.touches() && tag.is_figure())
            identity = hash_mix(identity, tag.hash()), at = tag.next();
    }
    return finish(at, Kind::version, identity, out);
}

bool read_digit_groups(Cursor at, Value& out) {
    const bool plus = at.is('+') && is_digit(at.after()) && at.skip('+');
    const bool marked = plus || at.is('(') || at.lower()[0] == '0';
    DigitGroups groups;
    bool dotted = false, found = false;
    while (groups.count < 8) {
        const bool bracket = groups.count < 2 && at.skip('(');
        if (!at.is_figure() || (bracket && at.integer(1, 5) < 0)) break;
        if (groups.spaced && !plus && at.size() == 1) break;
        dotted |= at.lower().find('.') != std::string_view::npos;
        // The zero of "+44 (0) 20" is not dialled.
        if (!(plus && bracket && at.is('0')) && !add_group(at.lower(), groups)) break;
        if (!at.advance().starts_token() || (bracket && !at.skip(')'))) break;
        if (!bracket && is_long_number(groups, marked, dotted)) {
            out = {};
            found = finish_long_number(at, groups, plus, out);
            // A number that is complete takes no more after a space.
            if (!at.touches() && groups.size >= (plus ? 11 : 10) && at.size() != 4 &&
                at.size() != groups.shape % 10) {
                break;
            }
        }
        if (at.skip_joining('-')) continue;
        if (at.touches() && !bracket && !at.is('(')) break;
        groups.spaced = true;
    }
    return found;
}

bool read_code(Cursor at, Value& out) {
    const Cursor start = at;
    Cursor end = at;
    size_t words_first = 0;
    bool digits = false, letters = false;
    for (size_t count = 0; count < kLongestCode; count += 2) {
        const std::string_view part = whole_token(at);
        const bool numbered = has_digit(part);
        if (!numbered && !digits && ++words_first > 2) return false;
        const Cursor before = at;
        at = next_token(at);
        // After plain digits, only a letter or two belong to the code: "3-bedroom", "1040-EZ".
        if (numbered || (digits && part.size() <= (letters ? 4 : 2))) end = at;
        digits |= numbered;
        letters |= part.find_first_not_of("0123456789.,") != part.npos;
        if (at.size() != 1 || !at.touches() || at.after() == ' ') break;
        const char mark = at.lower()[0];
        if (!is_word(at.advance()) || !joins_code(mark, before, whole_token(at))) break;
    }
    if (!digits) return false;
    if (words_first && start.is_any({"mid", "pre", "post", "top", "under", "over", "sub", "early",
                                     "late", "age", "size", "to", "by", "of", "and", "in"})) {
        return false;
    }
    return finish_code(start, end, out);
}

bool read_address(Cursor at, Value& out) {
    const Cursor end = end_of_address(at);
    if (end.token() < at.token() + 3) return false;
    std::string_view address = bytes_between(at, end);
    bool web = remove_prefix(address, "https://") || remove_prefix(address, "http://") ||
               address.find("://") != address.npos;
    web |= remove_prefix(address, "www.");
    while (!address.empty() && address.back() == '/') address.remove_suffix(1);
    const std::string_view host = address.substr(0, address.find_first_of("/:"));
    const size_t at_sign = host.find('@');
    const bool mail = at_sign != host.npos && host.find('.', at_sign) != host.npos;
    const bool domain = flags_of_ending(host) & Word::kDomain;
    const bool file = flags_of_ending(address) & Word::kExtension;
    if (!web && !mail && !domain && !file) return false;
    // Case counts in a path, but not in a host.
    const size_t path = address.data() + host.size() - at.text().lower().data();
    const std::string_view cased = at.text().normal().substr(path, address.size() - host.size());
    out.like[0] = mail ? "email" : file && !domain ? "file" : "website";
    out.spelling = {};
    const uint64_t identity = hash_mix(hash_padded(host), hash_padded(cased));
    return finish(end, Kind::code, hash_mix(identity, kAddressSeed), out);
}

}  // namespace fastsim::values
