#include "kernels/word_list.hpp"

#include "text/utf8.hpp"

namespace fastsim {

void append_code_points(std::string_view text, std::vector<char32_t>& out) {
    if (is_ascii(text)) {
        out.insert(out.end(), text.begin(), text.end());
    } else {
        for (size_t at = 0; at < text.size();) out.push_back(utf8::next(text, at));
    }
}

}  // namespace fastsim
