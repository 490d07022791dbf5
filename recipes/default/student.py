"""A trained model between the stages of the recipe, and its compiled form."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from fastsim._engine.pipeline import Pipeline
from fastsim._scoring.model import Model
from fastsim._storage import Resource, word_array
from recipes.default.export import aligner_arrays, head_arrays
from recipes.default.network import Aligner
from recipes.default.word_list import vocabulary


class Student(NamedTuple):
    records: NDArray[np.int8]
    aligner: Aligner

    @classmethod
    def load(cls, path: Path) -> "Student":
        arrays = dict(np.load(path))
        records = arrays.pop("records")
        aligner = Aligner(len(arrays["judge.0.bias"]), len(arrays["head.0.bias"]))
        aligner.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
        return cls(records, aligner)

    def save(self, path: Path) -> None:
        state = {name: value.cpu().numpy() for name, value in self.aligner.state_dict().items()}
        np.savez(path, records=self.records, **state)

    def compiled(self) -> Model:
        arrays = {"words": word_array(vocabulary()), **aligner_arrays(self.records, self.aligner)}
        pipeline = Pipeline(["default"], resources={"aligner": Resource("aligner", arrays)})
        return Model(pipeline, Resource("net", head_arrays(self.aligner)), {"name": "default"})
