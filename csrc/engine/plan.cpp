#include "engine/plan.hpp"

#include <algorithm>

namespace fastsim {

void Plan::add_group(const std::string& name) {
    new_group_limits_ = {};
    Registry<GroupKind>::find(name, "feature group").install(*this);
    if (groups_.size() == 1) limits_ = new_group_limits_;
    limits_ = {std::min(limits_.characters, new_group_limits_.characters),
               std::min(limits_.tokens, new_group_limits_.tokens)};
}

void Plan::use_tokenizer_of(const Arrays& resource) {
    if (!resource.has("tokenizer")) return;
    const int32_t number = resource.scalar<int32_t>("tokenizer");
    check(number >= 1, "its tokeniser has a bad number");
    if (Tokenizer{number} > Tokenizer::latest)
        throw needs_later_release("tokeniser version " + std::to_string(number));
    tokenizer_ = std::max(tokenizer_, Tokenizer{number});
}

std::vector<std::string> Plan::unread_options() const {
    std::vector<std::string> names;
    for (const auto& option : options_) {
        if (!read_options_.count(option.first)) names.push_back(option.first);
    }
    return names;
}

double Plan::option(const std::string& name, double fallback) {
    read_options_.insert(name);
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

void Plan::make_layers(Document& document) const {
    while (document.layers_.size() < layers_.size())
        document.layers_.push_back(layers_[document.layers_.size()].make_data());
}

inline void Plan::split(std::string_view raw, Document& document, TextLimits limits) const {
    document.status_ = document.assign(raw, limits, tokenizer_);
    if (document.status_ != TextStatus::ok) return;
    if (document.layers_.size() < layers_.size()) make_layers(document);
    for (const LayerEntry& layer : layers_) {
        if (layer.prefetch) layer.prefetch(layer.self.get(), document);
    }
}

inline void Plan::run_layer(size_t layer, Document& document, Scratch& scratch) const {
    if (document.status_ != TextStatus::ok) return;
    const LayerEntry& entry = layers_[layer];
    entry.analyse(entry.self.get(), document, scratch.layers[layer].get(),
                  document.layers_[layer].get());
}

TextStatus Plan::analyse(std::string_view raw, Document& document, Scratch& scratch,
                         TextLimits limits) const {
    split(raw, document, limits);
    for (size_t layer = 0; layer < layers_.size(); ++layer) run_layer(layer, document, scratch);
    return document.status_;
}

void Plan::analyse(std::string_view left, std::string_view right, Document& a, Document& b,
                   Scratch& scratch, TextLimits limits) const {
    split(left, a, limits);
    split(right, b, limits);
    for (size_t layer = 0; layer < layers_.size(); ++layer) {
        const LayerEntry& entry = layers_[layer];
        if (entry.analyse_both && a.status_ == TextStatus::ok && b.status_ == TextStatus::ok) {
            entry.analyse_both(entry.self.get(), a, a.layers_[layer].get(), b,
                               b.layers_[layer].get());
        } else {
            run_layer(layer, a, scratch);
            run_layer(layer, b, scratch);
        }
    }
}

std::vector<std::string> group_names() {
    std::vector<std::string> names;
    for (const auto& entry : Registry<GroupKind>::entries()) names.push_back(entry.first);
    return names;
}

}  // namespace fastsim
