# The translation metrics.

cdef extern from "api/metric_batches.hpp" namespace "fastsim" nogil:
    cdef cppclass MetricBatch:
        Texts hypotheses
        Texts references
        RunOptions options
        double* scores

    void bleu_batch(const MetricBatch&) except +translate
    void ter_batch(const MetricBatch&) except +translate
    void nist_batch(const MetricBatch&, int, cbool) except +translate
    void meteor_batch(const MetricBatch&, CPlan&, unsigned, cbool) except +translate
    void beer_batch(const MetricBatch&, CPlan&) except +translate


cdef class MetricRun:
    """Pairs of texts to score with one of the metrics."""

    cdef MetricBatch batch
    cdef object texts, scores

    def __cinit__(self, TextBatch hypotheses not None, TextBatch references not None,
                  size_t workers, cbool lenient):
        assert len(hypotheses) == len(references)
        self.texts, self.scores = (hypotheses, references), np.empty(len(hypotheses))
        self.batch.hypotheses, self.batch.references = hypotheses.texts(), references.texts()
        self.batch.options = run_options(workers, lenient)
        self.batch.scores = <double*>address(self.scores)

    def bleu(self):
        with nogil:
            bleu_batch(self.batch)
        return self.scores

    def ter(self):
        with nogil:
            ter_batch(self.batch)
        return self.scores

    def nist(self, int order, cbool cumulative):
        with nogil:
            nist_batch(self.batch, order, cumulative)
        return self.scores

    def meteor(self, Plan plan not None, unsigned modules, cbool normalize):
        with nogil:
            meteor_batch(self.batch, plan.plan.get()[0], modules, normalize)
        return self.scores

    def beer(self, Plan plan not None):
        with nogil:
            beer_batch(self.batch, plan.plan.get()[0])
        return self.scores
