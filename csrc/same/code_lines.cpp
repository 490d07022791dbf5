// Lines of a program, a shell or a settings file, where every letter and mark counts.
#include <algorithm>

#include "base/ascii.hpp"
#include "same/reader.hpp"

namespace fastsim::same {
namespace {

constexpr size_t kLongestCodeLine = 40;  // in tokens

}  // namespace

// Precondition: the current token starts a line.
void Reader::find_code_line() {
    static const WordSet commands(
        "import export class def return var const func fn struct enum package namespace cd ls rm "
        "cp mv mkdir rmdir chmod chown echo grep sed awk sudo ssh scp curl wget tar git pip pip3 "
        "npm npx yarn cargo conda brew apt docker kubectl systemctl"),
        queries("select insert update delete drop create alter"),
        prose(
            "the an my your our their this that these i me you we it is are was how what why "
            "please not does of");
    size_t last = at_ + 1;
    for (; last < tokens_.size() && !out_.columns[last]; ++last) {
        if (last - at_ == kLongestCodeLine) return;
    }
    const Span<Token> line = tokens_.slice(at_, last);
    if (line.size() < 2) return;
    const std::string_view written = normal_.substr(begin(), line.back().end() - begin());
    const bool starts_low = is_lower(written[0]);
    const bool is_command = starts_low && after() == ' ' &&
                            (commands.holds(token().hash) ||
                             (starts_with("from ") && written.find(" import ") != written.npos));
    const bool is_query = queries.holds(token().hash) && is_upper(written[1]) &&
                          std::any_of(written.begin(), written.end(), is_lower);
    const bool is_setting = starts_low && line.size() == 3 && after() == ':' && line[2].is_word();
    const bool is_statement = starts_low && (written.back() == '{' ||
                                             (written.back() == ';' && written.end()[-2] == ')'));
    if (!is_command && !is_query && !is_setting && !is_statement) return;
    const bool ends_sentence = is_one_of(written.back(), ".?!") && is_word_byte(written.end()[-2]);
    const auto is_prose = [](const Token& word) { return prose.holds(word.hash); };
    if (!is_statement && (ends_sentence || std::any_of(line.begin(), line.end(), is_prose))) return;
    // The first word is left as it is, since prose may start with it too.
    code_line_ = {is_setting ? line[2].begin : token().end(), line.back().end(), !is_query};
}

}  // namespace fastsim::same
