"""Finds all the code that a function depends on, and takes its fingerprint."""

import ast
import functools
import hashlib
import importlib.metadata
import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import EXTENSION_SUFFIXES, SourceFileLoader
from pathlib import Path
from types import CodeType

BRIDGE = Path(__file__).parent.parent
"""Holds these scripts, and is also the folder for temporary files."""
STANDARD_LIBRARY = Path(os.__file__).parent


def installed_item(path: Path) -> Path | None:
    """The file or folder, directly in a folder of installed packages, that holds `path`."""
    for depth, part in enumerate(path.parts):
        if part in ("site-packages", "dist-packages"):
            return Path(*path.parts[: depth + 2])
    return None


def is_local(path: Path) -> bool:
    """Whether this is the user's own code, of which no version number tells."""
    return not (
        installed_item(path) or path.is_relative_to(STANDARD_LIBRARY) or path.is_relative_to(BRIDGE)
    )


def is_generated(path: Path) -> bool:
    """Libraries write modules of their own into the user's cache."""
    return ".cache" in path.parts


class Code:
    """Once this exists, each local module runs from the bytes that were first read of it. So
    neither a stale .pyc nor an edit during the fit parts the code from its fingerprint."""

    def __init__(self) -> None:
        self.imported: set[str] = set()
        """The top-level names that local code imports, anywhere."""
        self._sources: dict[Path, bytes] = {}
        self._installed: set[Path] = set()
        self._sealed = False
        cached_code = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            path = Path(loader.path).absolute()
            if not is_local(path) or is_generated(path):
                return cached_code(loader, name)
            return compile(self._read(path.resolve()), loader.path, "exec", dont_inherit=True)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]

    def seal(self, files: Iterable[Path], root: Path) -> str:
        """The fingerprint of the interpreter, `files`, the local modules that have been loaded,
        and all that those import. No other local module may be imported after this."""
        seen: set[Path] = set()
        pending = [*files, *self._sources]
        while pending:
            path = pending.pop()
            if item := installed_item(path):
                self._installed.add(item)
            elif is_local(path) and (path := path.resolve()) not in seen:
                seen.add(path)
                source = self._read(path)
                pending += self._imports(source, path) if path.suffix == ".py" else ()
        self._sealed = True

        # The script's folder may move without a rerun.
        parts = [
            f"{path.relative_to(root) if path.is_relative_to(root) else path.name} {_hash(source)}"
            for path, source in self._sources.items()
        ]
        return _hash(repr([sys.version, *sorted(parts), *sorted(_packages(self._installed))]))

    def _read(self, path: Path) -> bytes:
        if path not in self._sources:
            if self._sealed:
                raise RuntimeError(
                    f"{path} is imported in a way that cannot be foreseen, so a change to it would "
                    "go unnoticed; import it by name, or list it in @nebench.method(files=[...])"
                )
            source = path.read_bytes()
            self._sources[path] = source if path.suffix == ".py" else _hash(source).encode()
        return self._sources[path]

    def _imports(self, source: bytes, path: Path) -> Iterator[Path]:
        for level, name in _import_statements(source):
            parts = name.split(".")
            if level > 0:
                folders = list(path.parents)[level - 1 : level]
                yield from _module_files(folders, parts)
                continue
            self.imported.add(parts[0])
            try:
                spec = importlib.util.find_spec(parts[0])
            except (ImportError, ValueError):
                continue
            if spec is not None and spec.has_location and spec.origin:
                yield Path(spec.origin).absolute()
            locations = (spec and spec.submodule_search_locations) or ()
            yield from _module_files([Path(each).absolute() for each in locations], parts[1:])


def _hash(data: str | bytes) -> str:
    return hashlib.sha256(os.fsencode(data)).hexdigest()


def _import_statements(source: bytes) -> Iterator[tuple[int, str]]:
    """The number of leading dots and the name of all that may be a module which `source` loads."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return  # It fails if it is ever imported.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            yield from ((node.level, prefix + alias.name) for alias in node.names)
        elif isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
            called = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
            if called in ("import_module", "__import__"):
                yield 0, str(node.args[0].value)


def _module_files(folders: list[Path], parts: list[str]) -> Iterator[Path]:
    """The files that importing a dotted name from these folders would run."""
    for part in parts:
        for folder in folders:
            names = [f"{part}{suffix}" for suffix in ("/__init__.py", ".py", *EXTENSION_SUFFIXES)]
            yield from (folder / name for name in names if (folder / name).is_file())
        folders = [folder / part for folder in folders]


def _packages(items: set[Path]) -> Iterator[str]:
    """Identifies the distributions that installed `items`, and all that those require."""
    pending = []
    for item in items:
        owners = _named(item.name) or _owners(item.parent).get(item.name.partition(".")[0])
        if not owners:
            files = sorted(item.rglob("*.py")) if item.is_dir() else [item]
            yield f"{item.name} {_hash(b''.join(file.read_bytes() for file in files))}"
        pending += owners or []
    seen = set()
    while pending:
        distribution = pending.pop()
        metadata = distribution.metadata
        if metadata["Name"] in seen:
            continue
        seen.add(metadata["Name"])
        # A package that is installed again from its source changes without a new version.
        record = distribution.read_text("RECORD") or ""
        hashes = sorted(re.findall(r"\.(?:py|so),(sha256=[^,]+)", re.sub(r"\n\.\..*", "", record)))
        yield f"{metadata['Name']} {metadata['Version']} {_hash(''.join(hashes))}"
        for requirement in distribution.requires or ():
            if not re.search(r";.*\bextra\b", requirement):
                pending += _named(re.split(r"[^\w.-]", requirement)[0])


@functools.cache
def _named(name: str) -> list[importlib.metadata.Distribution]:
    return list(importlib.metadata.distributions(name=name))[:1]


@functools.cache
def _owners(folder: Path) -> dict[str, list[importlib.metadata.Distribution]]:
    """By top-level name. This is much quicker than importlib's packages_distributions."""
    owners: dict[str, list[importlib.metadata.Distribution]] = {}
    for distribution in importlib.metadata.distributions(path=[str(folder)]):
        listing = distribution.read_text("top_level.txt") or distribution.read_text("RECORD") or ""
        for name in set(re.findall(r"^\w+", listing, re.MULTILINE)):
            owners.setdefault(name, []).append(distribution)
    return owners
