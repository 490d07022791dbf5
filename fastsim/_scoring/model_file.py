"""How a model's parts lie in a container."""

from collections.abc import Iterable, Mapping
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
    *("regressor", "encoder", "switches", "meta", *ScoreRules._fields),
}
# The options of the first release. It passes over any other, and saved these even if unread.
_FIRST_OPTIONS = {"stop_words", "importance_weights", "tag_weights"}
# The format gives each group a number, and it is always this.
_GROUP_VERSION = 1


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
    own = {} if as_bundled else pipeline.resources
    manifest = {
        "written_by": __version__,
        "tokenizer": pipeline.plan.tokenizer,
        "groups": [[group, _GROUP_VERSION] for group in pipeline.groups],
        "options": pipeline.options,
        "functions": {slot: function.name for slot, function in pipeline.functions.items()},
        "resources": {kind: resource.meta for kind, resource in own.items()},
        "bundled": {kind: r._digest for kind, r in pipeline.resources.items() if kind not in own},
        "regressor": {"kind": regressor.kind, "meta": regressor.meta},
        "meta": dict(meta),
        **rules.stated(),
    }
    # The first release knows no switches, but it refuses a key that is new to it.
    if switches := _switches(pipeline):
        manifest["switches"] = switches
    sections = {"regressor": regressor} | {f"resources/{kind}": r for kind, r in own.items()}
    arrays = {
        f"{section}/{name}": array
        for section, resource in sections.items()
        for name, array in resource.arrays.items()
    }
    return Container("model", manifest, arrays)


def _switches(pipeline: Pipeline) -> list[str]:
    names = {name for resource in pipeline.resources.values() for name in resource.arrays}
    of_resources = {name.removeprefix("switch/") for name in names if name.startswith("switch/")}
    return sorted(of_resources | (pipeline.options.keys() - _FIRST_OPTIONS))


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
    known = dict.fromkeys(_core.group_names(), _GROUP_VERSION)
    _refuse(f"feature group {g!r} version {v}" for g, v in versions.items() if known.get(g, 0) != v)
    _refuse(map(repr, sorted(manifest.keys() - _KEYS)))
    _check_functions(wanted, functions)
    pipeline = Pipeline(versions, options, resources, functions, shared)
    if tokenizer != pipeline.plan.tokenizer:
        _refuse([f"tokeniser version {tokenizer}"])
    _refuse(f"the option {o!r}" for o in pipeline.plan.unread_options if o not in _FIRST_OPTIONS)
    return pipeline, regressor, meta, rules


def _refuse(unknown_needs: Iterable[str]) -> None:
    """Passing over a later release's addition would give other scores in silence."""
    for need in unknown_needs:
        raise ModelFileError(f"it needs {need}, which this release lacks; upgrade fastsim")


def _check_functions(wanted: Mapping[str, str], given: Mapping[str, NativeFunction]) -> None:
    for slot in given.keys() - wanted.keys():
        raise ModelFileError(f"the model was trained without a {slot}, but one was passed")
    for slot, name in wanted.items():
        if slot not in given or given[slot].name != name:
            raise ModelFileError(
                f"the model was trained with the function {name!r}; pass it to load() as {slot}="
            )
