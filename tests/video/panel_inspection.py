"""The readouts and the bars that are visible on a stage."""

from video.scene_inspection import find_visible

from olsedu.video.mobjects.totals import Total
from olsedu.video.parts import Boxes, Figure, Readout


def parse_figure(text):
    return float(text[2:].replace(",", "").replace("−", "-"))


def read_readouts(stage):
    """Return the value of each visible readout, by its name without spaces."""
    visible = find_visible(stage, Figure)
    return {
        member[0].text.replace(" ", ""): parse_figure(member.figure.text)
        for member in stage.get_mobject_family_members()
        if isinstance(member, Readout) and member.figure in visible
    }


def list_bars(stage):
    """Return the drawn bar of each visible `Total`, from the top and then from the left."""
    visible = find_visible(stage, Boxes)
    totals = [member for member in stage.get_mobject_family_members() if isinstance(member, Total)]
    bars = [total.bar.fills for total in totals if total.bar.fills in visible]
    return sorted(bars, key=lambda bar: (-round(bar.get_y(), 6), bar.get_x()))
