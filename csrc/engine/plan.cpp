#include "engine/plan.hpp"

namespace fastsim {

void Plan::add_group(const std::string& name) {
    Registry<GroupKind>::find(name, "feature group").install(*this);
}

double Plan::option(const std::string& name, double fallback) const {
    const auto found = options_.find(name);
    return found == options_.end() ? fallback : found->second;
}

void* Plan::function(const std::string& name) const {
    const auto found = functions_.find(name);
    return found == functions_.end() ? nullptr : found->second;
}

Plan::Scratch Plan::make_scratch() const {
    Scratch scratch;
    for (const LayerEntry& layer : layers_) scratch.layers.push_back(layer.make_scratch());
    for (const GroupEntry& group : groups_) scratch.groups.push_back(group.make_scratch());
    return scratch;
}

inline void Plan::run_layer(size_t layer, Document& document, Scratch& scratch) const {
    if (document.status_ != TextStatus::ok || layer >= layers_.size()) return;
    const LayerEntry& entry = layers_[layer];
    if (layer == document.layers_.size()) document.layers_.push_back(entry.make_data());
    entry.analyse(entry.self.get(), document, scratch.layers[layer].get(),
                  document.layers_[layer].get());
}

TextStatus Plan::analyse(std::string_view raw, Document& document, Scratch& scratch) const {
    document.status_ = document.assign(raw);
    for (size_t layer = 0; layer < layers_.size(); ++layer) run_layer(layer, document, scratch);
    return document.status_;
}

void Plan::analyse(std::string_view left, std::string_view right, Document& a, Document& b,
                   Scratch& scratch) const {
    a.status_ = a.assign(left);
    run_layer(0, a, scratch);
    b.status_ = b.assign(right);
    run_layer(0, b, scratch);
    for (size_t layer = 1; layer < layers_.size(); ++layer) {
        run_layer(layer, a, scratch);
        run_layer(layer, b, scratch);
    }
}

std::map<std::string, int> group_versions() {
    std::map<std::string, int> versions;
    for (const auto& [name, kind] : Registry<GroupKind>::entries()) versions[name] = kind.version;
    return versions;
}

}  // namespace fastsim
