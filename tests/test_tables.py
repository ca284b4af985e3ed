import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from anchilm.tables import tab_rows

# A tab before a line break is left out: it cannot be told from a quotation that is never closed.
CELL = st.from_regex(r'王([怒。",\t]{0,4}|[怒"]{0,2}(\n\t?[善。"]{1,3}){1,2})', fullmatch=True)


@given(st.lists(st.tuples(CELL, CELL), max_size=4))
def test_a_spreadsheets_rows_come_back_as_they_were(pairs):
    rows = [["id", "source", "target"], *([str(n), *pair] for n, pair in enumerate(pairs))]
    csv.writer(saved := io.StringIO(), "excel-tab", lineterminator="\n").writerows(rows)
    assert [cells for _, cells in tab_rows(saved.getvalue().splitlines())] == rows
