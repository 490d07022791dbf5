#include "text/arrow.hpp"

#include <cstring>
#include <stdexcept>
#include <string>

namespace fastsim::arrow {
namespace {

constexpr std::string_view kIndexFormats = "cCsSiIlL";

bool holds_texts(const Schema& schema) {
    const std::string_view format = schema.format;
    if (schema.dictionary) {
        return format.size() == 1 && kIndexFormats.find(format[0]) != std::string_view::npos &&
               holds_texts(*schema.dictionary);
    }
    return format == "u" || format == "U" || format == "vu" || format == "n";
}

template <class T>
T item(const Array& array, int buffer, int64_t row) {
    T value;
    std::memcpy(&value, static_cast<const char*>(array.buffers[buffer]) + row * sizeof(T),
                sizeof(T));
    return value;
}

template <class Offset>
std::string_view offset_text(const Array& array, int64_t row) {
    const Offset begin = item<Offset>(array, 1, row), end = item<Offset>(array, 1, row + 1);
    if (begin == end) return "";
    return {static_cast<const char*>(array.buffers[2]) + begin, static_cast<size_t>(end - begin)};
}

// A string view is four 32-bit fields: the size, then up to 12 bytes or where to find more.
std::string_view view_text(const Array& array, int64_t row) {
    const size_t size = item<uint32_t>(array, 1, 4 * row);
    if (size <= 12) return {static_cast<const char*>(array.buffers[1]) + 16 * row + 4, size};
    const void* buffer = array.buffers[2 + item<int32_t>(array, 1, 4 * row + 2)];
    return {static_cast<const char*>(buffer) + item<int32_t>(array, 1, 4 * row + 3), size};
}

int64_t dictionary_index(char format, const Array& array, int64_t row) {
    switch (format) {
        case 'c':
        case 'C':
            return item<uint8_t>(array, 1, row);
        case 's':
        case 'S':
            return item<uint16_t>(array, 1, row);
        case 'i':
        case 'I':
            return item<uint32_t>(array, 1, row);
        default:
            return item<int64_t>(array, 1, row);
    }
}

std::string_view text_at(const Schema& schema, const Array& array, int64_t row) {
    const char format = schema.format[0];
    if (format == 'n') return {};
    row += array.offset;
    if (array.null_count != 0 && array.buffers[0] &&
        !(item<uint8_t>(array, 0, row / 8) >> row % 8 & 1)) {
        return {};
    }
    if (schema.dictionary) {
        const int64_t index = dictionary_index(format, array, row);
        if (index < 0 || index >= array.dictionary->length) {
            throw std::invalid_argument("an Arrow dictionary index is out of range");
        }
        return text_at(*schema.dictionary, *array.dictionary, index);
    }
    if (format == 'v') return view_text(array, row);
    return format == 'u' ? offset_text<int32_t>(array, row) : offset_text<int64_t>(array, row);
}

void check_stream(Stream& stream, int code) {
    if (code == 0) return;
    const char* message = stream.get_last_error(&stream);
    throw std::invalid_argument(std::string("could not read the Arrow stream: ") +
                                (message ? message : "no reason given"));
}

}  // namespace

bool append_texts(const Schema& schema, const Array& array, std::vector<std::string_view>& out) {
    if (!holds_texts(schema)) return false;
    if (out.empty()) out.reserve(array.length);
    for (int64_t row = 0; row < array.length; ++row) out.push_back(text_at(schema, array, row));
    return true;
}

Chunks::~Chunks() {
    for (Array& array : arrays_) {
        if (array.release) array.release(&array);
    }
    if (schema_.release) schema_.release(&schema_);
}

bool Chunks::append_texts(Stream& stream, std::vector<std::string_view>& out) {
    check_stream(stream, stream.get_schema(&stream, &schema_));
    if (!holds_texts(schema_)) return false;
    for (;;) {
        Array& array = arrays_.emplace_back();
        check_stream(stream, stream.get_next(&stream, &array));
        if (!array.release) return true;
        arrow::append_texts(schema_, array, out);
    }
}

}  // namespace fastsim::arrow
