// One thread's share of an Engine's work: it analyses texts and scores pairs.
#pragma once

#include "scoring/engine.hpp"

namespace fastsim {

struct Engine::Workspace {
    explicit Workspace(const Plan& plan)
        : scratch(plan.make_scratch()), rows(Regressor::kBlockRows * plan.width()) {}

    Plan::Scratch scratch;
    AnalysedText left, right;
    // The pairs that wait for the regressor.
    std::vector<float> rows;
    size_t places[Regressor::kBlockRows];
    float most[Regressor::kBlockRows];

    // For pairs of documents.
    documents::Outline outlines[2];
    documents::DocumentPair document_pair;
    std::unique_ptr<Workspace> for_passages;
    std::vector<float> passage_scores, passage_rows;
    std::vector<uint8_t> passage_states;
};

// A workspace on loan to one thread. It collects feature rows and predicts them a block at a time.
class Engine::Lease {
  public:
    // `worker` is null outside a batch.
    Lease(const Engine& engine, Output out, Worker* worker);
    ~Lease();

    void analyse(std::string_view raw, AnalysedText& text, size_t position, Side side,
                 bool lenient);
    // The result holds until this side is analysed again.
    AnalysedText& analyse(std::string_view raw, size_t position, Side side, bool lenient);
    // Spares each of a long text's pairs the making of its outline.
    void add_outline(AnalysedText& text) const;
    // Whether some text was so long that the memory which it took should be given back.
    bool has_read_much() const { return longest_text_ > TextLimits().characters; }

    // The pair's result is in the output after flush() at the latest.
    void add(std::string_view left, std::string_view right, size_t place, bool lenient);
    // With the left text of the pair before, which is not read again.
    void add_to_left(std::string_view right, size_t place, bool lenient) {
        add(space_->left, analyse(right, place, Side::right, lenient), place);
    }
    void add(const AnalysedText& a, const AnalysedText& b, size_t place);
    void flush();

    std::vector<documents::TracedPassage> trace_passages(const AnalysedText& a,
                                                         const AnalysedText& b);

  private:
    // A lease for the parts of a pair of documents, each of which it aligns as a whole.
    Lease(Lease& outer, Output out);

    void add(const AnalysedText& a, const AnalysedText& b, bool equal, size_t place);
    void add_passages(const documents::Outline& left, const documents::Outline& right,
                      documents::DocumentPair::PassagePair pair, size_t place);
    void score(const AnalysedText& a, const AnalysedText& b, size_t place);
    void make_outline(const AnalysedText& text, documents::Outline& outline) const;
    // These three raise `row`, unless it is null, to the rows of what they align.
    float score_documents(const AnalysedText& a, const AnalysedText& b, float share, float* row);
    float score_passages(const AnalysedText& a, const AnalysedText& b, float* row);
    template <class AddParts>
    const float* score_parts(size_t count, float* row, AddParts add_parts);
    void give(size_t place, float score) { out_.scores[place] = score < out_.cutoff ? 0 : score; }
    void note_work(size_t bytes);
    std::atomic<Workspace*>& idle(size_t i) const {
        return engine_.idle_[(slot_ + i) % engine_.idle_.size()];
    }

    const Engine& engine_;
    Output out_;
    Worker* worker_;
    size_t slot_;
    Lease* outer_ = nullptr;
    std::unique_ptr<Workspace> space_;
    size_t waiting_ = 0, bytes_since_poll_ = 0, longest_text_ = 0;
};

}  // namespace fastsim
