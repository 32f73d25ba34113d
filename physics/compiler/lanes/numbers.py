"""numba's type for a number in each lane, with its arithmetic as LLVM vector instructions.

LLVM's own vectoriser gives up on loops with table look-ups and rare branches, and does so silently. These never do.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import lower_builtin, lower_cast, lower_getattr, models, register_model

from bclone.physics.compiler.lanes import (
    WIDTH,
    across,
    count_lanes,
    in_lane,
    lane_numbers,
    signed,
    some,
    unsigned,
    where,
)

#: Mixing two kinds gives the later one.
_KINDS = (types.boolean, types.int64, types.uint64, types.float64, types.complex128)
MASKS, INTEGERS, REALS = (ir.VectorType(each, WIDTH) for each in (ir.IntType(1), ir.IntType(64), ir.DoubleType()))
_PAIRS = ir.LiteralStructType([REALS, REALS])


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, kind: Any) -> None:
        self.kind = kind
        super().__init__(f"lanes_{kind}")

    def unify(self, context: Any, other: Any) -> Any:
        return common(self, other)


def kind_of(number: Any) -> Any:
    """None for what is no number."""
    number = number.kind if isinstance(number, Lanes) else types.unliteral(number)
    if number in _KINDS:
        return number
    return types.int64 if isinstance(number, types.Integer) else None


def common(*numbers: Any, least: Any = types.boolean) -> Any:
    """The type that holds them all, or None."""
    if None in (kinds := [kind_of(each) for each in numbers]):
        return None
    kind = max(least, *kinds, key=_KINDS.index)
    return Lanes(kind) if has_lanes(*numbers) else kind


def has_lanes(*numbers: Any) -> bool:
    return any(isinstance(each, Lanes) for each in numbers)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, (MASKS, INTEGERS, INTEGERS, REALS, _PAIRS)[_KINDS.index(lanes.kind)])


def parts_of(builder: Any, value: Any) -> list[Any]:
    """The real and imaginary parts of a complex number, or else just the number."""
    is_complex = isinstance(value.type, ir.LiteralStructType)
    return [builder.extract_value(value, n) for n in range(2)] if is_complex else [value]


def joined(builder: Any, parts: Sequence[Any]) -> Any:
    return parts[0] if len(parts) == 1 else cgutils.make_anonymous_struct(builder, parts)


def splat(builder: Any, value: Any) -> Any:
    blank, zeros = ir.VectorType(value.type, WIDTH)(None), ir.VectorType(ir.IntType(32), WIDTH)(None)
    return builder.shuffle_vector(builder.insert_element(blank, value, ir.IntType(32)(0)), blank, zeros)


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    shape = ir.FunctionType(result, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), arguments)


def teach(function: Any, rule: Callable[..., Any]) -> None:
    """`rule` gives the function's signature for some types, or None. The arguments are converted to that signature."""

    def generic(_: Any, arguments: tuple[Any, ...], keywords: Any) -> Any:
        return None if keywords else rule(*arguments)

    infer_global(function)(type("Template", (AbstractTemplate,), {"generic": generic, "key": function}))


@lower_cast(types.Boolean, Lanes)
@lower_cast(types.Number, Lanes)
@lower_cast(types.IntegerLiteral, Lanes)
@lower_cast(types.BooleanLiteral, Lanes)
def _spread(context: Any, builder: Any, source: Any, target: Lanes, value: Any) -> Any:
    one = context.cast(builder, value, source, target.kind)
    return joined(builder, [splat(builder, part) for part in parts_of(builder, one)])


@lower_cast(Lanes, Lanes)
def _convert(context: Any, builder: Any, source: Lanes, target: Lanes, value: Any) -> Any:
    if source.kind == types.boolean:
        value = builder.zext(value, INTEGERS)
    if target.kind in (types.int64, types.uint64):
        return builder.fptosi(value, INTEGERS) if value.type == REALS else value
    if value.type == INTEGERS:
        value = (builder.uitofp if source.kind == types.uint64 else builder.sitofp)(value, REALS)
    return joined(builder, [value, REALS(None)]) if target.kind == types.complex128 else value


def _lane_wise(functions: Sequence[Any], build: Callable[..., Any], least: Any, result: Any = None) -> None:
    """`build` takes the builder, the kind that all arguments have been given, and their values."""

    def rule(*arguments: Any) -> Any:
        shared = common(*arguments, least=least) if has_lanes(*arguments) else None
        return shared and (result or shared)(*[shared] * len(arguments))

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return build(builder, signature.args[0].kind, *values)

    for function in functions:
        teach(function, rule)
        lower_builtin(function, Lanes)(lower)
        lower_builtin(function, Lanes, Lanes)(lower)


def _each_part(name: str, builder: Any, kind: Any, *values: Any) -> Any:
    instruction = getattr(builder, f"f{name}" if kind in (types.float64, types.complex128) else name)
    return joined(builder, list(map(instruction, *(parts_of(builder, value) for value in values))))


def _multiply(builder: Any, kind: Any, first: Any, second: Any) -> Any:
    if kind != types.complex128:
        return _each_part("mul", builder, kind, first, second)
    (a, b), (c, d), times = parts_of(builder, first), parts_of(builder, second), builder.fmul
    return joined(builder, [builder.fsub(times(a, c), times(b, d)), builder.fadd(times(a, d), times(b, c))])


def _compare(sign: str, builder: Any, kind: Any, a: Any, b: Any) -> Any:
    if kind == types.float64:
        return (builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered)(sign, a, b)
    return (builder.icmp_signed if kind == types.int64 else builder.icmp_unsigned)(sign, a, b)


def _extreme(sign: str, builder: Any, kind: Any, a: Any, b: Any) -> Any:
    return builder.select(_compare(sign, builder, kind, b, a), b, a)


def _shift_right(builder: Any, kind: Any, bits: Any, places: Any) -> Any:
    return (builder.ashr if kind == types.int64 else builder.lshr)(bits, places)


def _invert(builder: Any, kind: Any, bits: Any) -> Any:
    return builder.xor(bits, bits.type([-1] * WIDTH))


def _llvm_math(name: str, builder: Any, kind: Any, value: Any) -> Any:
    return call(builder, f"llvm.{name}.v{WIDTH}f64", REALS, value)


_lane_wise((operator.add, operator.iadd), partial(_each_part, "add"), types.int64)
_lane_wise((operator.sub, operator.isub), partial(_each_part, "sub"), types.int64)
_lane_wise((operator.mul, operator.imul), _multiply, types.int64)
_lane_wise((operator.truediv,), lambda builder, _, a, b: builder.fdiv(a, b), types.float64)
_lane_wise((operator.neg,), partial(_each_part, "neg"), types.int64)
_lane_wise((operator.and_, operator.iand), partial(_each_part, "and_"), types.boolean)
_lane_wise((operator.or_, operator.ior), partial(_each_part, "or_"), types.boolean)
_lane_wise((operator.xor,), partial(_each_part, "xor"), types.boolean)
_lane_wise((operator.not_,), _invert, types.boolean)
_lane_wise((operator.rshift,), _shift_right, types.int64)
_lane_wise((min,), partial(_extreme, "<"), types.int64)
_lane_wise((max,), partial(_extreme, ">"), types.int64)
_lane_wise((abs,), partial(_llvm_math, "fabs"), types.float64)
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _lane_wise((getattr(operator, _name),), partial(_compare, _sign), types.boolean, Lanes(types.boolean))
# All but the root call the C library once for each lane, so a law should keep them out of its steps.
for _name in ("sqrt", "exp", "log", "sin", "cos", "tan"):
    _lane_wise((getattr(math, _name),), partial(_llvm_math, _name), types.float64)


def _conversion(function: Any, kind: Any, of_plain_numbers: bool = False) -> None:
    def rule(*arguments: Any) -> Any:
        if len(arguments) == 1 and has_lanes(*arguments):
            return Lanes(kind)(*arguments)
        return kind(*arguments) if of_plain_numbers else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.cast(builder, values[0], signature.args[0], signature.return_type)

    teach(function, rule)
    lower_builtin(function, types.Any if of_plain_numbers else Lanes)(lower)


_conversion(int, types.int64)
_conversion(float, types.float64)
_conversion(complex, types.complex128)
_conversion(signed, types.int64, of_plain_numbers=True)
_conversion(unsigned, types.uint64, of_plain_numbers=True)

_REAL = Lanes(types.float64)
teach(complex, lambda *xy: Lanes(types.complex128)(_REAL, _REAL) if len(xy) == 2 and has_lanes(*xy) else None)
lower_builtin(complex, Lanes, Lanes)(lambda context, builder, signature, values: joined(builder, values))


@infer_getattr
class _Parts(AttributeTemplate):  # type: ignore[misc]
    key = Lanes(types.complex128)

    def generic_resolve(self, lanes: Lanes, name: str) -> Any:
        return _REAL if name in ("real", "imag") else None


lower_getattr(Lanes, "real")(lambda context, builder, lanes, value: parts_of(builder, value)[0])
lower_getattr(Lanes, "imag")(lambda context, builder, lanes, value: parts_of(builder, value)[1])

teach(operator.pow, lambda base, n: base(base, n) if base == _REAL and isinstance(n, types.Integer) else None)


@lower_builtin(operator.pow, Lanes, types.Integer)
def _power(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Only for an exponent that is written out."""
    return reduce(builder.fmul, [values[0]] * int(values[1].constant))


teach(math.frexp, lambda x: types.Tuple((_REAL, Lanes(types.int64)))(x) if x == _REAL else None)


@lower_builtin(math.frexp, Lanes)
def _frexp(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Of positive, normal numbers."""
    bits, fraction_bits, bias = builder.bitcast(values[0], INTEGERS), 52, 1022
    exponent = builder.sub(builder.lshr(bits, INTEGERS(fraction_bits)), INTEGERS(bias))
    fraction = builder.or_(builder.and_(bits, INTEGERS(2**fraction_bits - 1)), INTEGERS(bias << fraction_bits))
    return context.make_tuple(builder, signature.return_type, (builder.bitcast(fraction, REALS), exponent))


def _choice_rule(condition: Any, chosen: Any, otherwise: Any) -> Any:
    result = common(condition, chosen, otherwise)
    return result and result(Lanes(types.boolean) if has_lanes(result) else types.boolean, result, result)


teach(where, _choice_rule)


@lower_builtin(where, types.Any, types.Any, types.Any)
def _where(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    condition, *options = values
    return joined(builder, list(map(partial(builder.select, condition), *(parts_of(builder, x) for x in options))))


teach(some, lambda condition: types.boolean(condition) if kind_of(condition) == types.boolean else None)


@lower_builtin(some, types.Any)
def _some(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if not has_lanes(*signature.args):
        return values[0]
    return call(builder, f"llvm.vector.reduce.or.v{WIDTH}i1", ir.IntType(1), values[0])


teach(lane_numbers, lambda: Lanes(types.int64)())
lower_builtin(lane_numbers)(lambda *_: INTEGERS(list(range(WIDTH))))

teach(across, lambda lanes, x: (result := Lanes(kind_of(x)) if has_lanes(lanes) else kind_of(x))(lanes, result))
lower_builtin(across, types.Any, types.Any)(lambda context, builder, signature, values: values[1])

teach(count_lanes, lambda value: types.int64(value))
lower_builtin(count_lanes, types.Any)(lambda _, __, typed, ___: ir.IntType(64)(WIDTH if has_lanes(*typed.args) else 1))

teach(in_lane, lambda value, lane: kind_of(value)(value, types.int64))


@lower_builtin(in_lane, types.Any, types.Integer)
def _in_lane(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    value, lane = values
    if not has_lanes(*signature.args):
        return value
    return joined(builder, [builder.extract_element(part, lane) for part in parts_of(builder, value)])
