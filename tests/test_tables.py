import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchilm.tables import tab_rows

CELL = st.from_regex(r'王([怒。",\t]{0,4}|[怒"]{0,2}(\n\t?[善。"]{1,3}){1,2})', fullmatch=True)


@given(st.lists(st.tuples(CELL, CELL), max_size=4))
def test_a_spreadsheets_rows_come_back_as_they_were(pairs):
    rows = [["id", "source", "target"], *([str(n), *pair] for n, pair in enumerate(pairs))]
    csv.writer(saved := io.StringIO(), "excel-tab", lineterminator="\n").writerows(rows)
    assert [cells for _, cells in tab_rows(saved.getvalue().splitlines())] == rows


@pytest.mark.parametrize(
    "cell", ["子曰：\t學而\n時習之。", "\t子曰：\n\t學而\n\t時習之。", "子曰\n\t善"]
)
@pytest.mark.parametrize("head", [[], [["id", "source"]]])
def test_a_cell_may_hold_both_tabs_and_line_breaks(head, cell):
    rows = [*head, ["1", cell], ["2", "王大怒。"]]
    csv.writer(saved := io.StringIO(), "excel-tab", lineterminator="\n").writerows(rows)
    assert [cells for _, cells in tab_rows(saved.getvalue().splitlines())] == rows


@pytest.mark.parametrize(
    "text",
    [
        '"王怒\t王生气\n去之"\t离开他',
        '王曰\t王说\t史记\n"王怒\t王生气\t史记\n去之"\t离开他',
        '1\t"王怒\t王生气\n2\t去之"\t离开他',
    ],
)
def test_a_quotation_that_runs_over_rows_leaves_them_apart(text):
    lines = text.splitlines()
    assert [cells for _, cells in tab_rows(lines)] == [line.split("\t") for line in lines]
