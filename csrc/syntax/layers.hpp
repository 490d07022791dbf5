// The layers that build on tags: chunks, entities and the dependency tree.
// Twin: tests/reference/syntax.py.
#pragma once

#include "syntax/entity_rules.hpp"
#include "syntax/parsing.hpp"
#include "syntax/segmenting.hpp"
#include "syntax/tagger.hpp"

namespace fastsim {
namespace syntax {

// Runs `Task` over the tagged words, with the weights of the resource called `Name`.
template <class Task, class Result, const char* Name>
class TaskLayer {
  public:
    using Data = Result;

    explicit TaskLayer(Plan& plan)
        : tags_(plan.layer<TagLayer>()), classifier_(plan.resource<Weights>().classifier) {}

    void analyse(const Document& document, Data& data) const {
        const Task task(document[tags_].words, data);
        if constexpr (std::is_same_v<Data, Labels>) {
            classifier_.label(task);
        } else {
            classifier_.decode(task);
        }
    }

  protected:
    Layer<TagLayer> tags_;
    const Classifier& classifier_;

  private:
    struct Weights {
        static constexpr const char* kName = Name;

        explicit Weights(const Arrays& arrays) : classifier(arrays) {}

        Classifier classifier;
    };
};

inline constexpr char kChunker[] = "chunker", kRecogniser[] = "recogniser", kParser[] = "parser";

}  // namespace syntax

using ChunkLayer = syntax::TaskLayer<syntax::Chunking, syntax::Labels, syntax::kChunker>;

class TreeLayer : public syntax::TaskLayer<syntax::Parsing, syntax::Tree, syntax::kParser> {
  public:
    using TaskLayer::TaskLayer;

    void analyse_both(const Document& a, Data& tree_a, const Document& b, Data& tree_b) const {
        classifier_.decode(syntax::Parsing(a[tags_].words, tree_a),
                           syntax::Parsing(b[tags_].words, tree_b));
    }
};

class EntityLayer
    : public syntax::TaskLayer<syntax::Recognising, syntax::Labels, syntax::kRecogniser> {
  public:
    using TaskLayer::TaskLayer;

    void analyse(const Document& document, Data& labels) const {
        TaskLayer::analyse(document, labels);
        rules_.apply(document, document[tags_].tags, labels);
    }

  private:
    syntax::EntityRules rules_;
};

}  // namespace fastsim
