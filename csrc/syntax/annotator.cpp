#include "syntax/annotator.hpp"

#include <stdexcept>

#include "syntax/layers.hpp"
#include "syntax/tagging.hpp"

namespace fastsim::syntax {
namespace {

void require(bool condition, const std::string& problem) {
    if (!condition) throw std::invalid_argument(problem);
}

template <size_t N>
std::vector<std::string> iob_names(const std::array<std::string_view, N>& types) {
    std::vector<std::string> names{"O"};
    for (size_t type = 1; type < N; ++type) {
        for (const char* prefix : {"B-", "I-"}) names.push_back(prefix + std::string(types[type]));
    }
    return names;
}

std::vector<int32_t> labels_in(const Labels& labels) { return {labels.begin(), labels.end()}; }
std::vector<int32_t> labels_in(const TagLayer::Data& data) { return labels_in(data.tags); }
std::vector<int32_t> labels_in(const Tree& tree) { return tree.heads; }

}  // namespace

std::vector<std::string> label_names(const std::string& task) {
    if (task == kChunker) return iob_names(kChunkTypes);
    if (task == kRecogniser) return iob_names(kEntityTypes);
    if (task == kParser) return {};
    require(task == Tagger::kName, "unknown task '" + task + "'");
    std::vector<std::string> names;
    for (const PennTag& tag : kPennTags) names.emplace_back(tag.name);
    return names;
}

Annotator::Annotator(const std::string& task, const std::map<std::string, Arrays>& resources)
    : plan_([resources](const std::string& name) { return resources.at(name); }) {
    const auto read = [this](auto layer) {
        read_labels_ = [this, layer] { return labels_in(document_[layer]); };
    };
    if (task == Tagger::kName) read(plan_.layer<TagLayer>());
    if (task == kChunker) read(plan_.layer<ChunkLayer>());
    if (task == kRecogniser) read(plan_.layer<EntityLayer>());
    if (task == kParser) read(plan_.layer<TreeLayer>());
    require(read_labels_ != nullptr, "unknown task '" + task + "'");
    scratch_ = plan_.make_scratch();
}

std::vector<int32_t> Annotator::labels(const std::string& text) {
    if (plan_.analyse(text, document_, scratch_) != TextStatus::ok) return {};
    return read_labels_();
}

Trainer::Trainer(const std::string& task, const Arrays& tagger, size_t weight_count, int32_t margin)
    : task_(task),
      label_count_(task == kRecogniser ? Recognising::kActions : label_names(task).size()),
      tagger_(tagger),
      perceptron_(weight_count, margin) {
    require(weight_count > kMaxActions, "too few weights");
}

void Trainer::learn(const std::string& text, const std::vector<int32_t>& gold) {
    text_.assign(text);
    require(gold.size() == text_.tokens().size(), "there must be one label for each token");
    const int32_t first = task_ == kParser ? Tree::kNoHead : 0;
    const auto end = static_cast<int32_t>(task_ == kParser ? gold.size() : label_count_);
    for (const int32_t label : gold) {
        if (label < first || label >= end) throw std::invalid_argument("a label is out of range");
    }

    tagger_.look_up(text_, words_);
    if (task_ == Tagger::kName) return perceptron_.learn(Tagging(words_), gold.data());
    tagger_.tag(words_);
    Labels labels;
    Tree tree;
    if (task_ == kChunker) perceptron_.learn(Chunking(words_, labels), gold.data());
    if (task_ == kRecogniser) perceptron_.learn(Recognising(words_, labels), gold.data());
    if (task_ == kParser) perceptron_.learn(Parsing(words_, tree), gold.data());
}

}  // namespace fastsim::syntax
