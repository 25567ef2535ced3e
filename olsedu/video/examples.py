"""The bundled data sets with the labels and units that a scene's EXAMPLE shows."""

from olsedu.api.fit import Fit
from olsedu.api.models import lm
from olsedu.data.column_labels import set_labels
from olsedu.formula.prepare import subset
from olsedu.readers.datasets import dataset
from olsedu.table import Table

# Each column's label and unit, by data set.
LABELS = {
    "galton": {
        "parent": ("Parents' height", "inches"),
        "child": ("Child's height", "inches"),
    },
    "mtcars": {
        "mpg": ("Fuel economy", "mpg"),
        "cyl": ("Cylinders", ""),
        "disp": ("Engine size", "cu. in."),
        "hp": ("Power", "hp"),
        "drat": ("Rear axle ratio", ""),
        "wt": ("Weight", "1,000 lb"),
        "qsec": ("Quarter-mile time", "s"),
        "vs": ("Straight engine", ""),
        "am": ("Manual gearbox", ""),
        "gear": ("Gears", ""),
        "carb": ("Carburettors", ""),
    },
    "penguins": {
        "species": ("Species", ""),
        "island": ("Island", ""),
        "bill_length_mm": ("Bill length", "mm"),
        "bill_depth_mm": ("Bill depth", "mm"),
        "flipper_length_mm": ("Flipper length", "mm"),
        "body_mass_g": ("Body mass", "g"),
        "sex": ("Sex", ""),
        "year": ("Year", ""),
    },
}


def load_labelled_dataset(name: str) -> Table:
    """Return a bundled data set with its LABELS."""
    table, columns = dataset(name), LABELS.get(name, {})
    labels = {column: label for column, (label, _) in columns.items()}
    units = {column: unit for column, (_, unit) in columns.items()}
    return set_labels(table, labels, units)


def fit_example(dataset_name: str, formula: str, condition: str | None = None) -> Fit:
    """Fit `formula` to a bundled data set or, given `condition`, to the rows that meet it."""
    table = load_labelled_dataset(dataset_name)
    if condition is not None:
        table = subset(table, condition)
    return lm(formula, table)
