"""Loads the user's function, and turns a setting into its arguments."""

import ast
import importlib
import importlib.util
import inspect
import math
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import nebench
from nebench._code import Code, is_generated
from nebench._errors import SettingError, unknown

DEFAULT_DIM = 128
SUPPLIED = ("seed", "threads", "features")
"""The arguments that come from the host, not from the setting."""
TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Function:
    def __init__(self, reference: str, modules_at_start: set[str]) -> None:
        code = Code()
        place, _, name = reference.rpartition(":")
        if not place or not name:
            raise SettingError(f"'{reference}' should be FILE.py:NAME or MODULE:NAME")
        module = _run_script(place) if place.endswith(".py") else _import_module(place)
        self.name = name
        self.call = _attribute(module, name)
        self.declared: nebench.method = getattr(
            getattr(self.call, "func", self.call), "__nebench__", nebench.method()
        )

        parameters = list(inspect.signature(self.call).parameters.values())
        if not parameters or parameters[0].kind > inspect.Parameter.VAR_POSITIONAL:
            raise SettingError(f"{name} should take the adjacency matrix as its first argument")
        self.takes_any = parameters[-1].kind == inspect.Parameter.VAR_KEYWORD
        self.parameters = {
            each.name: each
            for each in parameters[1:]
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        }
        self.takes_features = self.declared.features or "features" in self.parameters
        self.needs_features = self.declared.features or self._is_required("features")

        root = Path(module.__file__ or "script").resolve().parent
        files = [*_loaded_files(modules_at_start), *_matching_files(root, self.declared)]
        self.fingerprint = code.seal(files, root)
        if "torch" in code.imported and importlib.util.find_spec("torch"):
            importlib.import_module("torch")  # It can be seeded only once it is loaded.

    def arguments(self, setting: dict[str, str]) -> dict[str, Any]:
        """The user's own, checked against the signature."""
        own = [name for name in self.parameters if name not in SUPPLIED]
        arguments = {}
        for name, text in setting.items():
            if name in SUPPLIED:
                raise SettingError(f"'{name}' is no parameter to set: nebench supplies it")
            if name not in own and not self.takes_any:
                raise unknown(f"{self.name} parameter", name, own)
            arguments[name] = _value(name, text, self.parameters.get(name))
        if self._is_required("dim"):
            arguments.setdefault("dim", DEFAULT_DIM)
        for name in own:
            if name not in arguments and self._is_required(name):
                raise SettingError(f"{self.name} needs a value for '{name}'")
        return arguments

    def with_defaults(self, arguments: dict[str, Any]) -> dict[str, Any]:
        return {name: each.default for name, each in self.parameters.items()} | arguments

    def supplied(self, seed: int, threads: int, features: Any) -> dict[str, Any]:
        """Those of the host's arguments that the function takes."""
        arguments: dict[str, Any] = {}
        if "seed" in self.parameters or self.takes_any:
            arguments["seed"] = seed
        if "threads" in self.parameters:
            arguments["threads"] = threads
        if features is not None:
            arguments["features"] = features
        return arguments

    def promises(self, ability: str) -> bool:
        """Trials are planned before the function has returned anything."""
        declared: bool | None = getattr(self.declared, ability)
        return ability in _words(self.call, depth=3) if declared is None else declared

    def _is_required(self, name: str) -> bool:
        return name in self.parameters and self.parameters[name].default is inspect.Parameter.empty


def _run_script(file: str) -> ModuleType:
    path = Path(file).resolve()
    if not path.is_file():
        raise SettingError(f"there is no file {path}")
    sys.path.insert(0, str(path.parent))
    sys.argv = [file]
    # It keeps its own name if that is free, so that its functions can be pickled.
    name = "_script" if path.stem in sys.modules else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _import_module(name: str) -> ModuleType:
    sys.path.insert(0, str(Path.cwd()))
    sys.argv = [name]
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise SettingError(f"{sys.executable} has no module '{name}'") from None


def _attribute(module: ModuleType, dotted_name: str) -> Callable[..., Any]:
    found: Any = module
    for name in dotted_name.split("."):
        if not hasattr(found, name):
            public = (key for key in dir(found) if not key.startswith("_"))
            raise unknown(
                "function", name, (key for key in public if callable(getattr(found, key)))
            )
        found = getattr(found, name)
    if not callable(found):
        raise SettingError(f"'{dotted_name}' is no function")
    function: Callable[..., Any] = found
    return function


def _words(thing: Any, depth: int) -> Iterator[str]:
    """The names and strings in a function, and in the functions and classes that it names."""
    if isinstance(thing, str):
        yield thing
    elif isinstance(thing, tuple):
        yield from (word for item in thing for word in _words(item, depth))
    elif isinstance(thing, CodeType):
        yield from _words((thing.co_name, thing.co_names, thing.co_consts), depth)
    elif isinstance(thing, type) and thing is not nebench.Result:
        yield from _words((*dir(thing), inspect.getattr_static(thing, "__init__")), depth)
    elif isinstance(thing, partial):
        yield from _words(thing.func, depth)
    elif isinstance(thing, FunctionType) and depth > 0:
        named = filter(callable, map(thing.__globals__.get, thing.__code__.co_names))
        yield from _words((thing.__code__, getattr(thing, "__wrapped__", None), *named), depth - 1)


def _loaded_files(modules_at_start: set[str]) -> Iterator[Path]:
    # Some modules make up any attribute that they are asked for.
    files = (
        inspect.getattr_static(module, "__file__", None)
        for name, module in sys.modules.copy().items()
        if name not in modules_at_start
    )
    paths = (Path(file) for file in files if isinstance(file, str) and file.startswith("/"))
    return (path for path in paths if not is_generated(path) and path.is_file())


def _matching_files(root: Path, declared: nebench.method) -> Iterator[Path]:
    for pattern in declared.files:
        whole = root / pattern
        matches = Path(whole.anchor).glob(str(whole.relative_to(whole.anchor)))
        files = [path for path in matches if path.is_file()]
        if not files:
            raise SettingError(f"`files` has '{pattern}', which matches no file in {root}")
        yield from files


def _value(name: str, text: str, parameter: inspect.Parameter | None) -> Any:
    """What `text` spells, steered by the parameter's annotation or else by its default."""
    annotated = parameter is not None and parameter.annotation is not parameter.empty
    hint = parameter and (parameter.annotation if annotated else type(parameter.default))
    kind = hint.__name__ if isinstance(hint, type) else str(hint)
    if text in ("None", "null") and (kind != "str" or not annotated):
        return None
    kind = kind.removesuffix(" | None")
    if kind == "str" and annotated:
        return text
    if kind == "bool" or text in ("true", "false"):
        if text.lower() in TRUTH or text in ("0", "1"):
            return TRUTH.get(text.lower(), text == "1")
        raise SettingError(f"{name}: '{text}' is neither true nor false")

    value = _literal(text)
    if type(value) not in (int, float):
        if kind in ("int", "float") and (annotated or isinstance(value, str)):
            raise SettingError(f"{name}: '{text}' is not a number")
        return value
    if kind == "int" and math.isfinite(value) and value == int(value):
        return int(value)
    if kind == "int" and annotated:
        raise SettingError(f"{name}: '{text}' is not an integer")
    return float(value) if kind == "float" else value


def _literal(text: str) -> Any:
    for read in (int, float, ast.literal_eval):
        try:
            return read(text)
        except (ValueError, SyntaxError, TypeError):
            continue
    return text
