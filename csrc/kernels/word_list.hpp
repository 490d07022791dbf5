// Words as code points, end to end in one buffer.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/ascii.hpp"
#include "text/utf8.hpp"

namespace fastsim {

// Decodes UTF-8. A malformed byte gives utf8::kInvalid.
template <typename Code>
void append_code_points(std::string_view text, std::vector<Code>& out) {
    if (is_ascii(text)) {
        out.insert(out.end(), text.begin(), text.end());
    } else {
        for (size_t at = 0; at < text.size();) out.push_back(utf8::next(text, at));
    }
}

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

    void add(std::string_view word) {
        append_code_points(word, characters_);
        offsets_.push_back(characters_.size());
    }

  private:
    std::vector<char32_t> characters_;
    std::vector<size_t> offsets_{0};
};

}  // namespace fastsim
