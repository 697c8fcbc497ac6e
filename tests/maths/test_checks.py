import numpy as np
import pytest

from linbook.maths._checks import checked_count, checked_number


@pytest.mark.parametrize("value", [2, 2.0, np.float32(2), np.int8(2), np.array(2.0)], ids=repr)
def test_any_kind_of_number_becomes_a_float(value):
    assert repr(checked_number("l2", value)) == "2.0"


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, True, "1", None, 1j, np.ones(2)], ids=repr)
def test_what_is_not_a_finite_number_is_named(value):
    with pytest.raises(ValueError, match="l2 must be a finite number, 0 or more, not "):
        checked_number("l2", value)


def test_the_message_gives_the_bounds():
    with pytest.raises(ValueError, match="above 0 and below 1, not 1"):
        checked_number("share", 1, positive=True, below=1)
    with pytest.raises(ValueError, match="2 or more, not 1"):
        checked_count("classes", 1, 2)
