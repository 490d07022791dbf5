"""Finds the transformers' files, in a folder or on the model hub, and checks them by hash."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from fastsim._extras import require

TOKENIZER, ONNX_WEIGHTS, SAFETENSORS = "tokenizer.json", "onnx/model.onnx", "model.safetensors"


class Source(NamedTuple):
    repository: str
    revision: str
    #: Where it lies in a user's folder.
    subfolder: str
    #: Saved models name a transformer by these, so they can never change.
    sha256: dict[str, str]

    def how_to_get(self) -> str:
        return (
            f"`hf download {self.repository} {' '.join(self.sha256)} --revision {self.revision} "
            f"--local-dir {Path('FOLDER', self.subfolder)}`"
        )


REPOSITORY, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
ENCODER = Source(
    REPOSITORY,
    REVISION,
    "",
    {
        TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        ONNX_WEIGHTS: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    },
)
CROSS_ENCODER = Source(
    "cross-encoder/nli-deberta-v3-base",
    "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    "cross-encoder",
    {
        TOKENIZER: "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
        SAFETENSORS: "d8148c6d49e0a7925134294c56326c71fe0ab1dc390e37355e00c7efbb488afa",
    },
)


def checked_file(source: Source, name: str, folder: str | None) -> str:
    """From `folder`, else from the folder that `FASTSIM_ENCODER` names, else from the hub."""
    folder = folder or os.environ.get("FASTSIM_ENCODER")
    path = _in_folder(source, name, Path(folder)) if folder else _from_hub(source, name)
    digest, wanted = hashlib.sha256(), source.sha256[name]
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    if digest.hexdigest() != wanted:
        raise ValueError(
            f"{path} is damaged, or is not the {name} of {source.repository} that this model was "
            f"fitted with (SHA-256 {wanted[:12]}...); delete it and fetch it again"
        )
    return path


def _in_folder(source: Source, name: str, folder: Path) -> str:
    for spelling in (name, os.path.basename(name)):
        if (path := folder / source.subfolder / spelling).is_file():
            return str(path)
    raise FileNotFoundError(
        f"no {Path(source.subfolder, name)} in the encoder's folder {folder}; "
        f"get it with {source.how_to_get()}"
    )


def _from_hub(source: Source, name: str) -> str:
    hub = require("huggingface_hub", extra="accurate")
    try:
        # With a commit as the revision, a file that is in the cache needs no network.
        return hub.hf_hub_download(source.repository, name, revision=source.revision)
    except Exception as error:  # the hub's HTTP library, and so its errors, differ by release
        raise OSError(
            f"the 'accurate' model could not download {source.repository} "
            f"({type(error).__name__}). Check the network, or run {source.how_to_get()} "
            "elsewhere, copy the folder here, and name it in FASTSIM_ENCODER"
        ) from error
