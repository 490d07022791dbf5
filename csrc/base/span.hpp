// A read-only view of contiguous values (std::span is C++20).
#pragma once

#include <cstddef>
#include <vector>

namespace fastsim {

template <class T>
class Span {
  public:
    Span() = default;
    Span(const T* data, size_t size) : data_(data), size_(size) {}
    Span(const std::vector<T>& values) : data_(values.data()), size_(values.size()) {}

    const T* data() const { return data_; }
    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    const T* begin() const { return data_; }
    const T* end() const { return data_ + size_; }
    const T& operator[](size_t i) const { return data_[i]; }
    const T& back() const { return data_[size_ - 1]; }
    Span slice(size_t begin, size_t end) const { return {data_ + begin, end - begin}; }

  private:
    const T* data_ = nullptr;
    size_t size_ = 0;
};

}  // namespace fastsim
