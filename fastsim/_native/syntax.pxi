# The tagger, chunker, entity recogniser and parser, one text at a time: for recipes and tests.

cdef extern from "syntax/annotator.hpp" namespace "fastsim::syntax" nogil:
    vector[string] c_label_names "fastsim::syntax::label_names"(string) except +translate

    cdef cppclass CAnnotator "fastsim::syntax::Annotator":
        CAnnotator(string, cmap[string, Arrays]) except +translate
        vector[int32_t] labels(string) except +translate

    cdef cppclass CTrainer "fastsim::syntax::Trainer":
        CTrainer(string, const Arrays&, size_t, int32_t) except +translate
        void learn(string, vector[int32_t]) except +translate
        vector[float] averaged_weights() except +translate


def syntax_label_names(str task):
    return [name.decode() for name in list(c_label_names(task.encode()))]


cdef class SyntaxAnnotator:
    cdef unique_ptr[CAnnotator] annotator
    cdef tuple resources

    def __cinit__(self, str task, resources):
        cdef cmap[string, Arrays] arrays
        self.resources = tuple(resources)
        for resource in self.resources:
            fill_arrays(resource, arrays[resource.kind.encode()])
        self.annotator.reset(new CAnnotator(task.encode(), arrays))

    def labels(self, str text):
        return self.annotator.get().labels(text.encode())


cdef class SyntaxTrainer:
    cdef unique_ptr[CTrainer] trainer
    cdef object tagger

    def __cinit__(self, str task, tagger, uint32_t weight_count, int32_t margin):
        cdef Arrays arrays
        self.tagger = tagger
        fill_arrays(tagger, arrays)
        self.trainer.reset(new CTrainer(task.encode(), arrays, weight_count, margin))

    def learn(self, str text, gold):
        self.trainer.get().learn(text.encode(), gold)

    def averaged_weights(self):
        return np.array(self.trainer.get().averaged_weights(), np.float32)
