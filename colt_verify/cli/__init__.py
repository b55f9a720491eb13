"""The `colt` command. Each subcommand is the function `command` in the module of its name:
a thin layer over one Python function, which it imports only when it runs.
"""

import os
import pkgutil
import sys
from importlib import import_module

import typer

from colt_verify.errors import InputError

COMMANDS = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "common"]
TAKE_FORMULAS = ("bound", "least", "greatest", "dimension")  # a formula may begin with a minus sign


def main() -> None:
    app = typer.Typer(
        add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=True
    )
    app.callback(help="Machine-checks computational learning theory.")(lambda: None)
    for name in [word for word in sys.argv[1:2] if word in COMMANDS] or COMMANDS:
        command = import_module(f"{__name__}.{name}").command
        app.command(name, context_settings={"ignore_unknown_options": name in TAKE_FORMULAS})(command)
    try:
        app(prog_name="colt")
    except InputError as error:
        print(f"colt: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:  # files have their own messages, so this is standard output
        print(f"colt: {error.strerror or error}", file=sys.stderr)
        os._exit(2)
