"""Compiling each kernel to LLVM's intermediate form alone, and optimising it only as a part of its entry.

Numba would optimise each function three times and make machine code of it, together with all that it calls, at every
level of a chain of calls. Only the entry's code is ever run.
"""

from collections.abc import Iterable
from typing import Any

from llvmlite import binding
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager

# Those of Numba's passes that kernels need. They have no closures, generators, `with` blocks or array expressions.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _KernelLibrary(JITCodeLibrary):
    """One function's code as Numba wrote it, and the libraries of those that it calls."""

    def add_llvm_module(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        return self._final_module


class _EntryLibrary(_KernelLibrary):
    def finalize(self) -> None:
        module = self._final_module
        own = {function.name for function in module.functions if not function.is_declaration}
        for library in reversed(_callees_first(self._linking_libraries, {})):
            module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.name not in own:
                function.linkage = binding.Linkage.internal  # so it is dropped once it has been inlined
        passes, builder = self._codegen._module_pass_manager()
        passes.run(module, builder)
        module.verify()
        self._finalize_final_module()


def _callees_first(libraries: Iterable[Any], found: dict[Any, None]) -> dict[Any, None]:
    """The linker drops some of a library's functions unless their callers are there already."""
    for library in libraries:
        if library not in found:
            if isinstance(library, _KernelLibrary):
                _callees_first(library._linking_libraries, found)
            found[library] = None
    return found


class KernelCompiler(compiler.CompilerBase):
    library = _KernelLibrary

    def define_pipelines(self) -> list[PassManager]:
        passes = PassManager("kernel")
        for each in _PASSES:
            passes.add_pass(each)
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class EntryCompiler(KernelCompiler):
    library = _EntryLibrary
