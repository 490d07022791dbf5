// A model and its test cases, as dump_models.py writes them, since the core reads no files.
#pragma once

#include <fstream>
#include <string>
#include <vector>

#include "expect.hpp"
#include "scoring/engine.hpp"

namespace fastsim {

// Each array is a heap block of its own, so that AddressSanitizer sees a read past its end.
struct DumpedArray {
    std::string name;
    char type;
    size_t item_size;
    std::vector<size_t> shape;
    std::vector<char> bytes;

    size_t count() const { return bytes.size() / item_size; }
};

using Dump = std::vector<DumpedArray>;

inline Dump read_dump(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    Dump dump;
    size_t size, rank;
    for (DumpedArray array; file >> array.name >> array.type >> array.item_size >> size >> rank;) {
        array.shape.resize(rank);
        for (size_t& length : array.shape) file >> length;
        array.bytes = std::vector<char>(size);
        file.ignore(1).read(array.bytes.data(), static_cast<std::streamsize>(size));
        dump.push_back(std::move(array));
    }
    expect(!dump.empty() && file.eof(), "dump");
    return dump;
}

inline Arrays arrays_of(const Dump& dump) {
    Arrays arrays;
    for (const DumpedArray& a : dump) {
        arrays.add(a.name, a.type, a.item_size, a.bytes.data(), a.count(), a.shape);
    }
    return arrays;
}

inline std::vector<std::string_view> strings_of(const Arrays& arrays, const std::string& name) {
    const auto* bytes = reinterpret_cast<const char*>(arrays.get<uint8_t>(name + "/bytes").data());
    const Span<uint32_t> offsets = arrays.get<uint32_t>(name + "/offsets");
    std::vector<std::string_view> strings;
    for (size_t i = 1; i < offsets.size(); ++i) {
        strings.emplace_back(bytes + offsets[i - 1], offsets[i] - offsets[i - 1]);
    }
    return strings;
}

// Throws FormatError as loading would. The dump must outlive it.
class DumpedModel {
  public:
    explicit DumpedModel(const Dump& dump)
        : arrays(arrays_of(dump)),
          plan([this](const std::string& kind) { return arrays.under("resources/" + kind + "/"); }),
          regressor_(load()),
          engine(plan, regressor_.get(), rules(), read_by()) {}

    std::vector<float> score(Texts left, Texts right, size_t workers = 1, float cutoff = 0) const {
        std::vector<float> scores(left.size());
        engine.paired(left, right, {scores.data(), nullptr, nullptr, cutoff},
                      {workers, nullptr, true});
        return scores;
    }

    const Arrays arrays;
    Plan plan;

  private:
    std::unique_ptr<Regressor> load() {
        for (const std::string_view option : strings_of(arrays, "options")) {
            const std::string name(option);
            plan.set_option(name, arrays.scalar<double>("option/" + name));
        }
        for (const auto group : strings_of(arrays, "groups")) plan.add_group(std::string(group));
        const std::string kind(strings_of(arrays, "kind")[0]);
        return make_regressor(kind, arrays.under("regressor/"), plan.width());
    }

    ScoreRules rules() const {
        ScoreRules rules;
        rules.top = arrays.scalar<float>("top");
        rules.documents = arrays.scalar<uint8_t>("documents");
        const Span<float> knots = arrays.get<float>("ceiling");
        for (size_t i = 0; i < knots.size(); i += 2) rules.ceiling.add_knot(knots[i], knots[i + 1]);
        return rules;
    }

    ReadBy read_by() const {
        if (arrays.has("resources/matcher/records")) return ReadBy::matcher;
        return arrays.has("resources/aligner/records") ? ReadBy::aligner : ReadBy::nothing;
    }

    const std::unique_ptr<Regressor> regressor_;

  public:
    const Engine engine;
};

}  // namespace fastsim
