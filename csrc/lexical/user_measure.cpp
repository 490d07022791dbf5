#include "lexical/user_measure.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>

namespace fastsim {
namespace {

// At most about 40 bytes of a word, cut between characters.
std::string quoted(std::string_view utf8) {
    size_t size = std::min<size_t>(utf8.size(), 40);
    while (size < utf8.size() && (utf8[size] & 0xC0) == 0x80) ++size;
    return "'" + std::string(utf8.substr(0, size)) + (size < utf8.size() ? "...'" : "'");
}

template <class Unit>
void narrow(std::u32string_view code_points, uint8_t* out) {
    for (size_t i = 0; i < code_points.size(); ++i) {
        const Unit unit = static_cast<Unit>(code_points[i]);
        std::memcpy(out + i * sizeof unit, &unit, sizeof unit);
    }
}

}  // namespace

void UserMeasure::clear() {
    bytes_.clear();
    words_.clear();
    spellings_.clear();
}

void UserMeasure::add(std::string_view utf8, std::u32string_view code_points) {
    const char32_t highest = *std::max_element(code_points.begin(), code_points.end());
    const int64_t width = highest < 0x100 ? 1 : highest < 0x10000 ? 2 : 4;
    const int64_t offset = bytes_.size(), length = code_points.size();
    // A terminating zero, as Python has, and the next word aligned for any width.
    bytes_.resize(offset + ((length + 1) * width + 3) / 4 * 4);
    const auto copy = width == 1   ? narrow<uint8_t>
                      : width == 2 ? narrow<uint16_t>
                                   : narrow<uint32_t>;
    copy(code_points, &bytes_[offset]);
    words_.push_back({offset, length, width, highest < 0x80});
    spellings_.push_back(utf8);
}

const float* UserMeasure::matrix(Function function, size_t rows) {
    const size_t columns = words_.size() - rows, cells = rows * columns;
    if (values_.size() < cells) values_.resize(cells);
    const size_t filled = function(bytes_.data(), words_.data(), rows, columns, values_.data());
    if (filled < cells) {
        throw std::invalid_argument("the word measure raised an error or returned NaN for " +
                                    quoted(spellings_[filled / columns]) + " and " +
                                    quoted(spellings_[rows + filled % columns]));
    }
    for (size_t i = 0; i < cells; ++i) values_[i] = std::clamp(values_[i], -5.0f, 5.0f);
    return values_.data();
}

}  // namespace fastsim
