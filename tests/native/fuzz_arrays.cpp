// What lies behind a model file's checksum: any arrays are a FormatError, or score safely.
// An input is a list of edits to a sound model: the first release's with every kind of resource and
// regressor, or the second's aligner.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "dump.hpp"

namespace fastsim {
namespace {

struct Edit {
    uint8_t array, action;
    uint16_t place;
    uint32_t value;
};

constexpr size_t kMostEdits = 8, kMostValues = 1 << 16;

void set_value(DumpedArray& array, size_t place, int64_t value) {
    char* at = &array.bytes[place * array.item_size];
    // The bits go where a double has its sign and exponent.
    if (array.type == 'f' && array.item_size == 8) value = static_cast<uint64_t>(value) << 32;
    std::memcpy(at, &value, array.item_size);
}

// New values repeat the old ones.
void reshape(DumpedArray& array, size_t axis, size_t length) {
    std::vector<size_t> shape = array.shape;
    shape[axis] = length;
    size_t count = 1;
    for (const size_t each : shape) count *= each;
    if (count > kMostValues) return;
    std::vector<char> bytes(count * array.item_size);
    for (size_t i = 0; i < bytes.size() && !array.bytes.empty(); ++i) {
        bytes[i] = array.bytes[i % array.bytes.size()];
    }
    array.shape = shape;
    array.bytes = std::move(bytes);
}

void apply(const Edit& edit, DumpedArray& array) {
    const auto value = static_cast<int32_t>(edit.value);
    const auto small = static_cast<int8_t>(value);
    const size_t axis = edit.place % array.shape.size(), count = array.count();
    switch (edit.action % 8) {
        case 0:
            return reshape(array, axis, edit.value % 256);
        case 1:
            return reshape(array, axis, (array.shape[axis] + small % 3) % kMostValues);
        case 2:
            if (edit.place % 2) return void(array.shape = {count});
            return void(array.name += '~');
        case 3:
            for (size_t i = 0; i < count; ++i) set_value(array, i, edit.place % 2 ? value : small);
            return;
        default:
            if (count) set_value(array, edit.place % count, edit.action % 2 ? value : small);
    }
}

bool is_in_a_file(const DumpedArray& array) {
    return array.name.rfind("resources/", 0) == 0 || array.name.rfind("regressor/", 0) == 0;
}

}  // namespace
}  // namespace fastsim

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace fastsim;
    static const Dump sounds[] = {read_dump("dumps/small-with-options.dump"),
                                  read_dump("dumps/small-format2.dump")};
    const Dump& sound = sounds[size % 2];
    const auto editable =
        std::partition_point(sound.begin(), sound.end(), is_in_a_file) - sound.begin();
    static const std::vector<std::string_view> left{
        "The men ran after a bigger dog in Paris, on 3 May.",
        "A man cuts the couch catpark 5km 東京",
        "The GOV ferries are nontransferable, hyperglycemia and govenrment at $40"},
        right{"The puppy chases two thousand cats", "The woman slices a loaf of bread, e-mail café",
              "A ferry is not transferable, hypoglycemia and government at 3 pm"};

    Dump dump = sound;
    for (size_t i = 0; i < std::min(size / sizeof(Edit), kMostEdits); ++i) {
        Edit edit;
        std::memcpy(&edit, data + i * sizeof edit, sizeof edit);
        apply(edit, dump[edit.array % editable]);
    }
    try {
        const DumpedModel model(dump);
        on_each_path([&](const char*) {
            for (float score : model.score(left, right)) expect(!(score < 0 || score > 5), "score");
        });
    } catch (const FormatError&) {
    }
    return 0;
}
