"""Eight float32 numbers in one register. Numba makes vector code only of loops, and keeps their sums in memory."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 8


class _Vector(types.Type):
    pass


@register_model(_Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ir.VectorType(ir.FloatType(), LANES))


_VECTOR = _Vector("float32x8")


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), context.get_value_type(_VECTOR).as_pointer())


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """`at` counts numbers from the start of a contiguous float32 array, whatever its shape."""
    return _VECTOR(array, types.intp), lambda *call: call[1].load(_address(*call), align=4)


@intrinsic
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, _VECTOR), build


@intrinsic
def add_scaled(_: Any, total: Any, vector: Any, scale: Any) -> Any:
    """It rounds the product before it adds, so that every processor gives the same sum."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, vector, scale = arguments
        first = builder.insert_element(total.type(None), scale, ir.IntType(32)(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
        return builder.fadd(total, builder.fmul(vector, spread))

    return _VECTOR(_VECTOR, _VECTOR, types.float32), build
