"""Whatever a parser is given, it gives a result or a named error. `benchmarks/fuzz.py` does the same for longer."""

from contextlib import chdir

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.files import fuzzing
from tests.files.helpers import quick

brief = settings(quick, max_examples=25)


@pytest.mark.parametrize("kind", fuzzing.READERS)
@brief
@given(data=st.data())
def test_jumbled_pieces_crash_no_reader(tmp_path_factory, kind, data):
    pieces = data.draw(st.lists(st.sampled_from(fuzzing.READERS[kind][0]), min_size=5, max_size=30))
    with chdir(tmp_path_factory.getbasetemp()):
        assert fuzzing.read(kind, "".join(pieces)) is not None


@pytest.mark.parametrize("name", fuzzing.EXPORTS)
@brief
@given(data=st.data())
def test_an_export_with_a_wrong_value_gives_tickets_or_a_cause(tmp_path_factory, name, data):
    with chdir(tmp_path_factory.getbasetemp()):
        assert fuzzing.read_changed_export(name, lambda among: data.draw(st.sampled_from(among)))
