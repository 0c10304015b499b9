"""An IPython shell inside the tests' own process."""

import sys
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


@contextmanager
def ipython():
    main = sys.modules["__main__"]  # which a shell replaces
    with TemporaryDirectory() as folder:
        try:
            yield InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}), ipython_dir=folder)
        finally:
            sys.modules["__main__"] = main
