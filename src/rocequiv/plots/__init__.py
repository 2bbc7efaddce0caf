"""Plots. Each draws on the Axes passed in and returns its Artists; none touches pyplot."""

import lazy_loader

# The public names are listed in __init__.pyi, and load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
