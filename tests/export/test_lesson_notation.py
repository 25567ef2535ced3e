"""The lesson page in the fit's notation, with its labels and units."""

from bs4 import BeautifulSoup

import olsedu as ols
from olsedu.export.lesson.outline import Outline


def test_the_page_follows_the_notation_and_never_translates_a_label(tmp_path):
    labels = {"wt": "Weight", "mpg": "SSR <b>β</b>"}
    data = ols.set_labels(ols.dataset("mtcars"), labels, {"wt": "1,000 lb"})
    path = ols.make_lesson(ols.lm("mpg ~ wt", data, notation="kutner"), tmp_path, video=False)
    page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    assert page.title.get_text() == "Predicting SSR <b>β</b> from weight"
    for expected in ("weight (1,000 lb) is 3", "residuals, or SSE", "Why b = (X′X)⁻¹X′y"):
        assert expected in page.get_text()
    assert "α" not in page.get_text()


def test_the_warm_up_and_the_videos_keep_the_notation_and_labels():
    data = ols.set_labels(ols.dataset("penguins"), {"body_mass_g": "Mass"}, {"body_mass_g": "g"})
    outline = Outline(ols.lm("body_mass_g ~ species", data, notation="kutner"))
    outline.build_document()
    for result in (outline.warm_up.line, outline.warm_up.correlation):
        assert result.notation.name == "kutner"
        assert result.labels.format_term_axis(1) == "species: Chinstrap"
        assert result.labels.format_response_axis() == "Mass (g)"
    captions = {video.scene: video.caption for video in outline.videos}
    assert captions["matrix"].endswith("and b appears.")
