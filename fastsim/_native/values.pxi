# The reader of typed values, for tests and recipes.

cdef extern from "values/values.hpp" namespace "fastsim::values":
    cdef cppclass ValueLimits "fastsim::TextLimits":
        pass
    cdef cppclass ValueText "fastsim::Text":
        void assign(string_view, ValueLimits, Tokenizer) except +translate
        string_view normal()
    cdef cppclass ValueKind "fastsim::values::Kind":
        pass
    cdef cppclass ValueRelation "fastsim::values::Relation":
        pass
    cdef cppclass ValueOptions "fastsim::values::Options":
        cbool decimal_comma
    cdef cppclass Value:
        uint64_t identity
        string_view like[2]
        double amount
        uint32_t begin
        uint32_t end
        ValueKind kind
    vector[Value] c_read_values "fastsim::values::read_values"(
        ValueText&, ValueOptions) except +translate
    ValueRelation c_relate "fastsim::values::relate"(Value&, Value&)


cdef str view_text(string_view view):
    return view.data()[:view.size()].decode() if view.size() else ""


cdef class TypedValue:
    cdef Value value
    cdef readonly str spelling, kind
    cdef readonly tuple like
    cdef readonly uint64_t identity
    cdef readonly double amount

    def relation(self, TypedValue other not None):
        names = "same close less_exact other_amount other_unit other_date other_code unrelated"
        return names.split()[<int>c_relate(self.value, other.value)]


def read_values(str text not None, cbool decimal_comma=False):
    """Every value of a text as tokeniser 2 folds it; none if the text is refused."""
    kinds = "none number ordinal quantity money date time version code symbol".split()
    cdef ValueText read
    cdef ValueLimits limits
    cdef ValueOptions options
    cdef TypedValue item
    owners, found = [], []
    options.decimal_comma = decimal_comma
    read.assign(utf8_view(text, owners), limits, <Tokenizer>2)
    for value in c_read_values(read, options):
        item = TypedValue()
        item.value, item.identity, item.amount = value, value.identity, value.amount
        item.spelling = read.normal().data()[value.begin:value.end].decode()
        item.kind = kinds[<int>value.kind]
        item.like = (view_text(value.like[0]), view_text(value.like[1]))
        found.append(item)
    return found
