"""Executable learners, a folder for each learning model, and the tools that measure them exactly.

`__init__.pyi` lists the public names, as in `from colt_verify.learners import Winnow1, worst_case`.
The modules beside it serve all models: the user's data, parameters, and the arithmetic of update rules.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
