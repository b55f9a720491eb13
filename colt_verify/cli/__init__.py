"""The `colt` command. Each subcommand is the function `command` in the module of its name:
a thin layer over one Python function, which it imports only when it runs.
"""

import os
import pkgutil
import sys
import traceback
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated, Any

import typer

from colt_verify.cli.common import note
from colt_verify.errors import InputError

COMMANDS = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "common"]
TAKE_FORMULAS = ("bound", "least", "greatest", "dimension")  # a formula may begin with a minus sign
_FORMULA_SETTINGS: dict[str, Any] = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def main() -> None:
    """Exit status 1 means that something was refuted, so no accident may end with it."""
    _prepare_streams()
    app = typer.Typer(
        add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=True
    )
    app.callback(context_settings={"help_option_names": ["-h", "--help"]})(_colt)
    try:
        for name in [word for word in sys.argv[1:2] if word in COMMANDS] or COMMANDS:
            command = import_module(f"{__name__}.{name}").command
            settings = _FORMULA_SETTINGS if name in TAKE_FORMULAS else {}
            summary = (command.__doc__ or "").partition("\n")[0]
            app.command(name, short_help=summary, context_settings=settings)(command)
        app(prog_name="colt")
    except InputError as error:
        note(str(error))
        sys.exit(2)
    except OSError as error:  # files have their own messages, so this is standard output
        note(str(error.strerror or error))
        os._exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except MemoryError:
        note("out of memory, so there is no answer")
        sys.exit(3)
    except Exception:
        traceback.print_exc()
        note("this is a fault in colt-verify, and no verdict was reached")
        sys.exit(3)


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the locale may lack ε


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"colt-verify {version('colt-verify')}")
        raise typer.Exit


def _colt(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Machine-checks computational learning theory.

    Try: colt bound "1 - x <= exp(-x)"

    Exit status: 0 holds or answered, 1 false, 2 bad input, 3 unknown.
    """
