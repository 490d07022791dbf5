// Reads a cell that holds one number, amount or date, and nothing else.
#pragma once

#include "base/parallel.hpp"

namespace fastsim::linking {

// What a cell does not say is NaN.
struct CellValue {
    double amount;  // in the base unit; for a time of day, the seconds since midnight
    double year, month, day;
    double is_ambiguous;  // 1 if the month and the day may be the other way round
};

void read_cells(Texts cells, bool decimal_comma, const RunOptions& options, CellValue* out);

}  // namespace fastsim::linking
