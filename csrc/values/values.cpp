// Decides which readers to try at a token, and which of their values to keep.
#include "values/values.hpp"

#include "values/lexicon.hpp"
#include "values/readers.hpp"

namespace fastsim::values {
namespace {

char byte_after(const Text& text, const Token& token) {
    return token.end() < text.lower().size() ? text.lower()[token.end()] : ' ';
}

bool is_joined(const Text& text, const Token& token) {
    const char c = byte_after(text, token);
    return token.is_word() && c != ' ' && is_one_of(c, "-_/.#+@:");
}

// Keeps the longest value; of two as long, the first.
class Longest {
  public:
    Longest(const Cursor& start, Value& best) : start_(start), best_(best) {}

    template <class Reader, class... Arguments>
    void offer(Reader reader, Arguments... arguments) {
        Value value;
        if (reader(start_, arguments..., value) && value.next_token > end_) {
            best_ = value, end_ = value.next_token;
        }
    }

    bool found() const { return end_ > 0; }
    const Value& best() const { return best_; }
    Cursor rest() const { return {start_.text(), end_}; }

  private:
    const Cursor& start_;
    Value& best_;
    uint32_t end_ = 0;
};

// Whether what was read stays a value of its own, though a code could go on from it:
// "5mg-10mg", "10-20", "16GB-model", but not "12-345A" or "120/80".
bool stands_alone(const Cursor& start, const Longest& read) {
    if (!read.found()) return false;
    Cursor rest = read.rest();
    if (!rest.touches() || rest.after() == ' ') return true;
    const Kind kind = read.best().kind;
    if (kind == Kind::code || kind == Kind::version) return false;
    if (kind != Kind::number) return rest.is('-') || rest.is('/');
    if (!rest.skip_joining('-')) return false;
    if (!rest.is_figure()) return !start.is_figure() || rest.is_any({"to", "by", "of", "in"});
    Value upper;
    return read_measure(rest, {}, upper) && !Cursor(start.text(), upper.next_token).touches('-');
}

void read_at_figure(const Cursor& start, Options options, Longest& read) {
    const std::string_view figure = start.lower();
    const Cursor second = start.next();
    if (figure.size() <= 10) read.offer(read_moment);
    if (!options.decimal_comma) read.offer(read_continental);
    // A lone run of ten digits is more often an account than an amount.
    if (figure.size() >= 7 || second.is_figure() || second.is('-') || second.is('(')) {
        read.offer(read_digit_groups);
    }
    const bool dotted = figure.find('.') != figure.npos;
    if (dotted && !options.decimal_comma) read.offer(read_version);
    read.offer(read_measure, options);
    if (dotted && options.decimal_comma) read.offer(read_version);
    const Cursor rest = read.found() ? read.rest() : second;
    if (!rest.starts_token() || rest.is_any({"x", "×", "*"})) read.offer(read_size, options);
}

void read_at_trigger(const Cursor& start, const Word& word, Options options, Longest& read) {
    if (word.flags & Word::kSymbol) read.offer(read_symbol);
    if (start.is('-')) read.offer(read_dash);
    if (start.is('(') || start.is('+')) read.offer(read_digit_groups);
    if (start.is('.') || start.is('~')) read.offer(read_path_start);
    if (start.is('(')) read.offer(read_accountants_minus, options), read.offer(read_group);
    if (word.role == Word::Role::roman) read.offer(read_roman);
    if (!options.decimal_comma && (word.flags & Word::kCurrency || start.is('-')))
        read.offer(read_continental);
    if (start.lower()[0] == 'v') read.offer(read_version);
    const bool letter = start.size() == 1 && start.is_letters() && !start.is('a');
    if (start.is_letters() && (start.size() > 2 || start.next().is("quarter"))) {
        read.offer(read_moment);
    }
    if (!letter || start.after() == '$') read.offer(read_measure, options);
    if (start.size() <= 2) read.offer(read_letter);
}

// Most calls are for an article, a mark or a sentence's last word, and a glance rules them out.
bool is_plain_prose(const Text& text, size_t index) {
    const Span<Token> tokens = text.tokens();
    const Token& token = tokens[index];
    const std::string_view word = text.normal(token);
    const char after = byte_after(text, token);
    if (!token.is_word()) {
        if (word == ".") return !is_digit(after) && !is_one_of(after, "n./");
        if (word == "-") return is_dash(text, token.begin) ? after == ' ' : is_lower(after);
        return after == ' ' && (word == "!" || word == ":" || word == ";");
    }
    if (after == '.') {
        return byte_after(text, tokens[index + 1]) == ' ' && !has_digit(word) &&
               !(look_up(token.hash).flags & Word::kTrigger);
    }
    const bool article =
        word == "a" || word == "an" || (index == 0 && (word == "A" || word == "An"));
    if (!article || after != ' ' || index + 1 == tokens.size()) return false;
    if (look_up(tokens[index + 1].hash).key != 0) return false;
    return index == 0 || !among(text.lower(tokens[index - 1]), {"vitamin", "hepatitis"});
}

// What lies between a token and the next space, as far as a code or a host's name may reach.
struct Run {
    bool digits = false, inner_stop = false;
};

Run scan_run(const Text& text, const Token& token) {
    constexpr size_t kReach = 256;
    const std::string_view rest = text.lower().substr(token.begin, kReach);
    Run run;
    for (size_t i = 1; i < rest.size() && rest[i] != ' '; ++i) {
        run.digits |= is_digit(rest[i]);
        run.inner_stop |= rest[i - 1] == '.' || rest[i - 1] == ':';
    }
    return run;
}

bool read_longest(const Text& text, size_t index, Value& out, Options options) {
    const Token& token = text.tokens()[index];
    const Cursor start(text, index);
    Longest read(start, out);
    if (start.is_figure()) {
        read_at_figure(start, options, read);
    } else if (const Word& word = look_up(start.hash()); word.flags & Word::kTrigger) {
        read_at_trigger(start, word, options, read);
    } else if (is_one_of(byte_after(text, token), "+-")) {
        read.offer(read_letter);
    }
    const Run run = is_joined(text, token) ? scan_run(text, token) : Run{};
    const bool numbered = start.is_figure() || start.size() < token.size || run.digits;
    if (token.is_word() && numbered && !stands_alone(start, read)) read.offer(read_code);
    if (run.inner_stop) read.offer(read_address);
    return read.found();
}

}  // namespace

bool may_start_value(const Text& text, size_t index) {
    const Token& token = text.tokens()[index];
    return look_up(token.hash).flags & Word::kTrigger || is_joined(text, token) ||
           has_digit(text.lower(token));
}

bool read_value(const Text& text, size_t index, Value& out, Options options) {
    const Token& token = text.tokens()[index];
    if (is_plain_prose(text, index)) return false;
    if (!read_bare_number(text, index, out) && !read_longest(text, index, out, options))
        return false;
    out.begin = token.begin, out.end = text.tokens()[out.next_token - 1].end();
    return true;
}

std::vector<Value> read_values(const Text& text, Options options) {
    std::vector<Value> values;
    for (size_t token = 0; token < text.tokens().size();) {
        Value value;
        const bool found = may_start_value(text, token) && read_value(text, token, value, options);
        if (found) values.push_back(value);
        token = found ? value.next_token : token + 1;
    }
    return values;
}

}  // namespace fastsim::values
