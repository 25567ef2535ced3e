"""Summary rows are left out if marked, refused if ambiguous, and never guessed."""

import re
from ast import literal_eval

import numpy as np
import pytest

from olsedu import OlseduError

XY = "x,y\n1,2\n2,3\n3,5\n4,4\n"
NAMED = "name,x,y\nAna,1,2\nBo,2,3\nCy,3,5\nDi,4,4\n"
COUNTRIES = "country,pop,gdp,life\nA,100,50,70\nB,200,70,72\nC,300,40,60\nD,50,9,80\n"


def get_advised_options(read, text):
    """Return the arguments that the error for text names, in order."""
    with pytest.raises(OlseduError) as error:
        read(text)
    arguments = re.findall(r"(\w+_rows)=(\d+|\[.*?\]) \(--", str(error.value))
    return [{name: literal_eval(value)} for name, value in arguments]


@pytest.mark.parametrize(
    ("table", "foot"),
    [
        (NAMED, "Total,10,14"),
        (NAMED, "\nGRAND TOTAL:,10,14\nSource: me"),
        (NAMED, "Total (n = 4),,14"),
        (NAMED, "Total,2.5,3.5"),
        (NAMED, "Total,,"),
        (NAMED, "All,10,14"),
        (NAMED, "Average,2.5,3.5"),
        (NAMED, "Class average,2.5,3.5\nStd. error,0.65,0.65"),
        (NAMED, "SD,1.29,1.29"),
        (NAMED, "Mean,2.5,3.5\nSD,1.3,1.3\nMax,4,5"),
        (NAMED, "Min,1,2\nMax,4,5"),
        (NAMED, "Sum,10,14\nMean,2.5,3.5\nN,4,4"),
        (NAMED, "\nYhteensä,10,14"),
        (NAMED, "\n,,14"),
        (COUNTRIES, "\nWorld,650,169,67"),
        (COUNTRIES, "Total,650,169,67"),
        (XY, "\n2.5,3.5"),
        (XY, "\n10,14\n\n2.5,3.5\n1.29,1.29"),
        (XY, "Total,14"),
        (XY, "Mean,3.5"),
    ],
)
def test_marked_summaries_are_left_out_with_a_note(read, to_lists, table, foot):
    actual = read(table + foot)
    assert to_lists(actual) == to_lists(read(table))
    assert "Left out as a summary" in actual.notes[-1] and not actual.doubts


@pytest.mark.parametrize("footnote", ["", "\nSource: me", "\n\nMade up in spring, by us\nn = 4"])
@pytest.mark.parametrize(
    ("table", "foot"),
    [
        ("x,y\n1,2\n2,3\n3,5\n", "6,10"),
        ("x,y\n1,2\n2,3\n4,5\n", "2.33,3.33"),
        (XY, "2.5,3.5"),
        (XY, "1.29,1.29"),
        ("x,y\n-3,2\n1,3\n2,5\n", "0,10"),
        (XY, "10,14\n2.5,3.5"),
        (XY, "2.5,3.5\n10,14"),
        (XY, "10,14\n2.5,3.5\n1.29,1.29"),
        (NAMED, "Yhteensä,10,14"),
        (NAMED, ",10,14"),
        (NAMED, ",,14"),
        (NAMED, ",10,14\nMean,2.5,3.5"),
        (NAMED, "Total,9,13"),
        (NAMED, "Mean,2.1,3.9"),
        (COUNTRIES, "World,650,169,67"),
        (COUNTRIES, "World,650.3,168.8,67"),
        (COUNTRIES, "Typical,162.5,42.25,1"),
    ],
)
def test_each_advised_footer_rows_gives_its_outcome(read, to_lists, table, foot, footnote):
    text = table + foot + footnote
    as_summary, as_data = get_advised_options(read, text)
    assert to_lists(read(text, **as_summary)) == to_lists(read(table))
    assert len(read(text, **as_data)) == len(read(table)) + foot.count("\n") + 1


def test_the_refusal_names_the_row_and_both_spellings(read):
    with pytest.raises(OlseduError, match=r"line 6 \('World.*footer_rows=1 \(--footer-rows 1 "):
        read(COUNTRIES + "World,650,169,67\n")


@pytest.mark.parametrize("title", ["", "GDP by country\n\n", '"Two\nlines"\n'])
def test_each_advised_skip_rows_gives_its_outcome(read, to_lists, title):
    text = title + COUNTRIES.replace("\n", "\nWorld,650,169,67\n", 1)
    as_summary, as_data = get_advised_options(read, text)
    assert to_lists(read(text, **as_summary)) == to_lists(read(COUNTRIES))
    assert read(text, **as_data)["country"][0] == "World"


def test_summaries_at_both_ends_are_named_together(read, to_lists):
    text = XY.replace("\n", "\n10,14\n", 1) + "2.5,3.5\n"
    skip, _, footer, _ = get_advised_options(read, text)
    assert to_lists(read(text, **skip, **footer)) == to_lists(read(XY))


def test_rows_below_a_summary_are_not_lost(read):
    text = NAMED + "Total,10,14\nEd,5,6\n"
    as_footer, as_data = get_advised_options(read, text)
    assert (len(read(text, **as_footer)), read(text, **as_data)["name"][-1]) == (4, "Ed")
    assert get_advised_options(read, NAMED + "\nMean,2.5,3.5\nSlope,0.8,\n")[0] == {
        "footer_rows": 2
    }


def test_subtotals_and_a_total_on_top(read):
    groups = "g,y\na,1\na,2\na Total,3\nb,4\nb Total,4\nc,5\nc,7\nc Total,12\nGrand Total,19\n"
    assert read(groups)["y"].tolist() == [1, 2, 4, 5, 7]
    assert read(groups, footer_rows=1)["y"].tolist() == [1, 2, 4, 5, 7]
    assert len(read(groups, footer_rows=0)) == 9
    by_sex = "sex,y\nTotal,3\nMen,1\nWomen,2\nTotal,9\nMen,4\nWomen,5\n"
    assert read(by_sex)["y"].tolist() == [1, 2, 4, 5]
    assert read("g,y\nTotal,7\na,1\nb,2\nc,4\n")["y"].tolist() == [1, 2, 4]
    assert len(read(COUNTRIES.replace("\n", "\nWorld,650,169,67\n\n", 1))) == 4


def test_the_last_student_may_be_max(read):
    assert read(NAMED + "Max,5,6\nTotal,15,20\n")["name"][-1] == "Max"
    assert read(NAMED + "Max,4,5\nTotal,14,19\n")["name"][-1] == "Max"


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6\n",
        "x\n1\n1\n0\n1\n2\n5\n5\n",
        XY + "10,14\n12,15\n",
        XY + "10,3.5\n",
        XY + "\n3,4\n",
        "x,y\n1,5\n2,1\n3,7\n6,2\n",
        "x,y\n0,0\n0,1\n0,0\n0,1\n",
        "x,y\n-1,-2\n0,0\n1,2\n0,0\n",
        "year,wave,y\n2024,2,1\n2024,2,5\n2024,2,4\n2024,2,9\n",
        "lat,lon\n51.501,10.121\n51.512,10.133\n51.523,10.102\n51.531,10.144\n",
        "name,a,b,c\nAl,1,0,1\nBo,0,1,1\nCy,0,0,0\nDi,1,1,0\nEd,0,1,0\nMax,1,1,1\n",
        "g,a,b\nGood,1,0\nGood,1,1\nGood,0,1\nAverage,1,0\nGood,0,0\nGood,1,1\nAverage,0,0\n",
        "dose,y\n10,4\n20,9\n30,7\n10,5\n20,8\n30,11\n10,3\n20,6\n30,12\n",
        "g,code,y\nPoor,1,4.1\nGood,3,9.2\nAverage,2,5.3\nPoor,1,3\nGood,3,8.5\nAverage,2,7.6\n",
        "g,year,y\na,2024,1\nb,2024,5\n,2024,9\nc,2024,2\nd,2024,7\n,2024,3\n",
        "rating,y\naverage,2\ngood,4\naverage,3\n",
    ],
)
def test_coincidences_are_not_totals(read, text):
    table = read(text)
    assert (len(table), table.notes) == (len(text.split()) - 1, [])


def test_a_sum_in_one_column_gets_a_note(read):
    table = read("country,pop,life\nA,100,70\nB,200,60\nC,350,75\nWorld,650,69\n")
    assert len(table) == 4 and "sum of the other rows: line 5 ('World" in table.notes[0]


def test_a_company_named_total_is_kept(read):
    table = read("firm,y\nBP,5\nShell,9\nTotal,6\nValero,3\n")
    assert len(table) == 4 and "Kept as data" in table.notes[0]


def test_a_stray_letter_in_the_last_row_is_a_typo(read):
    assert "'n' in line 6" in read(XY + "n,7\n").doubts["x"]


SCORES = "name,x,y\nA,12.5,40\nB,17.1,52\nC,9.8,33\nD,21.4,71\nE,14.2,49\n"
EAST, WEST = "a,10,31\nb,14,45\nc,12,38\n", "d,20,62\ne,25,70\nf,18,57\n"
SHOPS = "shop,x,y\n" + EAST + WEST


@pytest.mark.parametrize(
    "footer",
    [
        "Mean,15,49\nStandard deviation,4.45,14.4\nSample size,5,5",
        "AVERAGE,15,49\nSTDEV.S,4.45,14.4\nCOUNT,5,5",
        "M,15,49\nSD,4.45,14.4\nn,5,5",
        "Average,15,49\nHighest,21.4,71\nLowest,9.8,33",
        "Highest,21.4,71\nLowest,9.8,33",
        "Q1,12.5,40\nMedian,14.2,49\nQ3,17.1,52",
        "Mean score,15,49",
        "National average,15,49",
        "\n,14.2,49",
        "\n,75,245\n,14.2,49\n,5,5",
    ],
)
def test_a_block_of_statistics_is_left_out(read, to_lists, footer):
    assert to_lists(read(SCORES + footer)) == to_lists(read(SCORES))


@pytest.mark.parametrize(
    "footer",
    [
        "World,75,245\nUnallocated,,",
        "World,75,245\nEU,39.4,125",
        "EU,39.4,125\nWorld,75,245",
        ",75,245\n,5,5",
        ",75,245\n,15,49\n,14.2,49",
        ",15,49\n,14.2,49",
        "Mean,15,49\nSkewness,0.5,0.8",
        "Average,15,49\nTarget,20,60",
        "Mean,15,49\nSkewness,0.5,0.8\nCount,5,5",
        "Weighted mean,16.1,52.3",
        "National average,16.1,52.3\nTarget,20,60",
    ],
)
def test_an_unrecognised_row_does_not_hide_a_summary(read, to_lists, footer):
    as_summary, _ = get_advised_options(read, SCORES + footer)
    assert to_lists(read(SCORES + footer, **as_summary)) == to_lists(read(SCORES))


@pytest.mark.parametrize(
    "head",
    [
        "World,75,245\nEU,39.4,125",
        "EU,39.4,125\nWorld,75,245",
        "National average,16.1,52.3",
        "Points Possible,20,60",
    ],
)
def test_ambiguous_first_rows_are_refused(read, to_lists, head):
    text = SCORES.replace("\n", f"\n{head}\n", 1)
    as_summary, as_data = get_advised_options(read, text)
    assert to_lists(read(text, **as_summary)) == to_lists(read(SCORES))
    assert len(read(text, **as_data)) == len(text.splitlines()) - 1


def test_a_canvas_gradebook(read):
    table = read(
        "Student,ID,Quiz,Exam,Final Score\n    Points Possible,,10,100,(read only)\n"
        "Al,1,7,65,66\nBo,2,9,88,89\nCy,3,5,51,50\nDi,4,8,70,72\n"
    )
    assert table["Final Score"].tolist() == [66, 89, 50, 72]
    assert "line 2 ('Points Possible')" in table.notes[0]


@pytest.mark.parametrize(
    "rows",
    [
        f"{EAST}East Average,12,38\n{WEST}West Average,21,63\nGrand Average,16.5,50.5",
        f"{EAST}East Count,3,3\n{WEST}West Count,3,3\nGrand Count,6,6",
        f"{EAST}Average,12,38\n\n{WEST}Average,21,63",
        f"{EAST}Mean,12,38\nSD,2,7\n{WEST}Mean,21,63\nSD,3.61,6.56",
        f"{EAST}Total,36,114\nMean,12,38\n{WEST}Total,63,189\nMean,21,63",
        f"Mean,12,38\n{EAST}Mean,21,63\n{WEST}",
        f"{EAST}\n,36,114\n\n{WEST}\n,63,189",
        f"{EAST}\n,12,38\n\n{WEST}\n,21,63",
        f"{EAST}\n,36,114\n\n{WEST}\n,63,189\n\nTotal,99,303",
        f"{EAST}All,36,114\n{WEST}All,63,189\nAll,99,303",
    ],
)
@pytest.mark.parametrize(("footnote", "options"), [("", {}), ("\nz,1,1", {"footer_rows": 1})])
def test_marked_group_summaries_are_left_out(read, to_lists, rows, footnote, options):
    assert to_lists(read(f"shop,x,y\n{rows}{footnote}", **options)) == to_lists(read(SHOPS))


@pytest.mark.parametrize(
    "rows",
    [
        f"{EAST},36,114\n{WEST},63,189\n,99,303",
        f"{EAST},36,114\n{WEST},63,189\nTotal,99,303",
        f"{EAST},12,38\n{WEST},21,63",
        f"{EAST}East,36,114\n{WEST}West,63,189",
        f"East,36,114\n{EAST}West,63,189\n{WEST}Grand Total,99,303",
        f"World,99,303\nEast,36,114\n{EAST}West,63,189\n{WEST}",
        f"{EAST}East Average,12,38\n{WEST}West Average,29,69\nGrand Average,16.5,50.5",
    ],
)
def test_ambiguous_group_summaries_are_refused(read, to_lists, rows):
    text = f"shop,x,y\n{rows}"
    as_summary, as_data = get_advised_options(read, text)
    assert to_lists(read(text, **as_summary)) == to_lists(read(SHOPS))
    assert len(read(text, **as_data)) == len(text.splitlines()) - 1


def test_footer_rows_does_not_admit_the_subtotals_of_a_pivot_table(read):
    text = "Row Labels,x\nEast,240\na,100\nb,140\nNorth,70\nc,70\nWest,450\nd,200\ne,250\nAll,760"
    with pytest.raises(OlseduError, match=r"skip_rows=\[2, 5, 7\]"):
        read(text, footer_rows=1)


GENERATORS = {
    "0 or 1": lambda random, size: random.integers(0, 2, size),
    "1 to 5": lambda random, size: random.integers(1, 6, size),
    "0 to 9": lambda random, size: random.integers(0, 10, size),
    "-5 to 5": lambda random, size: random.integers(-5, 6, size),
    "1 to 100": lambda random, size: random.integers(1, 101, size),
    "heights": lambda random, size: random.normal(170, 8, size).round().astype(int),
    "one decimal": lambda random, size: random.normal(20, 5, size).round(1),
}


@pytest.mark.parametrize("kind", GENERATORS)
def test_random_tables_lose_no_row_and_are_seldom_refused(read, kind):
    random, table_count, error_count = np.random.default_rng(0), 500, 0
    for _ in range(table_count):
        values = GENERATORS[kind](random, (random.integers(4, 13), random.integers(2, 7)))
        lines = ["abcdef"[: values.shape[1]], *values.tolist()]
        try:
            table = read("\n".join(",".join(map(str, line)) for line in lines))
        except OlseduError as error:
            assert "_rows=0" in str(error)
            error_count += 1
        else:
            assert table["a"].tolist() == values[:, 0].tolist()
    assert error_count < table_count / 100


def test_group_means_in_a_long_table(read):
    groups = (f"a,{k},1\nb,{k + 1},{k}\nMean,{k + 0.5},{(k + 1) / 2}\n" for k in range(700))
    assert set(read("g,x,y\n" + "".join(groups))["g"]) == {"a", "b"}
