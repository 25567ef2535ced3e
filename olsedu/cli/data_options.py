"""The decorator that gives a command the reading and fitting options."""

from olsedu.cli.fitting import FITTING_OPTION_NAMES, FittingOptions
from olsedu.cli.option_groups import Command, expand_option_group
from olsedu.cli.reading import READING_OPTION_NAMES, ReadingOptions

DATA_OPTION_NAMES = [*FITTING_OPTION_NAMES, *READING_OPTION_NAMES]


def add_data_options(command: Command) -> Command:
    """Expand `fitting_options` and `reading_options`.

    A command without `fitting_options` must call `reject_fitting_options`.
    """
    command = expand_option_group(command, "fitting_options", FittingOptions)
    return expand_option_group(command, "reading_options", ReadingOptions)
