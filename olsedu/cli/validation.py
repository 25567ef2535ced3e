"""Errors for options that a command would otherwise ignore."""

from collections import Counter
from collections.abc import Collection
from typing import override

from typer import Context
from typer.core import TyperCommand, TyperOption
lazy from typer._click import Context as ParserContext  # only an annotation, so never loaded

from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list


class StrictCommand(TyperCommand):
    """A command that rejects a repeated single-valued option. Typer would keep the last value."""

    @override
    def parse_args(self, ctx: ParserContext, args: list[str]) -> list[str]:
        _, _, occurrences = self.make_parser(ctx).parse_args(list(args))
        for parameter, count in Counter(occurrences).items():
            if count > 1 and isinstance(parameter, TyperOption) and _can_conflict(parameter):
                flags = " or ".join([parameter.opts[0], *parameter.secondary_opts])
                raise OlseduError(f"{flags} can be given only once; got it {count} times.")
        return super().parse_args(ctx, args)


def _can_conflict(option: TyperOption) -> bool:
    """Return whether a later occurrence of `option` can override an earlier one."""
    if option.is_flag:
        return bool(option.secondary_opts)
    return not option.multiple


def is_passed(context: Context, name: str) -> bool:
    """Return whether the parameter `name` is on the command line, even with its default value."""
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE"


def reject_options(context: Context, names: Collection[str], reason: str) -> None:
    """Raise OlseduError if any of the options `names` was passed.

    `reason` completes the message "--option cannot be used ...".
    """
    flags = []
    for option in context.command.params:
        if option.name in names and is_passed(context, option.name):
            is_negated = option.secondary_opts and not context.params[option.name]
            flags.append(option.secondary_opts[0] if is_negated else option.opts[0])
    if flags:
        raise OlseduError(f"{format_list(flags)} cannot be used {reason}")


def reject_all_options(context: Context, argument: str) -> None:
    """Raise OlseduError if any option was passed, when the positional `argument` is absent."""
    command = context.command_path
    reason = f"without {argument}. Use: {command} {argument} [OPTIONS], or {command} for a list."
    reject_options(context, context.params, reason)
