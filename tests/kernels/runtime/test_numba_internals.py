"""What we assume about numba's private interfaces. After an upgrade, a failure here names what changed."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest
from numba import njit, types
from numba.core import caching, config, event

from embedlab import source_code
from embedlab.kernels.runtime import numba_internals
from embedlab.kernels.runtime.jit import intrinsic
from embedlab.kernels.runtime.numba_internals import (
    NO_RUNTIME,
    NO_WRAPPERS,
    element_pointer,
    enable_cache,
    target_features,
)


def increment(number):
    return number + 1


def cached(stamp="first", before_save=lambda _: None):
    enable_cache(dispatcher := njit(increment), stamp, before_save)
    return dispatcher


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A cache folder for this test alone. monkeypatch undoes both settings."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", "")
    monkeypatch.setattr(config, "CACHE_DIR", config.CACHE_DIR)
    numba_internals.set_cache_folder(str(tmp_path))
    return tmp_path


def test_the_target_features_are_those_that_numba_compiles_for():
    assert target_features() == njit(increment).targetctx.codegen().magic_tuple()[2].split(",")


def test_no_other_module_uses_private_interfaces():
    private = re.compile(r"numba\.core(?! import event\n)|\b_nrt\b|no_c\w+_wrapper|make_array|cgutils")
    users = {name for name, file in source_code.modules().items() if private.search(file.read_text("utf-8"))}
    assert users == {numba_internals.__name__}


def test_the_cache_folder_can_be_set_after_the_import(folder):
    path = Path(njit(cache=True)(increment).stats.cache_path)
    assert path.is_relative_to(folder), "numba no longer reads config.CACHE_DIR when it decorates a function"


@pytest.mark.parametrize("method", ["load_overload", "save_overload"])
def test_we_override_the_methods_that_the_cache_has(method):
    theirs, ours = (
        list(inspect.signature(getattr(each, method)).parameters)
        for each in (caching.FunctionCache, numba_internals._KernelCache)
    )
    assert theirs == ours, f"FunctionCache.{method} has other parameters"


def test_a_dispatcher_saves_through_our_cache(folder):
    saves = []
    cached(before_save=saves.append)(1)
    assert len(saves) == 1, "a dispatcher no longer calls `_cache.save_overload`"
    files = list(saves[0].iterdir())
    assert all(file.name.startswith("first-") for file in files), "`_cache_file` no longer names the files"
    assert sorted(file.suffix for file in files) == [".nbc", ".nbi"], "jit.py deletes old files by suffix"


def test_a_dispatcher_loads_through_our_cache(folder):
    cached()(1)
    same, other = cached(), cached("second")
    assert same(1) == other(1) == 2
    assert same.stats.cache_hits, "a dispatcher no longer calls `_cache.load_overload`"
    assert not other.stats.cache_hits, "the stamp no longer separates versions of a kernel"


def test_code_without_the_runtime_counts_no_references():
    def counts_references(**options):
        @njit(**options)
        def last(first, second, swaps):
            for _ in range(swaps):
                first, second = second[1:], first
            return first[-1]

        assert last(np.arange(3), np.arange(5), 1) == 4
        return re.search(r"call .*@NRT_(in|de)cref", last.inspect_llvm(last.signatures[0])) is not None

    assert counts_references(), "numba counts no references here anyway: NO_RUNTIME may be needless"
    assert not counts_references(**NO_RUNTIME), "`_nrt=False` no longer turns reference counting off"


@pytest.mark.parametrize("wrapper", ["cpython", "cfunc"])
def test_wrappers_can_be_left_out(wrapper):
    def has_wrapper(**options):
        function = njit("int64(int64)", **options)(increment)
        assert njit(lambda number: function(number))(1) == 2
        return re.search(f"define .*{wrapper}", function.inspect_llvm(function.signatures[0])) is not None

    assert has_wrapper(), f"numba makes no {wrapper} wrapper anyway: the option may be needless"
    assert not has_wrapper(**NO_WRAPPERS), f"`no_{wrapper}_wrapper` no longer has an effect"


def test_an_intrinsic_can_address_an_array_and_check_its_bounds():
    @intrinsic
    def first_of_two(_, array, index):
        def emit(context, builder, signature, args):
            return builder.load(element_pointer(context, builder, signature, args, 2))

        return types.int64(array, types.intp), emit

    read, table = njit(boundscheck=True)(lambda *args: first_of_two(args[0], args[1])), np.arange(6)
    assert read(table.reshape(2, 3), 4) == 4, "`make_array` no longer gives an array's `data` and `nitems`"
    with pytest.raises(IndexError):  # Otherwise `enable_boundscheck` or `do_boundscheck` has changed.
        read(table, 5)


def test_compiling_and_loading_hold_the_lock_that_the_timer_listens_to(folder):
    for step in ("compiling", "loading"):
        with event.install_recorder("numba:compiler_lock") as recorder:
            cached()(1)
        assert recorder.buffer, f"{step} no longer sends the event that runs/timing.py subtracts"
