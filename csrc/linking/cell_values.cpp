#include "linking/cell_values.hpp"

#include <limits>

#include "values/values.hpp"

namespace fastsim::linking {
namespace {

using values::Kind;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr TextLimits kLimits{64, 32};

double said(int32_t part) { return part == values::Moment::kUnsaid ? kNan : part; }

CellValue read_cell(std::string_view cell, bool decimal_comma, Text& text) {
    CellValue read{kNan, kNan, kNan, kNan, 0};
    if (cell.empty() || text.assign(cell, kLimits, Tokenizer::folding) != TextStatus::ok)
        return read;
    values::Value value;
    if (!values::read_value(text, 0, value, {decimal_comma}) ||
        value.next_token < text.tokens().size())
        return read;
    if (value.kind == Kind::date) {
        const values::Moment& date = value.moment;
        return {kNan, said(date.year), said(date.month), said(date.day), date.ambiguous ? 1. : 0.};
    }
    if (value.kind == Kind::time) read.amount = said(value.moment.millisecond) / 1000;
    if (value.kind == Kind::number || value.kind == Kind::quantity || value.kind == Kind::money)
        read.amount = value.amount;
    return read;
}

}  // namespace

void read_cells(Texts cells, bool decimal_comma, const RunOptions& options, CellValue* out) {
    parallel_for<Text>(
        cells.size(), options, [&](size_t n) { return cells[n].size(); },
        [&](Text& text, size_t n) { out[n] = read_cell(cells[n], decimal_comma, text); });
}

}  // namespace fastsim::linking
