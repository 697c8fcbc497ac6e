"""Three kinds of feature on the motorcycle data."""

import numpy as np
from matplotlib.axes import Axes
from sklearn.preprocessing import PolynomialFeatures

from linbook import KernelRidge, Ridge, datasets
from linbook.explore import BLUE, GREY, ORANGE, PURPLE, Explorable, Slider, Still
from linbook.figures._drawing import dots, key
from linbook.figures.features._shared import error_curves, error_keys, plain_ticks
from linbook.maths._arrays import Matrix, Vector
from linbook.maths.kernels import gaussian_kernel, kernel_features
from linbook.maths.ridge import degrees_of_freedom, leave_one_out_errors, ridge_path

_TIME, _MISS = "Time after impact (ms)", "Root mean squared error (g)"


def _crash() -> tuple[Matrix, Vector]:
    X, y = datasets.load("motorcycle")
    return X.to_numpy(), y.to_numpy()


def _crash_panel(ax: Axes, X: Matrix, y: Vector, title: str, until: float = 60) -> None:
    dots(ax, X[:, 0], y, ms=3.5, alpha=0.8)
    ax.set(xlim=(0, until), ylim=(-160, 110), xlabel=_TIME, ylabel="Acceleration (g)", title=title)


def _errors(features: Matrix, y: Vector, l2s: Vector) -> Matrix:
    """For each penalty, ridge's root mean squared error in training and on rows left out."""
    weights, intercepts = ridge_path(features, y, l2s)
    training = np.mean((y[:, None] - features @ weights.T - intercepts) ** 2, axis=0)
    return np.sqrt(np.column_stack([training, leave_one_out_errors(features, y, l2s)]))


def degree_and_penalty() -> Explorable:
    """Ridge regression on the powers of the time."""
    X, y = _crash()
    degrees, l2s = range(1, 25), [1e-14, 1e-10, 1e-8, 1e-6, 1e-4, 1e-2]
    times = np.linspace(0, 60, 241)
    powers = PolynomialFeatures(degrees[-1], include_bias=False)
    seen = powers.fit_transform((X - 30) / 27.6)  # the data run from −1 to 1
    shown = powers.transform((times[:, None] - 30) / 27.6)
    paths = [ridge_path(seen[:, :n], y, np.array(l2s)) for n in degrees]
    errors = np.array([_errors(seen[:, :n], y, np.array(l2s)) for n in degrees])

    def setup(fit: Axes, misses: Axes) -> None:
        _crash_panel(fit, X, y, "The fit")
        plain_ticks(misses, "y", [20, 50, 100, 200, 500, 1000])
        misses.set(xlim=(0, 25), ylim=(16, 1300), xlabel="Degree", ylabel=_MISS)
        misses.set_title("Its misses, at every degree")
        error_keys(misses, "rows left out", "upper left")

    def draw(fit: Axes, misses: Axes, degree: int, l2: float) -> dict[str, float]:
        (weights, intercepts), j = paths[degree - 1], l2s.index(l2)
        curve = shown[:, :degree] @ weights[j] + intercepts[j]
        fit.plot(times, np.clip(curve, -1000, 1000), color=BLUE, lw=2.2)
        error_curves(misses, degrees, errors[:, j], degree, degree - 1)
        training, left_out = errors[degree - 1, j]
        return {"Training error": training, "Error on rows left out": left_out}

    return Explorable(
        id="a-linear-model-that-bends",
        title="A linear model that bends",
        controls={"degree": Slider("Degree", degrees, 5), "l2": Slider("Penalty λ", l2s, 1e-14)},
        setup=setup,
        draw=draw,
        panels=2,
        caption="Every curve is a ridge regression. More powers fit more closely, but without a "
        "real penalty they predict wildly where the measurements are sparse.",
        alt="Acceleration is level, plunges at 20 milliseconds, rebounds at 30 and settles. "
        "Polynomials of low degree miss the plunge; those of high degree follow it but swing at "
        "the ends, and their error on rows left out soars unless the penalty is raised.",
    )


def radial_bumps() -> Still:
    """Twelve bumps, and the weighted sum of them that fits the data."""
    X, y = _crash()
    centres, times = np.linspace(2.5, 57.5, 12)[:, None], np.linspace(0, 60, 241)[:, None]
    model = Ridge(1e-4).fit(gaussian_kernel(X, centres, 5), y)
    bumps = gaussian_kernel(times, centres, 5)

    def draw(features: Axes, fit: Axes) -> None:
        features.plot(times, bumps, color=PURPLE, lw=1, alpha=0.55)
        features.plot(times, bumps[:, 4], color=PURPLE, lw=2.8)
        features.set(xlim=(0, 60), ylim=(0, 1.1), xlabel=_TIME, ylabel="Value of the feature")
        features.set_title("Twelve radial features")
        _crash_panel(fit, X, y, "Weighted and added up")
        fit.plot(times, bumps * model.coef_, color=PURPLE, lw=1, alpha=0.55)
        fit.plot(times, bumps[:, 4] * model.coef_[4], color=PURPLE, lw=2.8)
        fit.plot(times, model.predict(bumps), color=BLUE, lw=2.2, label="the sum, plus b")
        fit.legend(loc="lower right")

    return Still(
        draw,
        panels=2,
        caption="The bumps are fixed before any fitting. Ridge regression chooses only their "
        "heights; the bold one, turned upside down, digs most of the trough.",
        alt="Twelve overlapping bell curves of equal height span the times. Scaled up or down by "
        "their weights, they add up to a smooth curve through the measurements.",
    )


def kernel_width() -> Explorable:
    """Kernel ridge regression as the width of its Gaussian kernel changes."""
    X, y = _crash()
    widths = [0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.3, 1.6, 2, 2.5, 3, 4, 5, 6, 7, 8, 10, 12, 15]
    widths += [20, 25, 30]
    l2s, times = [1e-4, 1e-3, 1e-2, 1e-1], np.linspace(0, 80, 801)[:, None]
    features = [kernel_features(gaussian_kernel(X, X, width)) for width in widths]
    errors = np.array([_errors(F, y, np.array(l2s)) for F in features])
    freedom = [1 + degrees_of_freedom(F, np.array(l2s)) for F in features]

    def setup(fit: Axes, misses: Axes) -> None:
        _crash_panel(fit, X, y, "The fit", until=80)
        key(fit, "intercept b", GREY, ":")
        key(fit, "one bump", ORANGE)
        fit.legend(loc="upper right")
        plain_ticks(misses, "x", [0.2, 0.5, 1, 2, 5, 10, 30])
        misses.set(xlim=(0.17, 36), ylim=(10, 58), xlabel="Width ℓ (ms)", ylabel=_MISS)
        misses.set_title("Its misses, at every width")
        error_keys(misses, "rows left out", "upper center")

    def draw(fit: Axes, misses: Axes, width: float, l2: float) -> dict[str, float]:
        model, i, j = KernelRidge(l2, width=width).fit(X, y), widths.index(width), l2s.index(l2)
        bump = gaussian_kernel(times, np.array([[55.0]]), width)[:, 0]
        fit.plot(times, 35 * bump - 158, color=ORANGE)
        fit.plot([0, 80], [model.intercept_] * 2, ":", color=GREY)
        fit.plot(times, model.predict(times), color=BLUE)
        error_curves(misses, widths, errors[:, j], width, i)
        return {
            "Error on rows left out": errors[i, j, 1],
            "Degrees of freedom": freedom[i][j],
            "Intercept b": model.intercept_,
        }

    return Explorable(
        id="a-bump-on-every-row",
        title="A bump on every row",
        controls={
            "width": Slider("Width ℓ (ms)", widths, 2),
            "l2": Slider("Penalty λ", l2s, 1e-3),
        },
        setup=setup,
        draw=draw,
        panels=2,
        caption="The width says how far a measurement's influence reaches. Too narrow, and each "
        "row speaks only for itself; too wide, and the trough is averaged away.",
        alt="A narrow kernel gives a comb of spikes that fall back to a level line. A middling one "
        "traces the trough and the rebound. A wide one gives a shallow wave. The error on rows "
        "left out is lowest in the middle.",
    )
