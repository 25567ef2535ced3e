"""The colour of each role in each theme. A quantity has the same role in every scene."""

THEMES = {
    "light": {
        "paper": "#FFFFFF",
        "ink": "#1B1F24",
        "faint": "#525A64",
        "fit": "#0072B2",
        "residual": "#D55E00",
        "mean": "#008561",
        "contrast": "#93409B",
    },
    "dark": {
        "paper": "#101318",
        "ink": "#F2F4F7",
        "faint": "#B4BCC7",
        "fit": "#56B4E9",
        "residual": "#F07F2A",
        "mean": "#2FC79B",
        "contrast": "#DE9BE6",
    },
}
