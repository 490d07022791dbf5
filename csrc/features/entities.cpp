// Asiya's 44 named-entity columns. NE-Me(t) is the overlap of whole entities of type t, and
// NE-Oe(t) that of their words. `*` pools the entity types; `**` adds the words outside entities,
// O.
#include "syntax/layers.hpp"
#include "syntax/typed_overlap.hpp"

namespace fastsim {
namespace {

using syntax::kEntityTypes;

class EntityFeatures {
  public:
    using Scratch = syntax::TypedOverlap<kEntityTypes.size()>;

    explicit EntityFeatures(Plan& plan) : entities_(plan.layer<EntityLayer>()) {}

    std::vector<std::string> columns() const {
        std::vector<std::string> names;
        for (const std::string measure : {"NE-Me(", "NE-Oe("}) {
            names.push_back(measure + "*)");
            for (size_t type = 1; type < kEntityTypes.size(); ++type) {
                names.push_back(measure + std::string(kEntityTypes[type]) + ")");
            }
        }
        names.insert(names.end(), {"NE-Oe(**)", "NE-Oe(O)"});
        return names;
    }

    void compute(const Document& a, const Document& b, Scratch& overlap, float* row) const {
        overlap.reset(a.tokens().size());
        for_each_entity(a, [&](uint64_t hash, uint8_t type) { overlap.add(hash, type); });
        for_each_entity(b, [&](uint64_t hash, uint8_t type) { overlap.match(hash, type); });
        row = write_by_type(overlap, row);

        overlap.compare_words(a.tokens(), a[entities_], b.tokens(), b[entities_]);
        row = write_by_type(overlap, row);
        *row++ = overlap.of_types_from(0);
        *row++ = overlap.of_type(0);
    }

  private:
    // Calls visit(hash of the entity's words, its type).
    template <class Visit>
    void for_each_entity(const Document& document, Visit visit) const {
        const syntax::Labels& labels = document[entities_];
        for (size_t i = 0; i < labels.size(); ++i) {
            if (!syntax::begins(labels[i])) continue;
            const uint8_t type = syntax::type_of(labels[i]);
            uint64_t hash = document.tokens()[i].hash;
            while (i + 1 < labels.size() && labels[i + 1] == syntax::inside_label(type)) {
                hash = hash_mix(hash, document.tokens()[++i].hash);
            }
            visit(hash, type);
        }
    }

    static float* write_by_type(const Scratch& overlap, float* row) {
        *row++ = overlap.of_types_from(1);
        for (size_t type = 1; type < kEntityTypes.size(); ++type) *row++ = overlap.of_type(type);
        return row;
    }

    Layer<EntityLayer> entities_;
};

FASTSIM_FEATURE_GROUP(EntityFeatures, "entities");

}  // namespace
}  // namespace fastsim
