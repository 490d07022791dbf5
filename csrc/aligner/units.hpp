// What the aligner aligns: a text's units, each with a record and perhaps a vector of its own.
#pragma once

#include <vector>

#include "aligner/languages/offset.hpp"
#include "text/text.hpp"
#include "values/values.hpp"

namespace fastsim::aligner {

// The first records stand for whole kinds of word that have no record of their own.
enum Generic : uint32_t { kAnyWord, kAnyCode, kAnyForeign, kAnySymbol, kAnyNumber, kGenericCount };

constexpr uint32_t kAbsent = UINT32_MAX;

// The judge has weights for each kind, so the order is part of the file format.
enum class Kind : uint8_t {
    word,
    rare_word,  // a real word without a record
    non_word,   // a typo, or a name that no list has
    foreign,
    number,
    quantity,  // or money
    date,      // or time
    code,      // or a version, or a letter as in "vitamin D"
    symbol,
    markup
};
constexpr size_t kKinds = 10;

// A word, a value such as "50 mg", a dotted acronym, or a hyphenated word that is known as one.
struct Unit {
    enum Flag : uint16_t {
        kNumber = 1,  // any value
        kName = 2,
        kMayBeTypo = 4,
        kRespelt = 8  // it stands for a synonym, so the text at its place is not its spelling
    };

    uint64_t identity;    // equal for the same word in any case, and for the same value
    uint32_t record;      // whose Profile it has, and whose vector unless it has a blend
    uint32_t begin, end;  // bytes of the normalised text
    uint16_t flags = 0;
    Kind kind = Kind::word;
    uint32_t blend = kAbsent, value = kAbsent;  // places in Units

    bool is_generic() const { return record < kGenericCount; }
    std::string_view spelling(std::string_view lower) const {
        return {lower.data() + begin, flags & kRespelt ? 0 : end - begin};
    }
};

// A vector as the records have them, and how much of it goes into a blend.
struct Part {
    const int8_t* vector;
    float share;
};

// A unit's own vector: the sum of its parts and of some noise, scaled to the records' length.
// Equal seeds give equal noise, and others nearly orthogonal noise. A lone part is used as it is.
struct Blend {
    uint32_t first_part, part_count;
    float noise;
    uint32_t lemma;  // kAbsent for that of the unit's record
    uint64_t seed;
    Offset offset = {};  // moves a lone part
};

// Reused from text to text.
class Units {
  public:
    size_t size() const { return size_; }
    Unit* begin() { return units_.data(); }
    Unit* end() { return units_.data() + size_; }
    const Unit* begin() const { return units_.data(); }
    const Unit* end() const { return units_.data() + size_; }
    const Unit& operator[](size_t i) const { return units_[i]; }
    Unit& back() { return units_[size_ - 1]; }

    const Blend& blend(const Unit& unit) const { return blends_[unit.blend]; }
    size_t blend_count() const { return blends_.size(); }
    Span<Part> parts(const Blend& blend) const {
        return {parts_.data() + blend.first_part, blend.part_count};
    }
    Span<Part> all_parts() const { return parts_; }
    const values::Value& value(const Unit& unit) const { return values_[unit.value]; }
    bool has_values() const { return !values_.empty(); }

    void clear() {
        size_ = first_free_part_ = 0;
        parts_.clear(), blends_.clear(), values_.clear();
    }
    void add(const Unit& unit) {
        if (size_ == units_.size()) units_.resize(2 * size_ + 16);
        units_[size_++] = unit;
    }
    // To add many at once: write up to `count` units there, then say how many they were.
    Unit* make_room(size_t count) {
        if (size_ + count > units_.size()) units_.resize(2 * size_ + count);
        return end();
    }
    void take_room(size_t count) { size_ += count; }
    // The unit's blend and value stay until clear().
    void drop_last() { --size_; }

    void add_part(const int8_t* vector, float share) { parts_.push_back({vector, share}); }
    // Gives the last unit a vector of the parts that were added since the last blend.
    void blend_last(float noise, uint64_t seed, uint32_t lemma = kAbsent) {
        const auto end = static_cast<uint32_t>(parts_.size());
        back().blend = static_cast<uint32_t>(blends_.size());
        blends_.push_back({first_free_part_, end - first_free_part_, noise, lemma, seed});
        first_free_part_ = end;
    }
    void offset_last(const Offset& offset, uint32_t lemma) {
        blend_last(0, 0, lemma);
        blends_.back().offset = offset;
    }
    void set_last_value(const values::Value& value) {
        back().value = static_cast<uint32_t>(values_.size());
        values_.push_back(value);
    }

    // Adds a unit of `source`, with its blend and its value.
    void add_copy(const Units& source, const Unit& unit) {
        add(unit);
        if (unit.value != kAbsent) set_last_value(source.value(unit));
        if (unit.blend == kAbsent) return;
        const Blend& blend = source.blend(unit);
        for (const Part& part : source.parts(blend)) parts_.push_back(part);
        blend_last(blend.noise, blend.seed, blend.lemma);
        blends_.back().offset = blend.offset;
    }

  private:
    std::vector<Unit> units_;  // may be longer than size_
    std::vector<Part> parts_;
    std::vector<Blend> blends_;
    std::vector<values::Value> values_;
    size_t size_ = 0;
    uint32_t first_free_part_ = 0;
};

// Turns a text into units.
class UnitSource {
  public:
    virtual ~UnitSource() = default;

    // Starts to load what segment() will look up.
    virtual void prefetch(const Text& text) const = 0;
    // Adds at least one unit to the empty `out`, in the text's order, and not many more than two
    // for each token: comparing takes memory by the square of their number.
    virtual void segment(const Text& text, Units& out) const = 0;
};

}  // namespace fastsim::aligner
