"""Giving a command one option for each field of a dataclass."""

import inspect
from collections.abc import Callable
from copy import copy
from functools import wraps
from typing import Annotated, Any, get_args

type Command = Callable[..., None]


def expand_option_group(command: Command, parameter_name: str, group_class: type) -> Command:
    """Replace the parameter `parameter_name` with an option for each field of `group_class`.

    A command without that parameter still parses the options, so that it can reject them with a
    reason, but omits them from its help.
    """
    parameters = dict(inspect.signature(command).parameters)
    is_used = parameters.pop(parameter_name, None) is not None
    fields = inspect.signature(group_class).parameters

    @wraps(command)
    def run_command(**arguments: Any) -> None:  # typer has parsed each to its annotated type
        values = {name: arguments.pop(name) for name in fields}
        if is_used:
            arguments[parameter_name] = group_class(**values)
        command(**arguments)

    # typer builds a command's options from its signature and its annotations.
    for name, field in fields.items():
        option = field.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        parameters[name] = option if is_used else _hide_option(option)
    vars(run_command)["__signature__"] = inspect.Signature(list(parameters.values()))
    run_command.__annotations__ = {
        name: parameter.annotation for name, parameter in parameters.items()
    }
    return run_command


def _hide_option(parameter: inspect.Parameter) -> inspect.Parameter:
    value_type, option = get_args(parameter.annotation)
    hidden_option = copy(option)
    hidden_option.hidden = True
    return parameter.replace(annotation=Annotated[value_type, hidden_option])
