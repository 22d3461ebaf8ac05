"""SIMD vectors: several float32 values as one numba value, with `+ - * /`.

They have eight lanes, or the constant number given to `load_lanes` or `splat_lanes`. LLVM maps them to
whatever vector registers the machine has, with the same results. Its own vectoriser will not keep a
block of a matrix product in registers, and a BLAS call costs more than a product this small.
Indices are flat, and checked only under `NUMBA_BOUNDSCHECK=1`.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike

from embedlab.kernels.runtime.jit import intrinsic, literal_intrinsic, njit_internal
from embedlab.kernels.runtime.numba_internals import element_pointer, target_features

WIDTH = 8
LINE = 16
"""float32 values in a cache line."""
AVX512 = "+avx512f" in target_features()
"""Whether kernels have 32 registers of 16 lanes. It may decide the size of a block, but never a result."""

_INT = ir.IntType(32)


def aligned_zeros(*shape: int) -> np.ndarray:
    return aligned_table(np.zeros, shape)


def aligned_table(
    make: Callable[..., np.ndarray], shape: tuple[int, ...], dtype: DTypeLike = np.float32
) -> np.ndarray:
    """An array, from `np.zeros` or `np.empty`, that starts on a cache line."""
    size = math.prod(shape)
    buffer = make(size + LINE, dtype)
    start = -(buffer.ctypes.data // buffer.itemsize) % LINE
    return buffer[start : start + size].reshape(shape)


class Vector(types.Type):
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"float32x{lanes}")


def _llvm_vector(lanes: int) -> ir.VectorType:
    return ir.VectorType(ir.FloatType(), lanes)


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Vector) -> None:
        super().__init__(manager, numba_type, _llvm_vector(numba_type.lanes))


def _define(operation: Callable[..., Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: a if isinstance(a, Vector) and a == b else None)
    lower_builtin(operation, Vector, Vector)(
        lambda _, builder, __, args: getattr(builder, instruction)(*args)
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def _address(context: Any, builder: Any, signature: Any, args: Any, lanes: int) -> Any:
    """A pointer to the vector at index `args[1]` of the array `args[0]`."""
    pointer = element_pointer(context, builder, signature, args, lanes)
    return builder.bitcast(pointer, _llvm_vector(lanes).as_pointer())


def _call(builder: Any, name: str, result: Any, args: Any) -> Any:
    declared = {function.name: function for function in builder.module.functions}
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(declared.get(name) or ir.Function(builder.module, signature, name), args)


def _shuffle(builder: Any, a: Any, b: Any, order: Any) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_INT, len(order)), list(map(int, order))))


def _emit_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    lanes = signature.return_type.lanes
    return builder.load(_address(context, builder, signature, args, lanes), align=4, typ=_llvm_vector(lanes))


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    return Vector(WIDTH)(array, types.intp), _emit_load


@literal_intrinsic
def load_lanes(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    return Vector(lanes.literal_value)(array, types.intp, lanes), _emit_load


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, vector.lanes), align=4)

    return types.none(array, types.intp, vector), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any, to_write: Any) -> Any:
    """Start to bring an entry into the cache. An index out of bounds does no harm."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = element_pointer(context, builder, signature, args, 0)
        with builder.if_else(args[2]) as (writing, reading):
            for branch, mode in ((writing, 1), (reading, 0)):
                with branch:
                    _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, _INT(mode), _INT(3), _INT(1)])

    return types.none(array, types.intp, types.boolean), emit


@njit_internal
def prefetch_row(matrix: np.ndarray, row: int, width: int, to_write: bool) -> None:
    for k in range(0, width, LINE):
        prefetch(matrix, row * matrix.shape[1] + k, to_write)


def _emit_splat(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    lanes = signature.return_type.lanes
    first = builder.insert_element(_llvm_vector(lanes)(None), args[0], _INT(0))
    return _shuffle(builder, first, first, [0] * lanes)


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """Eight copies of a number."""
    return Vector(WIDTH)(types.float32), _emit_splat


@literal_intrinsic
def splat_lanes(_: Any, number: Any, lanes: Any) -> Any:
    return Vector(lanes.literal_value)(types.float32, lanes), _emit_splat


def _joined(builder: Any, vectors: Any) -> Any:
    parts = [builder.extract_value(vectors, index) for index in range(vectors.type.count)]
    while len(parts) > 1:
        both = range(2 * parts[0].type.count)
        parts = [_shuffle(builder, a, b, both) for a, b in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]


@intrinsic
def join(_: Any, vectors: Any) -> Any:
    """A tuple of vectors, end to end. Their number is a power of two."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _joined(builder, args[0])

    return Vector(len(vectors) * vectors.dtype.lanes)(vectors), emit


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, in one instruction where there is one."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(builder, f"llvm.fmuladd.v{a.lanes}f32", args[0].type, args)

    return a(a, a, a), emit


@intrinsic
def clip(_: Any, vector: Any, low: Any, high: Any) -> Any:
    """Each lane within its bounds. NaN becomes `low`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value, low, high = args
        value = builder.select(builder.fcmp_ordered(">", value, low), value, low)
        return builder.select(builder.fcmp_ordered("<", value, high), value, high)

    return vector(vector, vector, vector), emit


@intrinsic
def if_at_most(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then` if a <= b, and else `otherwise`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<=", args[0], args[1]), args[2], args[3])

    return a(a, a, a, a), emit


@intrinsic
def sums(_: Any, vectors: Any) -> Any:
    """The sum of each eight lanes in a tuple of vectors, added as a balanced tree of neighbours."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        total = _joined(builder, args[0])
        sum_of_lane = np.arange(total.type.count) // WIDTH
        for last in (False, False, True):
            if last:
                order = np.argsort(sum_of_lane, kind="stable")
            else:  # Shuffles within four lanes are the cheap ones, so the halves are interleaved in fours.
                order = np.arange(len(sum_of_lane)).reshape(2, -1, 4).swapaxes(0, 1).ravel()
            total = builder.fadd(*(_shuffle(builder, total, total, order[side::2]) for side in (0, 1)))
            sum_of_lane = sum_of_lane[order[::2]]
        return total

    return Vector(len(vectors) * vectors.dtype.lanes // WIDTH)(vectors), emit
