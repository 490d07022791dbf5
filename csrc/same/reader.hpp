// Turns one text's tokens into terms. Words and values are in terms.cpp, and marks in marks.cpp.
#pragma once

#include "same/terms.hpp"

namespace fastsim::same {

class Reader {
  public:
    Reader(const Lexicon& lexicon, Span<Gloss> glosses, Terms& out)
        : lexicon_(lexicon),
          glosses_(glosses),
          out_(out),
          text_(*out.text),
          normal_(text_.normal()),
          tokens_(text_.tokens()) {}

    void read();

  private:
    // Each of these returns whether it read something at the current token, and moved past it.
    bool read_link();
    bool read_glosses();
    bool read_value();
    bool read_line_start();
    bool read_rule();
    bool read_tag();
    bool read_emphasis();

    void read_indent();
    void find_code_line();
    void read_word();
    void read_mark();
    void read_bracket(char bracket);
    void read_quote(char quote);

    void add_link(uint32_t end, bool has_host);
    void add_value(const values::Value& value, uint32_t first, uint32_t end);
    void add_function_word(uint32_t end);
    void add_mark(uint32_t end, Term::Kind kind = Term::Kind::mark);
    // Also moves past it.
    Term& add(Term term);
    void skip_to(uint32_t byte);
    bool is_between_operands() const;
    bool is_code_mark(char mark) const;
    bool is_house_number(const values::Value& value) const;
    bool is_in_code_line() const { return begin() >= code_line_.begin && begin() < code_line_.end; }
    Entry look_up(uint64_t hash, std::string_view word) const;

    const Token& token() const { return tokens_[at_]; }
    uint32_t begin() const { return token().begin; }
    // A space beyond either end of the text.
    char byte(size_t place) const { return place < normal_.size() ? normal_[place] : ' '; }
    char before() const { return byte(size_t{begin()} - 1); }
    char after() const { return byte(token().end()); }
    bool starts_with(std::string_view start) const {
        return normal_.compare(begin(), start.size(), start) == 0;
    }
    // The end of the run of bytes equal to the current one.
    uint32_t end_of_repeats() const;

    const Lexicon& lexicon_;
    Span<Gloss> glosses_;
    Terms& out_;
    const Text& text_;
    const std::string_view normal_;
    const Span<Token> tokens_;

    size_t at_ = 0;
    uint16_t next_flags_ = Term::kInitial | Term::kSentence;
    uint32_t literal_end_ = 0, emphasis_ends_[2] = {};
    uint64_t open_brackets_ = 0;  // a bit for each, the innermost lowest: whether it is code
    uint32_t tags_checked_ = 0, tags_closed_ = 0;
    bool is_table_row_ = false, is_literal_code_ = false;
    struct {
        uint32_t begin, end;
        bool is_cased;
    } code_line_ = {};
    size_t line_start_ = 0;              // a token
    std::vector<uint32_t> open_blocks_;  // the column of the line that opens each
};

// "getUser" and "aB3x", but not "User", "USER" or "APIs". Precondition: it is not empty.
bool has_mixed_case(std::string_view word);

// Letters and digits of any script.
inline bool is_word_byte(char c) {
    return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z') || (c & 0x80);
}

}  // namespace fastsim::same
