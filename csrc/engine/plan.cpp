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

TextStatus Plan::analyse(std::string_view raw, Document& document, Scratch& scratch) const {
    document.status_ = document.assign(raw);
    if (document.status_ != TextStatus::ok) return document.status_;
    for (size_t i = 0; i < layers_.size(); ++i) {
        const LayerEntry& layer = layers_[i];
        if (i == document.layers_.size()) document.layers_.push_back(layer.make_data());
        layer.analyse(layer.self.get(), document, scratch.layers[i].get(),
                      document.layers_[i].get());
    }
    return TextStatus::ok;
}

std::map<std::string, int> group_versions() {
    std::map<std::string, int> versions;
    for (const auto& [name, kind] : Registry<GroupKind>::entries()) versions[name] = kind.version;
    return versions;
}

}  // namespace fastsim
