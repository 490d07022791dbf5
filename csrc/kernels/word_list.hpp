// Words as code points, end to end in one buffer.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace fastsim {

// Appends the code points of valid UTF-8. It never reads past the end, whatever the bytes.
void append_code_points(std::string_view utf8, std::vector<char32_t>& out);

class WordList {
  public:
    size_t size() const { return offsets_.size() - 1; }

    std::u32string_view operator[](size_t i) const {
        return {characters_.data() + offsets_[i], offsets_[i + 1] - offsets_[i]};
    }

    void clear() {
        characters_.clear();
        offsets_.resize(1);
    }

    void add(std::string_view utf8) {
        append_code_points(utf8, characters_);
        offsets_.push_back(characters_.size());
    }

  private:
    std::vector<char32_t> characters_;
    std::vector<size_t> offsets_{0};
};

}  // namespace fastsim
