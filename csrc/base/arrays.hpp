// Checked access to the named arrays of a resource or regressor. Their content is untrusted.
#pragma once

#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "base/span.hpp"

namespace fastsim {

// The arrays do not make a valid model. Python sees ModelFileError.
struct FormatError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline FormatError needs_later_release(const std::string& what) {
    return FormatError("it needs " + what + ", which this release lacks; upgrade fastsim");
}

inline void check(bool condition, const char* problem) {
    if (!condition) throw FormatError(problem);
}

template <class T>
struct MatrixView {
    const T* data = nullptr;
    size_t rows = 0, columns = 0;

    const T* row(size_t i) const { return data + i * columns; }
};

// Views only: the owner keeps the memory alive, aligned and unchanged.
class Arrays {
  public:
    static constexpr size_t kAny = SIZE_MAX;

    // `type` is NumPy's kind ('i', 'u', 'f'); `count` is the number of values in all.
    void add(std::string name, char type, size_t item_size, const void* data, size_t count,
             std::vector<size_t> shape);

    bool has(const std::string& name) const;

    // Whether the array "switch/NAME" is there, whatever it holds. A file that has a switch needs
    // it, so one that its reader never asks about is from a later release.
    bool has_switch(const std::string& name) const;
    void refuse_unknown_switches() const;

    // The arrays whose names start with `prefix`, named without it.
    Arrays under(const std::string& prefix) const;

    // All the values, whatever the shape. Floats are checked to be finite.
    template <class T>
    Span<T> get(const std::string& name, size_t count = kAny) const {
        const Span<T> values = unchecked<T>(name, count);
        if constexpr (std::is_floating_point_v<T>) {
            for (T value : values) {
                if (!std::isfinite(value)) fail(name, "holds a value that is not finite");
            }
        }
        return values;
    }

    // As get(), where infinity or NaN has a meaning.
    template <class T>
    Span<T> unchecked(const std::string& name, size_t count = kAny) const {
        const char type = std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
        const Entry& entry = find(name);
        if (entry.type != type || entry.item_size != sizeof(T)) fail(name, "has the wrong type");
        if (count != kAny && entry.count != count) fail(name, "has the wrong size");
        return {static_cast<const T*>(entry.data), entry.count};
    }

    template <class T>
    T scalar(const std::string& name) const {
        return get<T>(name, 1)[0];
    }

    template <class T>
    MatrixView<T> matrix(const std::string& name, size_t rows = kAny, size_t columns = kAny) const {
        const std::vector<size_t>& shape = find(name).shape;
        if (shape.size() != 2 || (rows != kAny && shape[0] != rows) ||
            (columns != kAny && shape[1] != columns)) {
            fail(name, "has the wrong shape");
        }
        return {get<T>(name).data(), shape[0], shape[1]};
    }

    // Values that each lie in [0, limit).
    template <class T>
    Span<T> indices(const std::string& name, size_t limit, size_t count = kAny) const {
        const Span<T> values = get<T>(name, count);
        for (T value : values) {
            if (static_cast<uint64_t>(value) >= limit) fail(name, "holds an index out of range");
        }
        return values;
    }

    // The `rows` + 1 bounds that cut `total` values into rows: from 0, never falling, to `total`.
    template <class T = uint32_t>
    Span<T> offsets(const std::string& name, size_t rows, size_t total) const {
        const Span<T> values = get<T>(name, rows == kAny ? kAny : rows + 1);
        bool valid =
            !values.empty() && values[0] == 0 && static_cast<size_t>(values.back()) == total;
        for (size_t i = 1; valid && i < values.size(); ++i) valid = values[i - 1] <= values[i];
        if (!valid) fail(name, "holds offsets that don't fit its values");
        return values;
    }

  private:
    struct Entry {
        std::string name;
        char type;
        size_t item_size;
        const void* data;
        size_t count;
        std::vector<size_t> shape;
    };

    const Entry& find(const std::string& name) const;
    [[noreturn]] static void fail(const std::string& name, const char* problem);

    std::vector<Entry> entries_;
    mutable std::vector<std::string> known_switches_;
};

}  // namespace fastsim
