"""The labels of a logarithmic axis."""

import math

from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogFormatterSciNotation, NullFormatter, NullLocator

from linbook.explore._numbers import format_number, power_of_ten


def label_log_ticks_in_plain_text(axis: Axis) -> None:
    """matplotlib labels log axes in TeX, which would be drawn as outlines in another font."""
    if not isinstance(axis.get_major_formatter(), LogFormatterSciNotation):
        return
    low, high = sorted(axis.get_view_interval())
    ticks = [tick for tick in axis.get_majorticklocs() if low <= tick <= high]
    is_short = all(tick == 0 or 1e-3 <= abs(tick) <= 1e4 for tick in ticks)

    def label(value: float, _position: int | None) -> str:
        exponent = math.log10(value) if value > 0 else 0.5
        if is_short or abs(exponent - round(exponent)) > 1e-9:
            return format_number(value)
        return power_of_ten(round(exponent))

    axis.set_major_formatter(FuncFormatter(label))
    axis.set_minor_formatter(FuncFormatter(label) if len(ticks) < 2 else NullFormatter())
    if high > 1e4 * low:
        axis.set_minor_locator(NullLocator())  # they would merge into a smear
