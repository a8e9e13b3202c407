"""The peers that are also examples of the Python bridge."""

import importlib
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]


def load_example(name: str) -> Any:
    """Imports examples/NAME.py, with the module `nebench` that the bridge would give it."""
    sys.path += [str(ROOT / "examples"), str(ROOT / "plugins" / "python")]
    return importlib.import_module(name)
