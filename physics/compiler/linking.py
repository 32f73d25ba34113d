"""Machine code is made only for the functions that Python calls.

numba optimises every function with all that it calls, and makes machine code of it, only to do both again in each
caller. It has no public option for this, so these extend its private classes.
"""

from copy import copy
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import models, register_model


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """The whole module is optimised anyway, once it is linked."""


class _Part(JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into a caller."""

    def _optimize_functions(self, module: Any) -> None:
        # numba would set up its passes anew for each mere declaration.
        defined = [function for function in module.functions if not function.is_declaration]
        super()._optimize_functions(SimpleNamespace(functions=defined))

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def serialize_using_object_code(self) -> Any:
        return self.serialize_using_bitcode()


def for_parts(context: Any) -> Any:
    """numba's target context, changed to build and to load code that only compiled code calls."""
    codegen = copy(context.codegen())
    codegen._library_class = _Part
    # A function's Python objects are found through its machine code, and these have neither.
    codegen.set_env = lambda name, objects: None
    return context.subtarget(_internal_codegen=codegen)


class PartCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, *others: Any) -> None:
        super().__init__(typing, target, *others)
        self.state.targetctx = for_parts(self.state.targetctx)


class WholeCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


@register_model(types.NamedTuple)
class _InOnePiece(models.TupleModel):  # type: ignore[misc]
    """At each call numba takes a tuple apart into all its words and puts it together again. Ours have hundreds."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind)
        if kind.instance_class.__module__.startswith("bclone."):
            self.get_argument_type = self.get_value_type
            self.as_argument = self.from_argument = lambda builder, value: value
