# Telling languages apart, and what the recipe of the glossary reaches into.

cdef extern from "languages/training.hpp" namespace "fastsim::languages" nogil:
    cdef cppclass Identifier:
        Identifier(const Arrays&) except +translate
    void c_glossary_keys "fastsim::languages::glossary_keys"(Texts, const uint8_t*, uint64_t*)
    vector[uint32_t] c_glossary_pieces "fastsim::languages::glossary_pieces"(
        const Arrays&, const Identifier&, const uint8_t*, size_t, Texts, uint8_t) except +translate

cdef extern from "api/unread_languages.hpp" namespace "fastsim" nogil:
    cbool is_much_not_english(const Identifier&, Texts) except +translate
    cbool is_much_not_in_glossary(CPlan&, Texts) except +translate


cdef class LanguageIdentifier:
    cdef unique_ptr[Identifier] identifier
    cdef object resource

    def __cinit__(self, resource):
        cdef Arrays arrays
        self.resource = resource
        fill_arrays(resource, arrays)
        self.identifier.reset(new Identifier(arrays))

    def glossary_pieces(self, glossary, const uint8_t[::1] english, TextBatch batch not None,
                        uint8_t language):
        """A row for each piece that has an entry: its text, and that entry."""
        cdef Arrays arrays
        fill_arrays(glossary, arrays)
        cdef vector[uint32_t] found = c_glossary_pieces(
            arrays, self.identifier.get()[0], &english[0], english.shape[0], batch.texts(),
            language)
        return np.frombuffer((<char*>found.data())[:found.size() * 4], np.uint32).reshape(-1, 2)


cdef class LanguageWatch:
    """Calls `warn`, unless that is None, when much of what it is shown is not English, nor
    in a language of the `matcher`'s glossary, if there is one."""

    cdef object open_identifier, warn
    cdef LanguageIdentifier opened
    cdef Plan matcher
    cdef size_t pairs

    def __cinit__(self, open_identifier, warn, Plan matcher=None):
        self.open_identifier, self.warn, self.matcher = open_identifier, warn, matcher

    cdef cbool is_foreign(self, Texts texts) except *:
        if self.matcher is not None:
            return is_much_not_in_glossary(self.matcher.plan.get()[0], texts)
        if self.opened is None:
            self.opened = self.open_identifier()
        return is_much_not_english(self.opened.identifier.get()[0], texts)

    def batches(self, *batches):
        """Returns them."""
        if self.warn is not None:
            for batch in batches:
                if self.is_foreign((<TextBatch?>batch).texts()):
                    self.warn()
                    break
        return batches

    def pair(self, str left not None, str right not None):
        if self.warn is None:
            return
        # In a loop over pairs a look at each would show, so after a while ASCII ones are sampled.
        self.pairs += 1
        if self.pairs > 256 and self.pairs % 32:
            if PyUnicode_IS_COMPACT_ASCII(left) and PyUnicode_IS_COMPACT_ASCII(right):
                return
        cdef list owners = []
        cdef string_view[2] texts = [utf8_view(left, owners), utf8_view(right, owners)]
        if self.is_foreign(Texts(texts, 2)):
            self.warn()


def glossary_keys(TextBatch words not None, const uint8_t[::1] variants):
    assert variants.shape[0] == len(words)
    keys = np.empty(len(words), np.uint64)
    c_glossary_keys(words.texts(), &variants[0], <uint64_t*>address(keys))
    return keys
