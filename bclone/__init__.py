"""Evolve the named parameters of an agent until it plays like a recorded player.

The names in `__init__.pyi` are the public API. Every module beneath is private, and may change in any release.
They load on first use, so that importing bclone is instant.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
