// A text together with everything that is worked out once a text.
#pragma once

#include <memory>
#include <vector>

#include "text/text.hpp"

namespace fastsim {

// An owned value whose type only its maker knows.
using Box = std::unique_ptr<void, void (*)(void*)>;

template <class T, class... Arguments>
Box make_box(Arguments&&... arguments) {
    return {new T(std::forward<Arguments>(arguments)...),
            [](void* value) { delete static_cast<T*>(value); }};
}

// A handle from Plan::layer(): `document[layer]` is its data, `layer->` the layer itself.
template <class L>
struct Layer {
    size_t slot = 0;
    const L* instance = nullptr;

    const L* operator->() const { return instance; }
    const L& operator*() const { return *instance; }
};

class Document : public Text {
  public:
    template <class L>
    const typename L::Data& operator[](const Layer<L>& layer) const {
        return *static_cast<const typename L::Data*>(layers_[layer.slot].get());
    }

    TextStatus status() const { return status_; }

  private:
    friend class Plan;
    std::vector<Box> layers_;
    TextStatus status_ = TextStatus::blank;
};

}  // namespace fastsim
