"""Compiling a kernel only as a part of the entry that calls it.

Numba optimises each function together with all that it calls, and makes machine code of that, at every level of a
chain of calls. Only the entry's code is ever run, so here the levels below it stop at LLVM's intermediate form.
"""

from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Part(JITCodeLibrary):
    def finalize(self) -> None:
        shared = self._final_module.clone()
        for own, copy in zip(self._final_module.functions, shared.functions, strict=True):
            if not own.is_declaration:
                own.linkage = Linkage.available_externally  # no machine code is made for it
                if copy.linkage == Linkage.external:
                    copy.linkage = Linkage.linkonce_odr  # several callers may each bring a copy
        for library in dict.fromkeys(self._linking_libraries):
            shared.link_in(library._get_module_for_linking(), preserve=True)
        self._shared_module = shared
        self._finalize_final_module()

    def _verify_declare_only_symbols(self) -> None:
        """What it calls is linked into the shared module alone."""


class PartCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Part(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
