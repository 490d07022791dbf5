// The resources, layers and feature groups of one model, and how they run on a pair.
//
// A resource:  static constexpr const char* kName;  explicit T(const Arrays&);
// A layer:     explicit L(Plan&);  struct Data;  void analyse(const Document&, Data&) const;
//              or, with a struct Scratch, analyse(const Document&, Scratch&, Data&) const.
//              To wait less on memory, it may also have prefetch(const Text&), which runs before
//              any layer does, and analyse_both(a, Data&, b, Data&) for the texts of a pair.
// A group:     explicit G(Plan&);  struct Scratch;  std::vector<std::string> columns() const;
//              void compute(const Document& a, const Document& b, Scratch&, float* row) const;
//
// Data and Scratch are reused from text to text. Layers and groups see no blank text.
//
// Saved files keep their scores, so new behaviour is off until a resource's arrays ask for it: a
// later tokeniser by the int32 `tokenizer`, anything else by a switch (Arrays::has_switch).
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <type_traits>
#include <vector>

#include "base/arrays.hpp"
#include "base/registry.hpp"
#include "engine/document.hpp"

namespace fastsim {

class Plan {
  public:
    // Gives the arrays of the named resource, or throws. Called only while groups are added.
    using ResourceSource = std::function<Arrays(const std::string& name)>;

    // One thread's working memory.
    struct Scratch {
        std::vector<Box> layers, groups;
    };

    explicit Plan(ResourceSource source) : source_(std::move(source)) {}
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;

    void set_option(const std::string& name, double value) { options_[name] = value; }
    void set_function(const std::string& name, void* address) { functions_[name] = address; }
    void add_group(const std::string& name);

    // For the constructors of layers and groups. Each resource and layer is built once.
    template <class T>
    const T& resource();
    template <class L>
    Layer<L> layer();
    double option(const std::string& name, double fallback);
    void* function(const std::string& name) const;  // null unless set
    // For the constructor of a group that takes longer texts. A plan has the least of its groups'.
    void raise_limits(TextLimits limits) { new_group_limits_ = limits; }
    // For the constructor of a group that reads nothing of a text but one layer's data.
    void accept_parts() { ++groups_for_parts_; }

    // These hold once all groups are added.
    bool takes_parts() const { return layers_.size() == 1 && groups_for_parts_ == groups_.size(); }
    Tokenizer tokenizer() const { return tokenizer_; }  // the latest that a resource asks for
    TextLimits limits() const { return limits_; }
    std::vector<std::string> unread_options() const;

    const std::vector<std::string>& columns() const { return columns_; }
    size_t width() const { return columns_.size(); }

    // These are safe on many threads, each with its own Scratch and Documents from this plan.
    Scratch make_scratch() const;
    TextStatus analyse(std::string_view raw, Document& document, Scratch& scratch) const {
        return analyse(raw, document, scratch, limits_);
    }
    // With other limits, for a caller that won't hand whole long texts to compute().
    TextStatus analyse(std::string_view raw, Document& document, Scratch& scratch,
                       TextLimits limits) const;
    // The two texts take turns, so what one layer prefetches arrives while the other text is read.
    void analyse(std::string_view left, std::string_view right, Document& a, Document& b,
                 Scratch& scratch, TextLimits limits) const;
    void compute(const Document& a, const Document& b, Scratch& scratch, float* row) const {
        for (size_t i = 0; i < groups_.size(); ++i) {
            const GroupEntry& group = groups_[i];
            group.compute(group.self.get(), a, b, scratch.groups[i].get(),
                          row + group.first_column);
        }
    }

    // In place of analyse(), for a part of a text that was analysed whole: the caller fills in the
    // data. Precondition: takes_parts().
    template <class L>
    typename L::Data& start_part(Document& part, Layer<L> layer) const {
        part.status_ = TextStatus::ok;
        make_layers(part);
        return *static_cast<typename L::Data*>(part.layers_[layer.slot].get());
    }

    template <class G>
    static void install(Plan& plan);

  private:
    using Prefetch = void (*)(const void* self, const Text&);
    using AnalyseBoth = void (*)(const void* self, const Document&, void*, const Document&, void*);
    struct LayerEntry {
        Box self;
        const void* type;
        Box (*make_data)();
        Box (*make_scratch)();
        void (*analyse)(const void* self, const Document&, void* scratch, void* data);
        Prefetch prefetch;
        AnalyseBoth analyse_both;
    };
    struct GroupEntry {
        Box self;
        size_t first_column;
        Box (*make_scratch)();
        void (*compute)(const void* self, const Document&, const Document&, void* scratch, float*);
    };
    struct NoScratch {};
    template <class L, class = void>
    struct ScratchOf {
        using Type = NoScratch;
    };
    template <class L>
    struct ScratchOf<L, std::void_t<typename L::Scratch>> {
        using Type = typename L::Scratch;
    };
    // Each gives the layer's function, or null if it has none.
    template <class L>
    static Prefetch prefetch_of(decltype(&L::prefetch)) {
        return
            [](const void* self, const Text& text) { static_cast<const L*>(self)->prefetch(text); };
    }
    template <class L>
    static Prefetch prefetch_of(...) {
        return nullptr;
    }
    template <class L, class Data = typename L::Data>
    static AnalyseBoth analyse_both_of(decltype(&L::analyse_both)) {
        return [](const void* self, const Document& a, void* of_a, const Document& b, void* of_b) {
            static_cast<const L*>(self)->analyse_both(a, *static_cast<Data*>(of_a), b,
                                                      *static_cast<Data*>(of_b));
        };
    }
    template <class L>
    static AnalyseBoth analyse_both_of(...) {
        return nullptr;
    }
    // Its address stands for the type.
    template <class T>
    static inline char type_tag;

    void use_tokenizer_of(const Arrays& resource);
    void make_layers(Document& document) const;
    void split(std::string_view raw, Document& document, TextLimits limits) const;
    void run_layer(size_t layer, Document& document, Scratch& scratch) const;

    ResourceSource source_;
    std::map<std::string, double> options_;
    std::set<std::string> read_options_;
    std::map<std::string, void*> functions_;
    std::map<const void*, Box> resources_;
    std::vector<LayerEntry> layers_;
    std::vector<GroupEntry> groups_;
    std::vector<std::string> columns_;
    Tokenizer tokenizer_ = Tokenizer::canonical;
    TextLimits limits_, new_group_limits_;
    size_t groups_for_parts_ = 0;
};

template <class T>
const T& Plan::resource() {
    auto found = resources_.find(&type_tag<T>);
    if (found == resources_.end()) {
        const Arrays arrays = source_(T::kName);
        try {
            use_tokenizer_of(arrays);
            found = resources_.emplace(&type_tag<T>, make_box<T>(arrays)).first;
            arrays.refuse_unknown_switches();
        } catch (const FormatError& error) {
            throw FormatError("resource '" + std::string(T::kName) + "': " + error.what());
        }
    }
    return *static_cast<const T*>(found->second.get());
}

template <class L>
Layer<L> Plan::layer() {
    using Data = typename L::Data;
    using Work = typename ScratchOf<L>::Type;
    size_t slot = 0;
    while (slot < layers_.size() && layers_[slot].type != &type_tag<L>) ++slot;
    if (slot == layers_.size()) {
        // The constructor adds the layers that it needs, so they come first and run first.
        Box self = make_box<L>(*this);
        const auto analyse = [](const void* layer, const Document& document,
                                [[maybe_unused]] void* scratch, void* data) {
            if constexpr (std::is_same_v<Work, NoScratch>) {
                static_cast<const L*>(layer)->analyse(document, *static_cast<Data*>(data));
            } else {
                static_cast<const L*>(layer)->analyse(document, *static_cast<Work*>(scratch),
                                                      *static_cast<Data*>(data));
            }
        };
        slot = layers_.size();
        layers_.push_back({std::move(self), &type_tag<L>, make_box<Data>, make_box<Work>, analyse,
                           prefetch_of<L>(nullptr), analyse_both_of<L>(nullptr)});
    }
    return {slot, static_cast<const L*>(layers_[slot].self.get())};
}

template <class G>
void Plan::install(Plan& plan) {
    Box self = make_box<G>(plan);
    const size_t first_column = plan.width();
    for (const auto& name : static_cast<const G*>(self.get())->columns()) {
        plan.columns_.emplace_back(name);
    }
    const auto compute = [](const void* group, const Document& a, const Document& b, void* scratch,
                            float* row) {
        static_cast<const G*>(group)->compute(a, b, *static_cast<typename G::Scratch*>(scratch),
                                              row);
    };
    plan.groups_.push_back({std::move(self), first_column, make_box<typename G::Scratch>, compute});
}

struct GroupKind {
    void (*install)(Plan&);
};

std::vector<std::string> group_names();

#define FASTSIM_FEATURE_GROUP(Type, name)                  \
    [[maybe_unused]] static const bool registered_##Type = \
        ::fastsim::Registry<::fastsim::GroupKind>::add(name, {::fastsim::Plan::install<Type>})

}  // namespace fastsim
