"""The `colt` command. Each subcommand is the function `command` in the module of its name:
a thin layer over one Python function, which it imports only when it runs.
"""

import os
import pkgutil
import sys
import traceback
from importlib import import_module
from io import TextIOWrapper

import click

from colt_verify.cli.common import note
from colt_verify.errors import InputError

COMMANDS = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "common"]


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="colt-verify", message="%(package)s %(version)s", help="Show the version.")
def colt() -> None:
    """Machine-checks computational learning theory.

    Try: colt bound "1 - x <= exp(-x)"

    Exit status: 0 holds or answered, 1 false, 2 bad input, 3 unknown.
    """


def main() -> None:
    """Exit status 1 means that something was refuted, so no accident may end with it."""
    _prepare_streams()
    try:
        for name in [word for word in sys.argv[1:2] if word in COMMANDS] or COMMANDS:
            command = import_module(f"{__name__}.{name}").command
            command.short_help = command.help.partition("\n")[0]
            colt.add_command(command, name)
        with colt.make_context("colt", sys.argv[1:]) as context:  # colt() would end Ctrl-C with status 1
            colt.invoke(context)
    except click.exceptions.Exit as end:
        sys.exit(end.exit_code)
    except click.UsageError as error:
        error.show()
        sys.exit(2)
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
