// Views of the strings in an Arrow column, by the Arrow C data interface. Nothing is copied.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace fastsim::arrow {

// These three layouts are fixed by the interface.
struct Schema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    Schema **children, *dictionary;
    void (*release)(Schema*);
    void* private_data;
};

struct Array {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void** buffers;
    Array **children, *dictionary;
    void (*release)(Array*);
    void* private_data;
};

struct Stream {
    int (*get_schema)(Stream*, Schema*);
    int (*get_next)(Stream*, Array*);
    const char* (*get_last_error)(Stream*);
    void (*release)(Stream*);
    void* private_data;
};

// Appends one view a row, null for a null. False, with nothing appended, if the column is not
// of strings. The views last as long as `array` does.
bool append_texts(const Schema& schema, const Array& array, std::vector<std::string_view>& out);

// Owns the chunks of a stream, so that views of them stay valid.
class Chunks {
  public:
    Chunks() = default;
    Chunks(const Chunks&) = delete;
    Chunks& operator=(const Chunks&) = delete;
    ~Chunks();

    // As append_texts, for all that is left of the stream.
    bool append_texts(Stream& stream, std::vector<std::string_view>& out);

  private:
    Schema schema_{};
    std::vector<Array> arrays_;
};

}  // namespace fastsim::arrow
