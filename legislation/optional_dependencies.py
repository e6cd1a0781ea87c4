"""Checks for libraries that the base install does not include."""

from importlib.util import find_spec

from legislation.errors import InputError
from legislation.text.messages import format_install_command


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Raise `InputError` with the install command of `extra` unless all `modules` can be imported."""
    if missing_modules := [name for name in modules if not find_spec(name)]:
        raise InputError(
            f"{purpose} needs {', '.join(missing_modules)}; install the extra: {format_install_command(extra)}"
        )


def require_gensim(purpose: str) -> None:
    """Raise `InputError` with install instructions unless gensim can be imported."""
    if not find_spec("gensim"):
        raise InputError(
            f"{purpose} needs gensim, which pip cannot install on Python 3.14. In a checkout of nomokg, run: "
            'conda env create --file environment.yml && conda activate nomokg-training && pip install ".[train]"'
        )
