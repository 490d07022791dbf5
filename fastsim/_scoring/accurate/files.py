"""Finds the encoder's files, in a folder or on the model hub, and checks them by hash."""

import hashlib
import os
from pathlib import Path

from fastsim._extras import require

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER, WEIGHTS = "tokenizer.json", "onnx/model.onnx"
#: Saved models name their encoder by these, so they can never change.
SHA256 = {
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    WEIGHTS: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
}
_HOW_TO_GET = (
    f"`hf download {REPOSITORY} {TOKENIZER} {WEIGHTS} --revision {REVISION} --local-dir FOLDER`"
)


def encoder_file(name: str, folder: str | None) -> str:
    """From `folder`, else from the folder that `FASTSIM_ENCODER` names, else from the hub."""
    folder = folder or os.environ.get("FASTSIM_ENCODER")
    path = _in_folder(name, Path(folder)) if folder else _from_hub(name)
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    if digest.hexdigest() != SHA256[name]:
        raise ValueError(
            f"{path} is damaged, or is not the {name} of {REPOSITORY} that this model was fitted "
            f"with (SHA-256 {SHA256[name][:12]}...); delete it and fetch it again"
        )
    return path


def _in_folder(name: str, folder: Path) -> str:
    for path in (folder / name, folder / os.path.basename(name)):
        if path.is_file():
            return str(path)
    raise FileNotFoundError(
        f"no {name} in the encoder's folder {folder}; get it with {_HOW_TO_GET}"
    )


def _from_hub(name: str) -> str:
    hub = require("huggingface_hub", extra="accurate")
    try:
        # With a commit as the revision, a file that is in the cache needs no network.
        return hub.hf_hub_download(REPOSITORY, name, revision=REVISION)
    except Exception as error:  # the hub's HTTP library, and so its errors, differ by release
        raise OSError(
            f"the 'accurate' model could not download its encoder ({type(error).__name__}). "
            f"Check the network, or run {_HOW_TO_GET} elsewhere, copy the folder here, and name "
            "it in FASTSIM_ENCODER"
        ) from error
