"""How a model's parts lie in a container."""

from collections.abc import Mapping
from typing import Any

from fastsim._engine.pipeline import NativeFunction, Pipeline
from fastsim._errors import ModelFileError
from fastsim._native import _core
from fastsim._scoring.rules import NO_RULES, ScoreRules
from fastsim._storage import (
    Container,
    PathLike,
    Resource,
    bundled_resource,
    write_container,
)
from fastsim._version import __version__

_KEYS = {
    *("written_by", "tokenizer", "groups", "options", "functions", "resources", "bundled"),
    *("regressor", "encoder", "meta", *ScoreRules._fields),
}


def write_model(
    path: PathLike,
    pipeline: Pipeline,
    regressor: Resource,
    meta: Mapping[str, Any],
    rules: ScoreRules = NO_RULES,
    *,
    as_bundled: bool = False,
) -> None:
    write_container(path, pack_model(pipeline, regressor, meta, rules, as_bundled=as_bundled))


def pack_model(
    pipeline: Pipeline,
    regressor: Resource,
    meta: Mapping[str, Any],
    rules: ScoreRules = NO_RULES,
    *,
    as_bundled: bool = False,
) -> Container:
    """`as_bundled` leaves the resources out, since the bundled models share theirs."""
    versions = _core.group_versions()
    own = {} if as_bundled else pipeline.resources
    manifest = {
        "written_by": __version__,
        "tokenizer": _core.TOKENIZER_VERSION,
        "groups": [[group, versions[group]] for group in pipeline.groups],
        "options": pipeline.options,
        "functions": {slot: function.name for slot, function in pipeline.functions.items()},
        "resources": {kind: resource.meta for kind, resource in own.items()},
        "bundled": {kind: r._digest for kind, r in pipeline.resources.items() if kind not in own},
        "regressor": {"kind": regressor.kind, "meta": regressor.meta},
        "meta": dict(meta),
        **rules.stated(),
    }
    sections = {"regressor": regressor} | {f"resources/{kind}": r for kind, r in own.items()}
    arrays = {
        f"{section}/{name}": array
        for section, resource in sections.items()
        for name, array in resource.arrays.items()
    }
    return Container("model", manifest, arrays)


def unpack_model(
    container: Container, functions: Mapping[str, NativeFunction]
) -> tuple[Pipeline, Resource, dict[str, Any], ScoreRules]:
    """The pipeline, the regressor, the notes and the rules of a model."""
    manifest = container.meta

    def section(prefix: str, kind: str, meta: dict[str, Any]) -> Resource:
        kind.encode()  # a kind that is no valid str fails here, as a bad manifest
        arrays = container.arrays
        own = {
            name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)
        }
        return Resource(kind, own, meta)

    def shared(kind: str) -> Resource:
        if kind not in bundled:
            raise ModelFileError(f"damaged: its {kind!r} resource is missing")
        resource = bundled_resource(kind)
        # Hashing is slow, and this release's own models are tested to match.
        if manifest.get("written_by") != __version__ and resource._digest != bundled[kind]:
            raise ModelFileError(
                f"it was copied from a release with another {kind!r} resource; "
                "pin a bundled model with load(name).save(path)"
            )
        return resource

    try:
        versions = dict(manifest["groups"])
        tokenizer, bundled = manifest["tokenizer"], {**manifest["bundled"]}
        options = {name: value + 0.0 for name, value in manifest["options"].items()}
        "".join(options).encode()
        wanted, meta = {**manifest["functions"]}, {**manifest["meta"]}
        resources = {
            kind: section(f"resources/{kind}/", kind, notes)
            for kind, notes in manifest["resources"].items()
        }
        regressor = section("regressor/", **manifest["regressor"])
        rules = ScoreRules.from_manifest(manifest)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError) as error:
        raise ModelFileError(f"damaged: its manifest is not valid ({error!r})") from None
    _check_needs(tokenizer, versions, manifest.keys() - _KEYS)
    _check_functions(wanted, functions)
    return Pipeline(versions, options, resources, functions, shared), regressor, meta, rules


def _check_needs(tokenizer: object, groups: Mapping[str, object], unknown_keys: set[str]) -> None:
    known = _core.group_versions()
    needs = [f"feature group {g!r} version {v}" for g, v in groups.items() if known.get(g, 0) != v]
    if tokenizer != _core.TOKENIZER_VERSION:
        needs.append(f"tokeniser version {tokenizer}")
    # Passing over a later release's addition would give other scores in silence.
    needs += map(repr, sorted(unknown_keys))
    if needs:
        raise ModelFileError(f"it needs {needs[0]}, which this release lacks; upgrade fastsim")


def _check_functions(wanted: Mapping[str, str], given: Mapping[str, NativeFunction]) -> None:
    for slot in given.keys() - wanted.keys():
        raise ModelFileError(f"the model was trained without a {slot}, but one was passed")
    for slot, name in wanted.items():
        if slot not in given or given[slot].name != name:
            raise ModelFileError(
                f"the model was trained with the function {name!r}; pass it to load() as {slot}="
            )
