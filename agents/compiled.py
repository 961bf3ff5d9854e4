"""Runs plain functions and NamedTuple classes as cached machine code, with the same results.

`@compilable` only takes a note, so that numba is not imported until something has to be fast.
Compiled code does not count references, which halves its time, and so cannot allocate arrays.
"""

import hashlib
import inspect
import os
import pickle
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import platformdirs

Function = Callable[..., Any]
Sources = tuple[Path, ...]
F = TypeVar("F", bound=Function)
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
INLINED = {**OPTIONS, "forceinline": True}  # a real call per move costs a quarter of the speed

_waiting: list[Function] = []
_method_names: set[str] = set()
_machine_code: dict[tuple[object, ...], Any] = {}
_compiling = threading.Lock()
_apart = threading.Event()
_compile_times: list[float] = []


def compilable(code: F) -> F:
    """Lets compiled code call this function, or the methods of this NamedTuple class."""
    _waiting.append(code)
    return code


def compile_apart() -> None:
    """From now on, in a child process: the compiler never gives back its 10 to 70 MB an agent."""
    _apart.set()


def is_compiled(function: Function, arguments: tuple[object, ...]) -> bool:
    return (function, _classes(arguments)) in _machine_code


def compiled(function: F, arguments: tuple[object, ...], sources: Iterable[Path] = ()) -> F:
    """`function` for arguments like these. The first time ever, this takes seconds.

    `sources` are the folders, besides this package, that hold any of its code.
    """
    key = (function, _classes(arguments))
    if key not in _machine_code:
        with _compiling:
            if key not in _machine_code:
                started = time.perf_counter()
                _machine_code[key] = _compile(function, arguments, tuple(sources))
                _compile_times.append(time.perf_counter() - started)
    return cast(F, _machine_code[key])


def seconds_compiling() -> float:
    """So far in this program, loading from the cache included."""
    return sum(_compile_times)


@cache
def cache_folder(*sources: Path) -> Path:
    """Named after all the code: numba checks one file only, and would run stale code silently."""
    digest = hashlib.sha256()
    for source in sources:
        for path in sorted(source.rglob("*.py")):
            digest.update(path.read_bytes())
    root = os.environ.get("MAZEBOT_CACHE") or platformdirs.user_cache_dir("mazebot")
    return Path(root, "compiled", digest.hexdigest()[:16])


def _classes(value: object) -> object:
    """All that the machine code depends on. It does not check what it is given."""
    if isinstance(value, tuple):
        return (type(value), *map(_classes, value))
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.c_contiguous
    return type(value)


def _compile(function: Function, arguments: tuple[object, ...], sources: Sources) -> Any:
    import numba

    signature = tuple(numba.typeof(argument) for argument in arguments)
    folder = _folder_for(signature, sources)
    if _apart.is_set() and _is_writable(folder) and not any(folder.rglob("*.nbc")):
        job, spawning = pickle.dumps((function, signature, sources)), get_context("spawn")
        child = spawning.Process(target=_fill_cache, args=(job,), daemon=True)
        child.start()
        child.join()
    return _load_or_compile(function, signature, folder)


def _folder_for(signature: object, sources: Sources) -> Path:
    """One for each signature: two programs adding to one index could mix up its entries."""
    name = hashlib.sha256(repr(signature).encode()).hexdigest()[:16]
    return cache_folder(Path(__file__).parent, *sources) / name


def _fill_cache(job: bytes) -> None:
    """It finds the folder for itself, in case the code was edited after its parent began."""
    with suppress(Exception, KeyboardInterrupt):  # as for a plug-in, which only the parent has
        function, signature, sources = pickle.loads(job)
        _load_or_compile(function, signature, _folder_for(signature, sources))


def _load_or_compile(function: Function, signature: object, folder: Path) -> Any:
    import numba

    while _waiting:
        _register(_waiting.pop())
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(cache=_is_writable(folder), nogil=True, **OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual
    # The entry point skips numba's search for a signature, which costs more than a short call.
    return dispatcher.compile(signature)


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _register(code: Function) -> None:
    from numba.extending import register_jitable

    if not inspect.isclass(code):
        register_jitable(**INLINED)(code)
        return
    for name, method in inspect.getmembers(code, inspect.isfunction):
        if not name.startswith("_") and name not in _method_names:
            _method_names.add(name)
            _register_method(name, method)


def _register_method(name: str, example: Function) -> None:
    """Compiled code finds the method on whichever NamedTuple class it is given."""
    from numba import types
    from numba.extending import overload_method

    def find(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, name, None)

    find.__signature__ = inspect.signature(example)  # type: ignore[attr-defined]
    overload_method(types.BaseNamedTuple, name, jit_options=INLINED)(find)
