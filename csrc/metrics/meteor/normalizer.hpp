// METEOR's own English tokeniser, its `-norm`. Twin: tests/reference/meteor_words.py.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fastsim::meteor {

// Takes valid UTF-8. The words last until the next call, and may be given to hash_padded.
class Normalizer {
  public:
    // Lower-cased, with marks set apart, hyphens between words dropped and "U.S." read as "us".
    const std::vector<std::string_view>& normalize(std::string_view text);
    // For text that is already tokenised: only split at white space.
    const std::vector<std::string_view>& split(std::string_view text);

  private:
    unsigned set_marks_apart(std::string_view text);
    template <class Before, class After>
    void replace_between(std::string_view mark, Before before, After after, std::string_view with);
    void find_pieces();
    void lower_case();

    std::string text_, spare_;
    std::vector<std::string_view> pieces_, words_;
};

}  // namespace fastsim::meteor
