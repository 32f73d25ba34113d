"""Arrays and records for lanes: looking up another entry in each lane, and giving each lane a record of its own.

A lane-wise record or array has the layout of the plain one, with every word of eight bytes widened to a vector. It
lives on the stack of the function that made it, so that function must not return it.
"""

import hashlib
import math
import operator
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_builtin, lower_getattr_generic, lower_setattr_generic, models, register_model

from bclone.physics.compiler.lanes import WIDTH, nth_field, own_copies
from bclone.physics.compiler.lanes.numbers import (
    INTEGERS,
    MASKS,
    REALS,
    Lanes,
    call,
    has_lanes,
    joined,
    kind_of,
    parts_of,
    splat,
    teach,
)

_WORD, _INDEX = 8, ir.IntType(64)
_ALL = MASKS([1] * WIDTH)
# Before LLVM 22, a gather or a scatter takes its alignment as an argument.
_ALIGNMENT = [ir.IntType(32)(1)] if binding.llvm_version_info < (22,) else []


class Stored(types.Type):  # type: ignore[misc]
    """Where the lanes' copies of a record, or of an array with a fixed shape, are."""

    def __init__(self, plain: Any, shape: tuple[int, ...] = ()) -> None:
        self.plain, self.shape = plain, shape
        super().__init__(f"lanes_{hashlib.sha256(f'{plain} {shape}'.encode()).hexdigest()[:16]}")


register_model(Stored)(models.OpaqueModel)


def _widened(plain: Any) -> Any:
    if isinstance(plain, types.NestedArray):
        return Stored(plain.dtype, plain.shape)
    if isinstance(plain, types.Record):
        return Stored(plain)
    if plain.bitwidth < 8 * _WORD:
        raise TypeError(f"a field for lanes must be a float, an int or a complex number, and not {plain}.")
    return Lanes(plain)


def _words(plain: Any) -> int:
    return int(plain.size if isinstance(plain, types.Record) else plain.bitwidth // 8) // _WORD


def _at(builder: Any, address: Any, words: Any) -> Any:
    start = builder.bitcast(address, INTEGERS.as_pointer())
    return _bytes(builder, builder.gep(start, [_INDEX(words) if isinstance(words, int) else words]))


def _bytes(builder: Any, address: Any) -> Any:
    return builder.bitcast(address, cgutils.voidptr_t)


def _read(builder: Any, address: Any, number: Any) -> Any:
    return builder.load(builder.bitcast(address, number.as_pointer()))


def _write(builder: Any, address: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(address, value.type.as_pointer()))


def _load(builder: Any, widened: Any, address: Any) -> Any:
    if isinstance(widened, Stored):
        return address
    vector = INTEGERS if isinstance(widened.kind, types.Integer) else REALS
    return joined(builder, [_read(builder, _at(builder, address, n), vector) for n in range(_words(widened.kind))])


def _store(builder: Any, widened: Any, address: Any, value: Any) -> None:
    if isinstance(widened, Stored):
        cgutils.raw_memcpy(builder, address, value, _INDEX(_words(widened.plain)), _WORD * WIDTH)
    else:
        for word, part in enumerate(parts_of(builder, value)):
            _write(builder, _at(builder, address, word), part)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Stored

    def generic_resolve(self, record: Stored, name: str) -> Any:
        return None if record.shape else _widened(record.plain.typeof(name))


@lower_getattr_generic(Stored)
def _get_field(context: Any, builder: Any, record: Stored, address: Any, name: str) -> Any:
    return _load(builder, _widened(record.plain.typeof(name)), _field(builder, record, address, name))


@lower_setattr_generic(Stored)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    (record, given), (address, value) = signature.args, values
    widened = _widened(record.plain.typeof(name))
    _store(builder, widened, _field(builder, record, address, name), context.cast(builder, value, given, widened))


def _field(builder: Any, record: Stored, address: Any, name: str) -> Any:
    return _at(builder, address, record.plain.offset(name) // _WORD)


teach(nth_field, lambda record, _: (Lanes(types.float64) if isinstance(record, Stored) else types.float64)(record, _))


@lower_builtin(nth_field, types.Any, types.Integer)
def _nth_field(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    number = context.get_value_type(signature.return_type)
    return builder.load(builder.gep(builder.bitcast(values[0], number.as_pointer()), [values[1]]))


def _indices(index: Any) -> tuple[Any, ...]:
    return tuple(index) if isinstance(index, types.BaseTuple) else (index,)


def _entry(table: Any, index: Any) -> Any:
    """The type of `table[index]`, or None if that has nothing to do with lanes."""
    if isinstance(table, Stored) and len(table.shape) == len(_indices(index)):
        return _widened(table.plain)
    if isinstance(table, types.Array) and table.ndim == 1 and has_lanes(index):
        return Stored(table.dtype) if isinstance(table.dtype, types.Record) else Lanes(kind_of(table.dtype))
    return None


teach(operator.getitem, lambda table, index: (entry := _entry(table, index)) and entry(table, index))
teach(operator.setitem, lambda table, index, _: (entry := _entry(table, index)) and types.none(table, index, entry))


def _offset(context: Any, builder: Any, index: Any, value: Any, strides: Any, as_type: Any) -> Any:
    values = cgutils.unpack_tuple(builder, value) if isinstance(index, types.BaseTuple) else [value]
    total = context.get_value_type(as_type)(None)
    for own_type, own, stride in zip(_indices(index), values, strides, strict=True):
        factors = context.cast(builder, own, own_type, as_type), context.cast(builder, stride, types.int64, as_type)
        total = builder.add(total, builder.mul(*factors))
    return total


def _stored_strides(table: Stored, unit: int) -> list[Any]:
    return [_INDEX(unit * _words(table.plain) * math.prod(table.shape[n + 1 :])) for n in range(len(table.shape))]


def _shifted(builder: Any, start: Any, offsets: Any) -> Any:
    shifted = builder.gep(start, [offsets], source_etype=ir.IntType(8))
    shifted.type = ir.VectorType(start.type, WIDTH)  # llvmlite does not know that offsets can be a vector.
    return shifted


def _places(context: Any, builder: Any, signature: Any, values: Any) -> tuple[Any, list[Any]]:
    """The plain type of an entry, and for each of its parts the address in each lane."""
    (table, index, *_), whole = signature.args, Lanes(types.int64)
    if isinstance(table, Stored):
        plain, start, part_size = table.plain, values[0], _WORD * WIDTH
        offsets = _offset(context, builder, index, values[1], _stored_strides(table, part_size), whole)
        offsets = builder.add(offsets, INTEGERS([_WORD * lane for lane in range(WIDTH)]))
    else:
        array = context.make_array(table)(context, builder, values[0])
        plain, start, part_size, strides = table.dtype, array.data, _WORD, cgutils.unpack_tuple(builder, array.strides)
        if table.layout == "C":
            strides = [_INDEX(context.get_abi_sizeof(context.get_data_type(plain)))]
        offsets = _offset(context, builder, index, values[1], strides, whole)
    parts = range(2 if plain == types.complex128 else 1)
    starts = (builder.gep(_bytes(builder, start), [_INDEX(part * part_size)]) for part in parts)
    return plain, [_shifted(builder, each, offsets) for each in starts]


def _gather(builder: Any, vector: Any, addresses: Any) -> Any:
    name = f"llvm.masked.gather.v{WIDTH}{vector.element.intrinsic_name}.v{WIDTH}p0"
    return call(builder, name, vector, addresses, *_ALIGNMENT, _ALL, vector(None))


def _get_entry(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    table, index = signature.args
    if not has_lanes(*_indices(index)):
        words = _offset(context, builder, index, values[1], _stored_strides(table, 1), types.int64)
        return _load(builder, signature.return_type, _at(builder, values[0], words))
    plain, places = _places(context, builder, signature, values)
    if isinstance(plain, types.Record):
        copy = _allocate(builder, _words(plain))
        with cgutils.for_range(builder, _INDEX(_words(plain))) as loop:
            offsets = splat(builder, builder.mul(loop.index, _INDEX(_WORD)))
            sources = builder.inttoptr(builder.add(builder.ptrtoint(places[0], INTEGERS), offsets), places[0].type)
            _write(builder, _at(builder, copy, loop.index), _gather(builder, INTEGERS, sources))
        return copy
    if isinstance(plain, types.Float | types.Complex):
        return joined(builder, [_gather(builder, REALS, addresses) for addresses in places])
    found = _gather(builder, ir.VectorType(context.get_data_type(plain), WIDTH), places[0])
    return found if found.type == INTEGERS else (builder.sext if plain.signed else builder.zext)(found, INTEGERS)


def _set_entry(context: Any, builder: Any, signature: Any, values: Any) -> None:
    table, index, entry = signature.args
    if not has_lanes(*_indices(index)):
        words = _offset(context, builder, index, values[1], _stored_strides(table, 1), types.int64)
        _store(builder, entry, _at(builder, values[0], words), values[2])
        return
    for part, addresses in zip(
        parts_of(builder, values[2]), _places(context, builder, signature, values)[1], strict=True
    ):
        name = f"llvm.masked.scatter.v{WIDTH}{part.type.element.intrinsic_name}.v{WIDTH}p0"
        call(builder, name, ir.VoidType(), part, addresses, *_ALIGNMENT, _ALL)


def _allocate(builder: Any, words: int) -> Any:
    with builder.goto_entry_block():
        room = builder.alloca(ir.ArrayType(INTEGERS, words))
    return _bytes(builder, room)


lower_builtin(operator.getitem, Stored, types.Any)(_get_entry)
lower_builtin(operator.setitem, Stored, types.Any, types.Any)(_set_entry)
lower_builtin(operator.getitem, types.Array, Lanes)(_get_entry)
lower_builtin(operator.setitem, types.Array, Lanes, Lanes)(_set_entry)


def _copies_rule(lanes: Any, records: Any, count: Any) -> Any:
    if not isinstance(count, types.IntegerLiteral):
        return None
    return (Stored(records.dtype, (count.literal_value,)) if has_lanes(lanes) else records)(lanes, records, count)


teach(own_copies, _copies_rule)


@lower_builtin(own_copies, types.Any, types.Array, types.Integer)
def _own_copies(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if not isinstance(stored := signature.return_type, Stored):
        return impl_ret_borrowed(context, builder, stored, values[1])
    words = stored.shape[0] * _words(stored.plain)
    plain = builder.bitcast(
        context.make_array(signature.args[1])(context, builder, values[1]).data, _INDEX.as_pointer()
    )
    copies = _allocate(builder, words)
    with cgutils.for_range(builder, _INDEX(words)) as loop:
        _write(
            builder, _at(builder, copies, loop.index), splat(builder, builder.load(builder.gep(plain, [loop.index])))
        )
    return copies
