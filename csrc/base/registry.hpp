// A table of named factories, which each kind's own file fills as the library loads.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/arrays.hpp"

namespace fastsim {

template <class Entry>
class Registry {
  public:
    static bool add(const char* name, Entry entry) { return entries().emplace(name, entry).second; }

    static const Entry& find(const std::string& name, const char* what) {
        const auto found = entries().find(name);
        if (found == entries().end()) throw FormatError("unknown " + (what + (" '" + name)) + "'");
        return found->second;
    }

    static std::map<std::string, Entry>& entries() {
        static std::map<std::string, Entry> table;
        return table;
    }
};

}  // namespace fastsim
