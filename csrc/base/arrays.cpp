#include "base/arrays.hpp"

#include <algorithm>

namespace fastsim {

void Arrays::add(std::string name, char type, size_t item_size, const void* data, size_t count,
                 std::vector<size_t> shape) {
    entries_.push_back({std::move(name), type, item_size, data, count, std::move(shape)});
}

bool Arrays::has(const std::string& name) const {
    return std::any_of(entries_.begin(), entries_.end(),
                       [&](const Entry& entry) { return entry.name == name; });
}

bool Arrays::has_switch(const std::string& name) const {
    known_switches_.push_back(name);
    return has("switch/" + name);
}

void Arrays::refuse_unknown_switches() const {
    const Arrays switches = under("switch/");
    for (const Entry& entry : switches.entries_) {
        if (!std::count(known_switches_.begin(), known_switches_.end(), entry.name))
            throw needs_later_release("the switch '" + entry.name + "'");
    }
}

Arrays Arrays::under(const std::string& prefix) const {
    Arrays part;
    for (const Entry& entry : entries_) {
        if (entry.name.compare(0, prefix.size(), prefix) != 0) continue;
        part.entries_.emplace_back(entry).name.erase(0, prefix.size());
    }
    return part;
}

const Arrays::Entry& Arrays::find(const std::string& name) const {
    for (const Entry& entry : entries_) {
        if (entry.name == name) return entry;
    }
    fail(name, "is missing");
}

void Arrays::fail(const std::string& name, const char* problem) {
    throw FormatError("array '" + name + "' " + problem);
}

}  // namespace fastsim
