# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # 2. The Lasso by ISTA and FISTA
#
# **How do we go downhill on a function that has corners?**
#
# Of ten measurements of a patient, which few predict a disease? The Lasso chooses, by fitting a linear
# model and charging for the size of its coefficients. That charge has corners, where there is no
# gradient. ISTA steps around the difficulty, and FISTA usually needs far fewer steps.

# %% [markdown] slideshow={"slide_type": "skip"}
# **You need** least squares, gradient descent and a little numpy. Only the section on ADMM needs lesson 1.
#
# **In about 50 minutes you will learn to**
#
# - explain how the Lasso chooses its features,
# - derive ISTA, and turn it into FISTA,
# - read a convergence plot.

# %% [markdown] slideshow={"slide_type": "skip"} tags=["notebook-only"]
# **To begin**, choose *Run ▸ Run All Cells*. Until then the figures are only pictures. The code that
# draws a figure is folded away: click its first line to open it.

# %% [markdown] slideshow={"slide_type": "skip"}
# Make each prediction before you touch its figure.
#
# - **The lecture:** [The diamond and the disc](#The-diamond-and-the-disc) ·
#   [One step, in one dimension](#One-step,-in-one-dimension) · [The valley](#The-valley) ·
#   [The race](#The-race) · [Take-aways](#Take-aways)
# - **Going further:** [fitting a polynomial](#Going-further:-fitting-a-polynomial) ·
#   [choosing the penalty](#Going-further:-choosing-the-penalty) ·
#   [knowing when to stop](#Going-further:-knowing-when-to-stop) ·
#   [longer steps](#Going-further:-longer-steps) ·
#   [ADMM joins the race](#Going-further:-ADMM-joins-the-race)
# - [Your own data](#Your-own-data) · [Sources](#Sources)
#
# | Notation | Meaning |
# |---|---|
# | $X$, $t$ | the data: $N$ rows of $D$ features, and $N$ targets. $X_j$ is column $j$ |
# | $\beta$, $\beta_j$ | the $D$ coefficients, and one of them |
# | $\beta^{(k)}$ | the whole estimate after $k$ steps: an **iterate** |
# | $\lVert\beta\rVert_1$ | the **ℓ1 norm**: the sum of the absolute values, $\sum_j\lvert\beta_j\rvert$ |
# | $\lambda$ | the price of that sum; `lam` in code |
# | $\ell$, $\beta^*$, $\ell^*$ | the loss, a minimiser (the **solution**) and its least value |
# | $\eta$, $L$ | the step size (`eta` in code), and the fit's greatest **curvature**: its second derivative along a direction |
# | $y$, $m$ | FISTA's look-ahead point, and the counter that sets its momentum |
#
# **The letters have changed since lesson 1.** There $\beta$ was a multiplier and $y$ the target. The
# fit here is not divided by the number of rows either, so the two λs are on different scales.

# %% slideshow={"slide_type": "skip"}
from functools import lru_cache
from itertools import islice

import numpy as np
from matplotlib.collections import PolyCollection
from scipy.linalg import cho_factor, cho_solve

from course_utils import (
    choice,
    data_folder,
    fista,
    int_slider,
    ista,
    lam_max,
    lasso_solution,
    lipschitz,
    live,
    load_columns,
    load_table,
    log_slider,
    powers,
    show_source,
    slider,
)
from course_utils.algorithms import centre, fista_steps, ista_step, ista_steps, soft_threshold
from course_utils.figures import (
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    cursor,
    drag,
    legend_above,
    on_log_axis,
    padded,
    pen,
    plain,
    rounded,
    use_style,
)

use_style()


# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Drawing that several figures share
def two_features(correlation, b):
    """Return centred data with XᵀX = [[1, r], [r, 1]], whose least-squares point is b."""
    root = np.linalg.cholesky([[1, correlation], [correlation, 1]]).T
    X = np.vstack([root, -root]) / np.sqrt(2)
    return X, X @ b


def circle():
    angle = np.linspace(0, 2 * np.pi, 57)
    return np.c_[np.cos(angle), np.sin(angle)]


def ellipse(X):
    """Return points d with ‖Xd‖ = 1: one contour of the fit, moved to the origin."""
    curvature, directions = np.linalg.eigh(X.T @ X)
    return circle() / np.sqrt(curvature) @ directions.T


def draw_plane(ax, xlim, ylim):
    """Set up the plane of two coefficients, with one scale on both axes, behind all else."""
    ax.set(xlim=xlim, ylim=ylim, aspect="equal", axisbelow=True)
    ax.set_xticks([tick for tick in range(-5, 6) if tick and xlim[0] < tick < xlim[1] - 0.7])
    ax.set_yticks([tick for tick in range(-5, 6) if tick and ylim[0] < tick < ylim[1] - 0.7])
    ax.spines[["left", "bottom"]].set(position="zero", color=GREY, zorder=0)
    ax.tick_params(color=GREY, labelcolor="0.35", labelsize=11)
    ax.text(xlim[1] - 0.05, -0.1, "β₁", ha="right", va="top", zorder=0)
    ax.text(0.1, ylim[1] - 0.05, "β₂", va="top", zorder=0)


def shade(ax, contours, colour):
    """Fill nested contours with a faint tint, which deepens toward the lowest point."""
    layers = PolyCollection(contours, facecolor=(colour, 0.07), edgecolor=(colour, 0.2), lw=0.5)
    ax.add_collection(layers, autolim=False)


def point(beta):
    """Word a point, so that an exact zero can be told from a small number."""
    return "(" + ", ".join("0" if abs(entry) < 1e-12 else f"{entry:z.2f}" for entry in beta) + ")"


def short(name, length):
    """Cut the middle out of a long name."""
    return name if len(name) <= length else f"{name[: length // 2]}…{name[1 - length // 2 :]}"


def to_unit(x):
    """Rescale to run from 0 to 1."""
    return (x - x.min()) / (np.ptp(x) or 1)


def answer_buttons(opening="hidden"):
    return choice("answer", ["hidden", "shown"], opening)


# %% [markdown] slideshow={"slide_type": "slide"}
# ## The problem: a fit plus λ times a size
#
# $$\ell(\beta)=\underbrace{\lVert X\beta-t\rVert^2}_{f(\beta)\text{: the fit, smooth}}
# \;+\;\underbrace{\lambda\lVert\beta\rVert_1}_{\text{a corner wherever a }\beta_j\text{ is }0}$$
#
# Charging for size is called **regularisation**. Ridge regression charges $\lambda\lVert\beta\rVert^2$ instead.
#
# Both terms are **convex**: no chord passes below the graph. So any local minimum is a global one.
#
# There is no intercept, because we **centre** the data: $t$ and each column of $X$ have mean zero.

# %% [markdown] slideshow={"slide_type": "skip"}
# With two coefficients we can draw the problem. The fit is least at the **least-squares point** $b$,
# and its contours are ellipses around $b$. They are tilted here, because the two features have a
# correlation of 0.5.
#
# Suppose that we have solved the problem. The points that are no larger than the solution form a diamond
# if size is $\lVert\beta\rVert_1$, and a disc if it is $\lVert\beta\rVert^2$; a larger λ makes them smaller. None of
# these points fits better than the solution, or it would have a lower loss. So the solution lies where
# an ellipse, growing from $b$, first touches that shape. You can drag $b$ in the figure below.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The diamond and the disc
#
# **Predict.** As λ rises, will β₂ reach exactly zero in both panels, one or neither?


# %% jupyter={"source_hidden": true} jupyterlab-deck={"layer": "slide"}
# Figure: a contour of the fit touches the Lasso's diamond, and ridge's disc
@live(
    b1=slider("b₁", -1, 3, 2, step=0.2),
    b2=slider("b₂", -1.4, 2.2, 1, step=0.2),
    lam=slider("λ", 0, 5, 2, step=0.5),
)
def diamond(left, right):
    """A contour of the fit touches the Lasso's diamond, and another touches ridge's disc."""
    X, _ = two_features(0.5, [0, 0])
    ring, corners = ellipse(X), np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
    for ax, name, colour in [(left, "Lasso", GREEN), (right, "ridge", PURPLE)]:
        draw_plane(ax, (-2.8, 4), (-2.1, 2.6))
        ax.text(-2.7, 2.5, name, color=colour, size=17, weight="bold", va="top", zorder=0)
        drag(ax, x="b1", y="b2")

    def draw_touching(ax, b, solution, shape, colour):
        shade(ax, [b + radius * ring for radius in (0.7, 1.4, 2.1, 2.8)], BLUE)
        filled = PolyCollection([shape], facecolor=(colour, 0.35), edgecolor=colour, lw=2)
        ax.add_collection(filled, autolim=False)
        touching = b + np.linalg.norm(X @ (solution - b)) * ring
        ax.plot(*touching.T, color=BLUE, lw=1.6)
        ax.plot(*b, "o", color=BLUE, ms=6)
        ax.plot(*solution, "k*", ms=17, mec="white", mew=0.8)
        ax.text(b[0] + 0.28, b[1], "b", color=BLUE, size=15, style="italic", zorder=2)

    def frame(b1, b2, lam):
        b = np.array([b1, b2])
        lasso = lasso_solution(X, X @ b, lam).coef
        ridge = np.linalg.solve(X.T @ X + lam * np.eye(2), X.T @ X @ b)
        draw_touching(left, b, lasso, np.abs(lasso).sum() * corners, GREEN)
        draw_touching(right, b, ridge, np.linalg.norm(ridge) * circle(), PURPLE)
        return (
            f"At the stars, the Lasso gives {point(lasso)} and ridge gives {point(ridge)}. "
            "Drag the point b."
        )

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **λ = 3.5**, and then **λ = 5**. Where do the stars go? <details><summary>Answer</summary>The diamond's corner catches one: the **Lasso gives (0.75, 0)**. Then the diamond shrinks to a point, and the **Lasso gives (0, 0)**, while **ridge gives (0.39, 0.30)**.</details>
# 2. Set **b₂ = 0.6**, and then **b₂ = -1**. Does the Lasso's β₂ follow b? <details><summary>Answer</summary>No. First the **Lasso gives (1.30, 0)**, and then the **Lasso gives (0.50, 0)**. One corner serves a whole region of the plane.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# A corner sticks out, so ellipses from many directions touch it first, and the corners lie on the
# axes. That is why the Lasso gives **exact zeros**, and so selects features. The disc has no corner:
# ridge shrinks its coefficients, and gives a zero only by coincidence.
#
# With many coefficients we need an algorithm. It is built from the one case that we can solve by hand.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One coefficient first
#
# Which $\beta$ minimises $\frac12(\beta-v)^2+a|\beta|$, for given numbers $v$ and $a\ge0$?
#
# - If $\beta>0$, the slope is $\beta-v+a$. It is zero at $v-a$, provided that $v>a$.
# - If $\beta<0$, likewise at $v+a$, provided that $v<-a$.
# - Otherwise both sides slope down into the corner, and $\beta=0$.
#
# The answer is the **soft threshold**, $\;T_a(v)=\operatorname{sign}(v)\,\max(|v|-a,\;0)$.

# %% jupyterlab-deck={"layer": "slide"}
show_source(soft_threshold)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Replace the fit by a round bowl
#
# The fit ties the coefficients together. At the iterate $\beta^{(k)}$, swap it for a round **bowl** with the
# same value and the same gradient, $\nabla f=2X^\top(X\beta^{(k)}-t)$:
#
# $$f(\beta^{(k)})+\nabla f^\top(\beta-\beta^{(k)})+\tfrac1{2\eta}\lVert\beta-\beta^{(k)}\rVert^2
# =\tfrac1{2\eta}\lVert\beta-v\rVert^2+\text{constant}$$
#
# Completing the square gave $v=\beta^{(k)}-\eta\,\nabla f$, an ordinary gradient step.
#
# Add the penalty and multiply by $\eta$. Both terms are sums over $j$, so each coefficient has its own
# problem, $\frac12(\beta_j-v_j)^2+\lambda\eta|\beta_j|$. We have just solved it: $\beta_j=T_{\lambda\eta}(v_j)$.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## ISTA: step downhill, then threshold
#
# The **iterative shrinkage-thresholding algorithm** repeats that step:
#
# $$\beta^{(k+1)}=T_{\lambda\eta}\big(\beta^{(k)}-2\eta\,X^\top(X\beta^{(k)}-t)\big)$$

# %% jupyterlab-deck={"layer": "slide"}
show_source(ista_step, ista_steps)

# %% [markdown] slideshow={"slide_type": "skip"}
# $T$ acts on each entry of a vector, and `yield` hands out one iterate at a time.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How long a step is safe?
#
# The bowl's curvature is $1/\eta$. The fit's is at most $L$, the largest eigenvalue of $2X^\top X$. So if
# $\eta\le1/L$, the bowl never passes below the fit, and
#
# $$\text{new loss}\;\le\;\text{bowl + penalty at its bottom}\;\le\;\text{old loss}.$$
#
# **The step cannot raise the loss.** Minimising a function that lies above the loss, and touches it at
# the iterate, is called **majorisation**.
#
# $T$ is the penalty's **proximal map**: it minimises the penalty plus a round bowl. That makes ISTA a
# **proximal gradient** method.

# %% [markdown] slideshow={"slide_type": "skip"}
# The next figure has one coefficient, with $\ell(\beta)=(\beta-2)^2+2|\beta|$. The slider ηL is the step size
# as a multiple of $1/L$. The right panel takes the same step by the formula, and its green band is
# $|v|\le\lambda\eta$. You can drag the iterate along the loss.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One step, in one dimension
#
# **Predict.** Past ηL = 1 the dashed curve dips below the loss. Must the loss rise?


# %% jupyter={"source_hidden": true} jupyterlab-deck={"layer": "slide"}
# Figure: the bowl over the loss, beside the same step as a soft threshold
@live(beta=slider("β", -1, 3.6, 3.4, step=0.1), size=slider("ηL", 0.1, 2.5, 0.4, step=0.1))
def bowl(ax, rule):
    """The loss and ISTA's bowl at one iterate, beside the soft threshold that finds its bottom."""
    b, lam, L = 2, 2, 2
    grid = np.linspace(-2, 5, 71)  # one of these is 0, so the corner is sharp

    def loss(beta):
        return (beta - b) ** 2 + lam * np.abs(beta)

    ax.fill_between(grid, -5, loss(grid), color="0.94", lw=0)
    ax.plot(grid, loss(grid), color="0.2", label="loss ℓ")
    plot_model = pen(ax, "--", color=BLUE, label="bowl + penalty")
    ax.set(xlim=(-2, 5), ylim=(-5, 16), xlabel="β", yticks=range(0, 16, 5))
    drag(ax, x="beta")

    plot_threshold = pen(rule, color=GREEN, label="soft threshold")
    rule.plot([-2, 5], [-2, 5], ":", color=GREY, lw=1.2, label="no threshold")
    rule.axhline(0, color=GREY, lw=0.6)
    rule.set(xlim=(-3, 7.6), ylim=(-2, 5), aspect="equal")
    rule.set(xlabel="v, after the gradient step", ylabel="next β")
    legend_above(ax, rule)

    def frame(beta, size):
        eta, gradient = size / L, 2 * (beta - b)
        v = beta - eta * gradient
        following = soft_threshold(v, lam * eta)

        def model(at):
            move = at - beta
            return (beta - b) ** 2 + gradient * move + move**2 / (2 * eta) + lam * np.abs(at)

        ax.fill([grid[0], *grid, grid[-1]], [99, *model(grid), 99], color=BLUE, alpha=0.1, lw=0)
        plot_model(grid, model(grid))
        ax.plot([following] * 2, [model(following), loss(following)], ":", color=ORANGE)
        ax.plot(following, model(following), "o", color=ORANGE, mfc="white", ms=6)
        ax.plot([beta, beta], [loss(beta), 16], color=BLUE, lw=0.6, alpha=0.5)
        ax.plot(beta, loss(beta), "o", color=BLUE, ms=10, mec="white")
        ax.plot(following, loss(following), "D", color=ORANGE, ms=9, mec="white")
        ax.text(beta, loss(beta) + 1.2, "now", color=BLUE, ha="right" if beta > 1 else "left")
        side = "left" if following > 1 else "right"
        ax.text(following, loss(following) - 2, " next ", color=RED, ha=side)

        a = lam * eta
        bends = np.array([-9, -a, a, 9])
        rule.fill([-a, a, a, -a], [-2, -2, 5, 5], color=GREEN, alpha=0.12, lw=0)
        plot_threshold(bends, soft_threshold(bends, a))
        rule.plot(v, following, "D", color=ORANGE, ms=9, mec="white")

        lands = "exactly 0" if abs(following) < 1e-12 else f"{following:.2f}"
        change = round(loss(following) - loss(beta), 9)
        verb = "falls" if change < 0 else "rises" if change > 0 else "goes"
        return (
            f"The gradient step goes to v = {v:z.2f}, and the threshold gives {lands}. "
            f"The loss {verb} from {loss(beta):.2f} to {loss(following):.2f}."
        )

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **β = -1**. Where does the step land? <details><summary>Answer</summary>The **threshold gives exactly 0**. The bottom of the dashed curve is its corner whenever v falls in the green band.</details>
# 2. Set **ηL = 1**. What has become of the bowl? <details><summary>Answer</summary>It is the fit itself, so the **threshold gives 1.00**, the solution, from any start. That is a luxury of one dimension.</details>
# 3. Set **β = -1, ηL = 1.5**, and then **ηL = 2.5**. When does the loss rise? <details><summary>Answer</summary>Not at once. The first step overshoots, but the loss still **falls from 11.00 to 4.00**. The second overshoots so far that it **rises from 11.00 to 12.00**.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# A small $\eta$ makes a narrow bowl, and a short step. Past $1/L$ majorisation fails, though another
# argument shows that ISTA still descends and converges for any $\eta<2/L$. The usual choice is $1/L$.
#
# With several coefficients, one $\eta$ must serve every direction. The most curved sets its limit, and
# along a flat direction the steps are then tiny. FISTA, *fast* ISTA, lengthens them: it carries on past
# each iterate in the direction of the last move, and takes its next step from there.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## FISTA: take the same step from further ahead
#
# $$\begin{aligned}
# \beta^{(k)}&=\text{one ISTA step from }y^{(k)}&&\text{start with }y^{(1)}=\beta^{(0)}\\
# m_{k+1}&=\tfrac12\big(1+\sqrt{1+4m_k^2}\,\big)&&\text{start with }m_1=1\\
# y^{(k+1)}&=\beta^{(k)}+\tfrac{m_k-1}{m_{k+1}}\,(\beta^{(k)}-\beta^{(k-1)})
# \end{aligned}$$

# %% jupyterlab-deck={"layer": "slide"}
show_source(fista_steps)

# %% [markdown] slideshow={"slide_type": "skip"}
# This is **Nesterov acceleration**. The fraction that multiplies the last move is the **momentum**. It
# starts at zero and climbs toward one, by a rule that is chosen to make the proof work. A step costs
# about the same as ISTA's. The answer is $\beta^{(k)}$, and never the look-ahead point $y^{(k)}$.
#
# Two features that are nearly alike make the loss a long, flat valley, since one coefficient can stand
# in for the other. Below, the shading deepens as $\ell$ falls, and each dot is an iterate. Here λ is 2
# and $\eta=1/L$. You can drag the start in either panel, and play the iterations.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The valley
#
# **Predict.** FISTA will get to the star first: will it stop, or run past?


# %% jupyter={"source_hidden": true} jupyterlab-deck={"layer": "slide"}
# Figure: the paths of ISTA and FISTA, on the contours of the loss
@live(
    start1=slider("start β₁", -1.5, 3, -1.5, step=0.3),
    start2=slider("start β₂", -0.6, 3, 0.6, step=0.3),
    correlation=choice("correlation", [0.5, 0.95], 0.95),
    k=int_slider("iteration", 0, 40, 14, step=2, play=True),
)
def valley(left, right):
    """The paths of ISTA and of FISTA from one start, on the contours of the loss."""
    b, lam = [2.7, 1], 2
    racers = [(left, "ISTA", ista_steps, BLUE), (right, "FISTA", fista_steps, RED)]
    for ax, name, _, colour in racers:
        draw_plane(ax, (-2.1, 4.7), (-1, 3.8))
        ax.text(4.5, 3.2, name, color=colour, size=17, weight="bold", ha="right", zorder=0)
        drag(ax, x="start1", y="start2")

    @lru_cache
    def landscape(correlation):
        """Walk outward from the solution along many rays, and note where each passes each level."""
        X, t = two_features(correlation, b)
        exact, rays, reach = lasso_solution(X, t, lam), ellipse(X), np.linspace(0, 4, 3000)
        points = exact.coef + reach[:, None, None] * rays
        loss = ((points @ X.T - t) ** 2).sum(axis=2) + lam * np.abs(points).sum(axis=2)
        levels = exact.final_loss + np.array([0.2, 0.5, 1, 1.6, 2.3, 3.1]) ** 2
        radii = np.array([np.interp(levels, along_ray, reach) for along_ray in loss.T])
        contours = [exact.coef + radius[:, None] * rays for radius in radii.T]
        return X, t, 1 / lipschitz(X), exact.coef, contours

    def frame(start1, start2, correlation, k):
        X, t, eta, solution, contours = landscape(correlation)
        start, report = np.array([start1, start2], float), []
        for ax, name, steps, colour in racers:
            path = np.array(list(islice(steps(start, X, t, lam, eta), k + 1)))
            shade(ax, contours, "#3F7F9F")
            ax.plot(*path.T, "o-", color=colour, lw=1.2, ms=4, mew=0)
            ax.plot(*path[-1], "o", color=colour, ms=10, mec="white", mew=1.3)
            ax.plot(*solution, "k*", ms=14, mec="white", mew=0.6)
            away = np.linalg.norm(path[-1] - solution)
            report.append(f"{name} is at {point(path[-1])}, {away:.2f} away")
        return f"The solution is the star, {point(solution)}. {report[0]}. {report[1]}."

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **iteration = 28**, and then **iteration = 40**. Where is FISTA? <details><summary>Answer</summary>It overshoots: **FISTA is at (2.35, 0.32), 0.23 away** on the far side. Then it swings back, while **ISTA is at (1.51, 1.16), 0.95 away** and still crawling.</details>
# 2. Set **start β₂ = 3, iteration = 2**, and then **iteration = 10**. Why does the path run along the axis? <details><summary>Answer</summary>The axis is a crease in the loss, and **ISTA is at (0, 3.02)** on it. The threshold holds β₁ at zero until the fit's slope along it exceeds λ. Then it lets go, and **ISTA is at (0.32, 2.36)**.</details>
# 3. Set **correlation = 0.5**. Does momentum still pay? <details><summary>Answer</summary>Hardly. With no flat direction, **ISTA is at (2.03, 0.34), 0.01 away** already.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# The first step drops nearly to the floor of the valley. There the slope is slight, and ISTA's dots
# crowd together. FISTA's stay apart, because it keeps the speed that it has gathered. For the same
# reason it runs past the star.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How fast?
#
# With $\eta=1/L$, Beck and Teboulle proved two **bounds** on the **excess** loss:
#
# $$\text{ISTA:}\quad\ell(\beta^{(k)})-\ell^*\le\frac{L\,\lVert\beta^{(0)}-\beta^*\rVert^2}{2k}$$
#
# $$\text{FISTA:}\quad\ell(\beta^{(k)})-\ell^*\le\frac{2L\,\lVert\beta^{(0)}-\beta^*\rVert^2}{(k+1)^2}$$
#
# Ten times the work divides ISTA's bound by ten, and FISTA's by about a hundred.
#
# We test them by fitting $x,x^2,\dots$ to a noisy line. Powers look alike, so the valleys are very flat.

# %% [markdown] slideshow={"slide_type": "skip"}
# The data is 20 noisy points on the line $t=0.1+1.3x$. The columns of $X$ are the powers of $x$, up to
# the **degree**. `ista` and `fista` centre the data, run the code above from zero, and recover the
# intercept from the means. `lasso_solution` finds $\beta^*$ by another method, which ends in finitely many
# steps and checks its answer.

# %% slideshow={"slide_type": "skip"}
x = np.linspace(0, 1, 20)
line = 0.1 + 1.3 * x
t = line + np.random.default_rng(22).normal(0, 0.1, len(x))
X = powers(x, 9)

print("ISTA: ", ista(X, t, lam=0.2, n_iter=50))
print("FISTA:", fista(X, t, lam=0.2, n_iter=50))
print("exact:", lasso_solution(X, t, lam=0.2))

# %% [markdown] slideshow={"slide_type": "skip"}
# Neither has arrived yet. The race's left panel draws their losses, and its right panel subtracts $\ell^*$ to
# show what is left. Both of that panel's axes are logarithmic, so a bound like $1/k$ is a straight line,
# and one like $1/k^2$ is twice as steep. An excess that is only rounding is drawn flat along the bottom.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The race
#
# **Predict.** On the left, neither loss seems ever to rise. Will the right panel agree?


# %% jupyter={"source_hidden": true} jupyterlab-deck={"layer": "slide"}
# Figure: both losses, and their excess under both bounds
@live(
    x=x,
    t=t,
    lam=log_slider("λ", 0.001, 1, 0.2, per_decade=3),
    degree=int_slider("degree", 1, 10, 9),
    n_iter=log_slider("iterations", 100, 10_000, 1000, per_decade=2, play=True),
    answer=answer_buttons(),
)
def race(ax, excess, x, t):
    """The losses of ISTA and FISTA, beside their excess over the least loss, under both bounds."""
    features = powers(to_unit(x), 10)
    highest = np.sum((t - t.mean()) ** 2)  # the loss at the start
    lowest = lasso_solution(features, t, 1e-5 * lam_max(features, t)).final_loss
    floor = 10 ** np.round(np.log10(highest or 1) - 11)  # less than this is rounding noise
    ax.set(ylim=padded([lowest, highest]), ylabel="loss ℓ")
    ax.yaxis.set_major_formatter("{x:.7g}")
    excess.set(yscale="log", ylim=(floor / 5, 1e13 * floor), ylabel="excess ℓ − ℓ*")
    styles = {"ISTA": {"color": BLUE, "ls": "--"}, "FISTA": {"color": RED, "ls": "-"}}
    plot_loss = {name: pen(ax, **style, label=name) for name, style in styles.items()}
    plot_least = pen(ax, color=GREY, lw=1, label="ℓ*")
    plot_excess = {name: pen(excess, **style, lw=1.6, label=name) for name, style in styles.items()}
    excess.plot([], [], ":", color=GREY, lw=1.5, label="their bounds")
    for panel in (ax, excess):
        panel.set_xscale("symlog", linthresh=1, linscale=0.3)  # logarithmic, with room for k = 0
        panel.set(xlim=(0, 10_000), xlabel="iteration k")
        panel.xaxis.set_major_formatter("{x:g}")
        panel.minorticks_off()
    legend_above(ax, excess)

    @lru_cache(32)
    def run(lam, degree, n_iter):
        X = features[:, :degree]
        exact = lasso_solution(X, t, lam)
        losses = {"ISTA": ista(X, t, lam, n_iter).loss, "FISTA": fista(X, t, lam, n_iter).loss}
        return losses, exact.final_loss, lipschitz(X) * (exact.coef @ exact.coef)

    def frame(lam, degree, n_iter, answer):
        losses, least, reach = run(lam, degree, round(n_iter))
        k = np.geomspace(1, 10_000, 20)
        bounds = {"ISTA": reach / (2 * k), "FISTA": 2 * reach / (k + 1) ** 2}
        plot_least([0, 10_000], [least, least])
        report = []
        for name, loss in losses.items():
            plot_loss[name](loss)
            if name == "FISTA" and answer == "hidden":
                report.append("FISTA's excess is hidden until you show the answer.")
                continue
            above = np.maximum(loss - least, floor)
            rises = np.diff(above) > floor / 100
            climbing = np.r_[rises, False] | np.r_[False, rises]  # both ends of each rise
            excess.plot(k, bounds[name], ":", color=styles[name]["color"], lw=1.5)
            plot_excess[name](above)
            excess.plot(np.where(climbing, above, np.nan), "k", lw=1.4)
            rose = "rose (in black)" if rises.any() else "never rose"
            last = rounded(loss[-1] - least, floor)
            report.append(f"{name} {rose}, and its last excess is {last}.")
        return " ".join(report)

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **answer = shown**. Does FISTA's loss ever rise? <details><summary>Answer</summary>Again and again: **FISTA rose (in black), and its last excess is below 1e-10** all the same. Each ripple is an overshoot, as in the valley.</details>
# 2. Set **answer = shown, λ = 0.001, iterations = 10000**. How far apart do they end? <details><summary>Answer</summary>**ISTA never rose, and its last excess is 0.0037**. FISTA ends about four orders of magnitude lower. A small λ keeps more of the look-alike powers, and both are slower.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# A bound is a promise about the worst case, and a curve may plunge far beneath it. Once a method has
# settled on the solution's zeros and signs, what remains is a smaller, smooth problem. If the columns
# that are kept are independent, the excess then shrinks by a roughly constant factor per step, ripples
# aside. That is called **linear convergence**. On these axes it is the plunge, and not a straight line.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Take-aways
#
# - The corners of $\lVert\beta\rVert_1$ make **exact zeros**, and the **soft threshold** finds them.
# - **ISTA** is a gradient step and then $T_{\lambda\eta}$. It minimises the penalty plus a bowl, which lies above the fit when $\eta\le1/L$.
# - Features that look alike make a flat **valley**, along which ISTA crawls.
# - **FISTA** adds momentum: a bound of $1/k^2$ in place of $1/k$, at the price of overshooting.
#
# Next: a fit plus λ times a size once more, where the size is a decision tree's number of leaves.

# %% [markdown] slideshow={"slide_type": "skip"}
# **Practise** with [worksheet 2](exercises/02_lasso_ista_fista.ipynb). If you compare with
# scikit-learn, its `alpha` is $\lambda/(2N)$. Its `Lasso` uses **coordinate descent**, which solves the
# one-coefficient problem for each $\beta_j$ in turn.
#
# **If you have the assignment handout:** it calls the threshold a projection onto the ℓ1 ball, our
# diamond. $T_a(v)$ is indeed the nearest point to $v$ in the diamond of size $\lVert T_a(v)\rVert_1$, but that size
# depends on $v$. Projecting onto one fixed diamond is a different algorithm.

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Going further: fitting a polynomial
#
# What do the race's fits look like? A model **overfits** when it follows the noise, and **underfits**
# when it misses the trend. This figure draws an iterate together with the solution. The axis of the
# coefficients is linear near zero and logarithmic beyond. A hollow marker is an exact zero.
#
# **Predict.** At λ = 0.001, 10,000 steps bring ISTA's loss close to the least: will it have the solution's zeros?


# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Figure: the fit and its coefficients, for an iterate and for the solution
@live(
    x=x,
    t=t,
    truth=line,
    names=("x", "t"),
    lam=log_slider("λ", 1e-6, 10, 1e-4, per_decade=2),
    degree=int_slider("degree", 1, 10, 9),
    method=choice("method", ["ISTA", "FISTA"]),
    n_iter=log_slider("iterations", 10, 10_000, 1000, per_decade=1, play=True),
)
def polynomial_fit(ax, sizes, x, t, truth, names):
    """An iterate and the exact solution: their curves, beside their coefficients."""
    drawn = np.random.default_rng(0).permutation(len(x))[:1000]  # more would only be a blur
    note = f" Only {len(drawn):,} of the {len(x):,} points are drawn; all are fitted."
    ax.plot(x[drawn], t[drawn], "o", color=RED, ms=6 if len(x) < 100 else 2.5, label="data")
    if truth is not None:
        ax.plot(x, truth, color=BLUE, lw=1.2, label="truth")
    ax.set(xlim=padded(x), ylim=padded(t, 0.15))
    ax.set(xlabel=plain(short(names[0], 30)), ylabel=plain(short(names[1], 24)))
    ax.yaxis.set_major_formatter("{x:.9g}")
    plot_solution = pen(ax, "k", lw=1.8, label="solution")
    plot_iterate = pen(ax, "--", color=GREEN, label="iterate")

    unit = 10 ** np.floor(np.log10(np.ptp(t) or 1))
    sizes.set_yscale("symlog", linthresh=unit / 10)
    sizes.set(ylim=(-1e4 * unit, 1e4 * unit), yticks=unit * np.array([-1e3, -10, 0, 10, 1e3]))
    sizes.yaxis.set_major_formatter("{x:g}")
    sizes.set(xlim=(0.4, 10.6), xticks=range(1, 11), xlabel="power", ylabel="coefficient")
    sizes.grid(True)
    solution_marks = {"color": "black", "marker": "o", "ms": 8, "ls": ""}
    iterate_marks = {"color": GREEN, "marker": "D", "ms": 7, "ls": ""}
    sizes.plot([], [], **solution_marks, label="solution")
    sizes.plot([], [], **iterate_marks, label="iterate")
    legend_above(ax, sizes)
    features, grid = powers(to_unit(x), 10), np.linspace(x.min(), x.max(), 80)

    def draw_coefficients(coef, shift, marks):
        places, kept = np.arange(1, len(coef) + 1) + shift, coef != 0
        sizes.plot(places[kept], coef[kept], **marks)
        sizes.plot(places[~kept], coef[~kept], **marks, mfc="white")

    def frame(lam, degree, method, n_iter):
        X, on_grid = features[:, :degree], powers(to_unit(grid), degree)
        run = {"ISTA": ista, "FISTA": fista}[method](X, t, lam, round(n_iter))
        exact = lasso_solution(X, t, lam)
        plot_solution(grid, exact.predict(on_grid))
        plot_iterate(grid, run.predict(on_grid))
        draw_coefficients(exact.coef, -0.17, solution_marks)
        draw_coefficients(run.coef, 0.17, iterate_marks)
        excess = (run.final_loss - exact.final_loss) / (exact.final_loss or 1)
        return (
            f"{method} keeps {np.count_nonzero(run.coef)} of {degree} powers, and its loss is "
            f"{excess:z.1%} above the least. "
            f"The solution keeps {(np.flatnonzero(exact.coef) + 1).tolist() or 'none'}."
            f"{note if len(drawn) < len(x) else ''}"
        )

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **λ = 0.001, iterations = 10000**. Has ISTA found the zeros? <details><summary>Answer</summary>No. **ISTA keeps 9 of 9** powers, though its loss is only **2.5% above** the least. The **solution keeps [1, 2, 3, 7, 9]**.</details>
# 2. Set **λ = 0.001, iterations = 10000, method = FISTA**. Is it any closer? <details><summary>Answer</summary>Much closer: **FISTA keeps 5 of 9** powers, and its loss is **0.0% above** the least.</details>
# 3. Set **λ = 1e-06**, then **λ = 0.3**, then **λ = 3**. What does the black curve do? <details><summary>Answer</summary>First it overfits: the **solution keeps [1, 2, 3, 4, 5, 7, 8, 9]**. Then it finds the line: the **solution keeps [1].** At the largest λ it is far too flat, and underfits.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# At small λ the solution bends to follow the noise, with large coefficients that nearly cancel. The
# iterate bends less: its coefficients started from zero and have not had time to grow. Stopping early
# acts as a second penalty. **An iterate is not the solution**, so do not judge the Lasso's zeros
# from one.
#
# We chose a draw of the noise on which a middling λ keeps only $x$. On many others the same λ keeps
# other powers, because they look so much alike.

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Going further: choosing the penalty
#
# The diabetes data records ten measurements of each patient, and how far the disease had gone a year
# later. *bmi* is body mass index, *bp* is blood pressure and *s1* to *s6* are blood tests. We use the
# first 100 patients. The penalty treats all coefficients alike, so we first scale each centred column
# to length one.


# %% slideshow={"slide_type": "skip"}
def unit_columns(X):
    centred = centre(X)[0]
    lengths = np.linalg.norm(centred, axis=0)
    return centred / np.where(lengths > 0, lengths, 1)


measures = ["age", "sex", "bmi", "bp", "s1", "s2", "s3", "s4", "s5", "s6"]
patients, progress = load_table(data_folder() / "diabetes.csv", measures, "progression")
patients, progress = unit_columns(patients[:100]), progress[:100]

# %% [markdown] slideshow={"slide_type": "skip"}
# The **path** is the solution as a function of λ. It ends at $\lambda_{\max}=2\max_j|X_j^\top t|$: from
# there upward a step from zero is thresholded back to zero, so no coefficient is left.
#
# To choose a point on the path, use **cross-validation**: deal the rows into ten **folds**, fit on nine,
# measure the squared error on the one held out, and average over all ten choices. The fit term sums
# over rows, so with fewer rows we scale λ to match.


# %% slideshow={"slide_type": "skip"}
def held_out_error(X, t, lam):
    fold, total = np.arange(len(t)) % 10, 0
    for held in (fold == number for number in np.unique(fold)):
        fit = lasso_solution(X[~held], t[~held], lam * np.mean(~held))
        total += np.sum((fit.predict(X[held]) - t[held]) ** 2)
    return total / len(t)


def lasso_path(X, t, lams):
    fits = [lasso_solution(X, t, lam) for lam in lams]
    return {
        "X": X,
        "t": t,
        "lams": np.array(lams),
        "coefs": np.array([fit.coef for fit in fits]),
        "training": [np.mean((fit.predict(X) - t) ** 2) for fit in fits],
        "held_out": [held_out_error(X, t, lam) for lam in lams],
    }


# %% [markdown] slideshow={"slide_type": "skip"}
# Read the left panel from right to left: as λ falls, the measurements enter. You can drag the upright
# line in either panel.
#
# **Predict.** The training error is least with all ten measurements: is the held-out error too?

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Figure: the path, and the training and held-out errors
penalty = log_slider("λ", 1, 1200, 300)


@live(
    names=measures,
    **lasso_path(patients, progress, penalty.stops),
    lam=penalty,
    answer=answer_buttons(),
)
def path(ax, errors, names, X, t, lams, coefs, training, held_out):
    """Each coefficient of the solution against λ, beside the training and held-out errors."""
    names = [short(name, 16) for name in names]
    colours = [COLOURS[j % len(COLOURS)] for j in range(len(names))]
    for j, coef in enumerate(coefs.T):
        ax.plot(lams, coef, "-" if j < len(COLOURS) else "--", color=colours[j], lw=1.6)
    low, high = padded(coefs)
    # Name the ten largest coefficients in a margin at the left, in the order of their heights.
    named = sorted(np.argsort(-np.abs(coefs[0]))[:10], key=lambda j: coefs[0, j])
    for rank, j in enumerate(named):
        height = low + (high - low) * (rank + 0.5) / len(named)
        ax.plot([lams[0] / 2, lams[0]], [height, coefs[0, j]], ":", color=colours[j], lw=1)
        label = plain(names[j])
        ax.text(lams[0] / 2.2, height, label, color=colours[j], size=11, ha="right", va="center")
    margin = 10 ** (0.5 + 0.18 * max(map(len, names)))
    errors.plot(lams, training, "--", color=BLUE, label="training")
    plot_held_out = pen(errors, color=RED, label="held out")
    legend_above(errors)
    for panel in (ax, errors):
        panel.set(xscale="log", xlabel="λ")
        panel.minorticks_off()
        panel.yaxis.set_major_formatter("{x:g}")
        drag(panel, x="lam")
    ax.set_xticks([tick for tick in errors.get_xticks() if lams[0] <= tick <= lams[-1]])
    ax.set(xlim=(lams[0] / margin, lams[-1] * 1.2), ylim=(low, high), ylabel="coefficient")
    errors.set(xlim=(lams[0] / 1.2, lams[-1] * 1.2), ylim=padded(training + held_out))
    errors.set(ylabel="mean squared error")

    def frame(lam, answer):
        cursor(ax, lam)
        cursor(errors, lam)
        kept = [names[j] for j in np.flatnonzero(lasso_solution(X, t, lam).coef)]
        listed = ", ".join(kept[:6]) + (" and more" if len(kept) > 6 else "")
        caption = f"The solution keeps {len(kept)} of {len(names)}: {listed or 'none'}."
        if answer == "hidden":
            return f"{caption} The held-out error is hidden until you show the answer."
        best = np.argmin(held_out)
        plot_held_out(lams, held_out)
        errors.plot(lams[best], held_out[best], "o", color=RED, ms=9)
        return (
            f"{caption} The held-out error is about {np.interp(lam, lams, held_out):.4g}, "
            f"and on this range is least at λ = {lams[best]:g}."
        )

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **λ = 1000**, and then **λ = 400**. Which measurements enter first? <details><summary>Answer</summary>At first the solution **keeps 0 of 10**, and then it **keeps 2 of 10: bmi, s5**. The path shows that s5 came first.</details>
# 2. Set **answer = shown, λ = 1**, and then **λ = 80**. Are more measurements better? <details><summary>Answer</summary>No. The first **keeps 10 of 10** and its held-out **error is about 3736**. The second **keeps 6 of 10** and its **error is about 3042**.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# Too large a λ underfits, and too small a λ overfits. The training error cannot show the second, since
# it only ever falls as λ does. We took few patients to make this plain: with all of them there is too
# little overfitting to see.

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Going further: knowing when to stop
#
# In real work nobody hands us $\ell^*$, so we must judge by the residual $r=t-X\beta$. Call $2X_j^\top r$,
# the fit's downhill slope along $\beta_j$, the **pull** on that coefficient.
#
# Multiply the residual by a number up to one, so that no pull exceeds λ in size. Call the result $\theta$, and
# hold it fixed. For any $\beta$ and its $r$, expanding $\lVert r-\theta\rVert^2\ge0$ gives
# $\lVert r\rVert^2\ge2\theta^\top(t-X\beta)-\lVert\theta\rVert^2$. Now add the penalty:
#
# $$\ell(\beta)\;\ge\;2\theta^\top t-\lVert\theta\rVert^2+\big(\lambda\lVert\beta\rVert_1-2\theta^\top X\beta\big)
# \;\ge\;2\theta^\top t-\lVert\theta\rVert^2 .$$
#
# The bracket is never negative, because no entry of $2X^\top\theta$ exceeds λ in size. What is left is
# the **dual function** at $\theta$, a floor even under $\ell^*$. The loss minus that floor is the
# **duality gap**, and the excess can never be larger.


# %% slideshow={"slide_type": "skip"}
def duality_gap(beta, X, t, lam):
    r = t - X @ beta
    theta = r * lam / max(lam, np.abs(2 * X.T @ r).max())
    return r @ r + lam * np.abs(beta).sum() - (2 * theta @ t - theta @ theta)


# %% [markdown] slideshow={"slide_type": "skip"}
# The figure runs FISTA on the diabetes data. On the left, the axis is logarithmic outside the band. On
# the right, FISTA's gap and excess are jagged, so each is drawn as its least value so far.
# You can drag the upright line, or play the iterations.
#
# **Predict.** At a least-squares fit every pull is zero: where will the Lasso's pulls end?


# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Figure: each coefficient's pull, beside the duality gap
@live(
    X=patients,
    t=centre(progress)[0],
    names=measures,
    lam=log_slider("λ", 50, 500, 100, per_decade=6),
    k=int_slider("iteration", 0, 100, 1, play=True),
)
def optimality(ax, gaps, X, t, names):
    """The pull on each coefficient against ±λ, beside the duality gap and the true excess."""
    places, floor = np.arange(len(names)), 1e-6
    ax.axhspan(-1, 1, color=GREEN, alpha=0.12, lw=0)
    ax.axhline(0, color=GREY, lw=0.6)
    ax.set_yscale("symlog", linthresh=1, linscale=1.2)
    ax.set_xticks(places, names, size=12)
    ax.set_yticks([-10, -1, 0, 1, 10], ["−10λ", "−λ", "0", "λ", "10λ"])
    ax.set(xlim=(-0.6, len(names) - 0.4), ylim=(-25, 25), ylabel="pull")
    plot_sign = {
        1: pen(ax, "^", color=BLUE, ms=10, label="βⱼ > 0"),
        -1: pen(ax, "v", color=RED, ms=10, label="βⱼ < 0"),
        0: pen(ax, "ko", mfc="white", ms=8, label="βⱼ = 0"),
    }
    gaps.set(yscale="log", xlim=(-2, 102), ylim=(floor / 3, 1e6), xlabel="iteration")
    gaps.set(ylabel="least so far")
    plot_gap = pen(gaps, color=PURPLE, label="duality gap")
    plot_excess = pen(gaps, "k--", lw=1.6, label="excess ℓ − ℓ*")
    legend_above(ax, gaps)
    drag(gaps, x="k")

    @lru_cache
    def run(lam):
        fit = fista(X, t, lam, 100)
        gap = [duality_gap(beta, X, t, lam) for beta in fit.iterates]
        excess = fit.loss - lasso_solution(X, t, lam).final_loss
        return fit.iterates, np.minimum.accumulate(gap), np.minimum.accumulate(excess)

    def frame(lam, k):
        iterates, gap, excess = run(lam)
        pull, signs = 2 * X.T @ (t - X @ iterates[k]) / lam, np.sign(iterates[k])
        for sign, plot in plot_sign.items():
            plot(places[signs == sign], pull[signs == sign])
        plot_gap(np.maximum(gap, floor))
        plot_excess(np.maximum(excess, floor))
        cursor(gaps, k)
        return (
            f"The strongest pull is {np.abs(pull).max():.2f}λ, and {np.count_nonzero(signs)} of "
            f"{len(names)} coefficients are non-zero. The least gap so far is "
            f"{rounded(gap[k], floor)}, and the least excess is {rounded(excess[k], floor)}."
        )

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **iteration = 100**. Where have the markers gone? <details><summary>Answer</summary>The **strongest pull is 1.00λ**. Each triangle sits on the edge of the band that matches its sign, and the zeros lie inside.</details>
# 2. Set **iteration = 30**. Is the gap a close estimate of the excess? <details><summary>Answer</summary>No, a cautious one: the **gap so far is 170**, where the **least excess is 0.1**. Stopping when the gap is small is safe, but late.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# At the solution the penalty balances every pull. Away from zero its slope is $\pm\lambda$. At the corner
# any slope from $-\lambda$ to $\lambda$ gives a line that stays under it, and each such slope is a
# **subgradient**. So $\beta$ is a solution exactly when zero is a subgradient of $\ell$:
#
# $$2X_j^\top r=\lambda\operatorname{sign}(\beta_j)\ \text{ where }\beta_j\ne0,\qquad
# |2X_j^\top r|\le\lambda\ \text{ where }\beta_j=0 .$$
#
# These are the Lasso's **KKT conditions**, after Karush, Kuhn and Tucker. They are the test that
# `lasso_solution` makes of its own answer. When they hold, $\theta=r$ and the gap is zero.

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Going further: longer steps
#
# Let $e_k$ be the part of $\beta^{(k)}-\beta^*$ along the most curved direction. Leaving the threshold aside, a
# step multiplies this error by $1-\eta L$, which is why ISTA's guarantee needs $\eta<2/L$. We return to the
# polynomial, with λ at 0.001, and say that a run has **diverged** when it ends with a higher loss than it
# began with. The right panel shows where a run ends, for every step size. You can drag its upright line.
#
# **Predict.** As the step grows, does FISTA break before ISTA, with it, or after it?

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Figure: both losses as the step grows
step = slider("ηL", 0.5, 2.2, 1, step=0.05)


def run_with_step(name, X, t, size):
    return {"ISTA": ista, "FISTA": fista}[name](X, t, 0.001, 300, step=size / lipschitz(X))


final_losses = {
    name: np.array([run_with_step(name, X, t, size).final_loss for size in step.stops])
    for name in ("ISTA", "FISTA")
}


@live(X=X, t=t, sizes=step.stops, finals=final_losses, size=step, answer=answer_buttons())
def step_size(ax, sweep, X, t, sizes, finals):
    """Both losses at one step size, beside the last loss at every step size."""
    least = lasso_solution(X, t, 0.001).final_loss
    styles = {"ISTA": {"color": BLUE, "ls": "--"}, "FISTA": {"color": RED, "ls": "-"}}
    plot_run = {name: pen(ax, **style, label=name) for name, style in styles.items()}
    plot_sweep = {name: pen(sweep, **style, label=name) for name, style in styles.items()}
    ax.set(xlim=(0, 300), xlabel="iteration", ylabel="excess ℓ − ℓ*")
    sweep.set(xlim=(0.45, 2.25), xlabel="ηL", ylabel="excess after 300 steps")
    for panel in (ax, sweep):
        panel.set(yscale="log", ylim=(5e-4, 30))
        panel.minorticks_off()
    legend_above(ax)
    drag(sweep, x="size")

    def frame(size, answer):
        cursor(sweep, size)
        report = []
        for name in styles:
            run = run_with_step(name, X, t, size)
            plot_run[name](on_log_axis(run.loss - least))
            ending = f"ends {rounded(run.final_loss - least)} above ℓ*"
            report.append(f"{name} {'diverged' if run.diverged else ending}.")
            if name == "ISTA" or answer == "shown":
                plot_sweep[name](sizes, on_log_axis(finals[name] - least))
        if answer == "hidden":
            report.append("FISTA's curve on the right is hidden until you show the answer.")
        return " ".join(report)

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **answer = shown, ηL = 1.3**, and then **ηL = 1.4**. What happens to FISTA? <details><summary>Answer</summary>First **FISTA ends 0.0024 above** the least loss, and then **FISTA diverged**. ISTA is still fine.</details>
# 2. Set **answer = shown, ηL = 1.95**, and then **ηL = 2.05**. Where is ISTA's limit? <details><summary>Answer</summary>Between the two: first **ISTA ends 0.012 above** the least loss, and then **ISTA diverged**.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# A longer step gains a little, and then loses everything. FISTA's guarantee needs $\eta\le1/L$. Once its
# momentum is near one, the look-ahead point has the error $2e_k-e_{k-1}$, and so
#
# $$e_{k+1}=(1-\eta L)(2e_k-e_{k-1}).$$
#
# Try $e_k=(-1)^k$, an error that flips its sign and never shrinks: it fits when $\eta L=\frac43$. With any
# longer step the error grows. A large λ can put that off, by holding coefficients at zero.
#
# When $L$ is not known, **backtracking** finds a safe step: halve $\eta$ until the bowl is no lower than
# the fit at the new point.

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Going further: ADMM joins the race
#
# In lesson 1, ADMM gave the fit and the penalty a copy of the coefficients each, and pulled the copies
# together with a spring of stiffness $\rho$. That works here too. Call the copies $\beta$ and $z$, and let $u$ be the
# multiplier divided by $\rho$, which is ADMM's *scaled form*. Where ridge shrank $z$, the Lasso thresholds it:
#
# $$\begin{aligned}
# \beta&\leftarrow(2X^\top X+\rho I)^{-1}\big(2X^\top t+\rho\,(z-u)\big)\\
# z&\leftarrow T_{\lambda/\rho}(\beta+u)\\
# u&\leftarrow u+\beta-z
# \end{aligned}$$


# %% slideshow={"slide_type": "skip"}
def lasso_admm_steps(X, t, lam, rho):
    z = u = np.zeros(X.shape[1])
    A = cho_factor(2 * X.T @ X + rho * np.eye(X.shape[1]))  # cho_solve(A, b) is A⁻¹b
    fixed = 2 * X.T @ t
    while True:
        yield z
        beta = cho_solve(A, fixed + rho * (z - u))
        z = soft_threshold(beta + u, lam / rho)
        u = u + beta - z


# %% [markdown] slideshow={"slide_type": "skip"}
# The answer is $z$, the copy with the exact zeros. The figure runs all three on the polynomial. Its
# iteration axis is not logarithmic, so linear convergence shows as a straight line.
#
# **Predict.** With this stiff spring ADMM is about as slow as ISTA: can another ρ beat FISTA?


# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Figure: the excess of ADMM, ISTA and FISTA
@live(
    X=centre(X)[0],
    t=centre(t)[0],
    lam=log_slider("λ", 0.001, 1, 0.05, per_decade=3),
    rho=log_slider("ρ", 0.001, 100, 20, per_decade=3),
)
def admm_race(ax, X, t):
    """The excess loss of ADMM, ISTA and FISTA against the iteration."""
    n_iter, target, floor = 500, 1e-6, 1e-10
    ax.axhline(target, color=GREY, lw=0.8)
    ax.set(yscale="log", xlim=(0, n_iter), ylim=(floor / 5, 20))
    ax.set(xlabel="iteration", ylabel="excess ℓ − ℓ*")
    plot = {
        "ISTA": pen(ax, "--", color=BLUE, label="ISTA"),
        "FISTA": pen(ax, color=RED, lw=1.6, label="FISTA"),
        "ADMM": pen(ax, "-.", color=GREEN, label="ADMM"),
    }
    legend_above(ax)

    @lru_cache
    def rivals(lam):
        return {"ISTA": ista(X, t, lam, n_iter).loss, "FISTA": fista(X, t, lam, n_iter).loss}

    def frame(lam, rho):
        z = np.array(list(islice(lasso_admm_steps(X, t, lam, rho), n_iter + 1)))
        admm = ((z @ X.T - t) ** 2).sum(axis=1) + lam * np.abs(z).sum(axis=1)
        least, report = lasso_solution(X, t, lam).final_loss, []
        for name, loss in (rivals(lam) | {"ADMM": admm}).items():
            plot[name](np.maximum(loss - least, floor))
            settled = np.flatnonzero(loss - least >= target)[-1] + 1
            report.append(f"{name} {f'after {settled}' if settled <= n_iter else 'not yet'}")
        return f"Who stays under the grey line, and after how many steps? {', '.join(report)}."

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **ρ = 0.1**. Who wins now? <details><summary>Answer</summary>ADMM, easily. They stay under the line in this order: **ADMM after 32** steps, and **FISTA after 240**.</details>
# 2. Set **ρ = 0.001**. Is a weaker spring better still? <details><summary>Answer</summary>No. The copies are barely tied together, and the caption says **ADMM not yet** again.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# With a good $\rho$, ADMM is not held up by a flat valley, because each step solves a linear system with
# the fit's true curvature. But counting steps flatters it. This code first forms and factors a $D\times D$
# matrix, at a cost of order $ND^2+D^3$, and each step then costs about $D^2$. ISTA and FISTA only multiply
# by $X$ and $X^\top$, which stays cheap when $X$ is huge and sparse. And they have no $\rho$ to tune.

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Your own data
#
# In the notebook, this section draws the race, the path and the polynomial fit for a table of your own.

# %% [markdown] slideshow={"slide_type": "skip"} tags=["notebook-only"]
# Choose *Run ▸ Run All Cells* first. Then put your file in the `data` folder, and change the next two
# cells. Click the first of them, and choose *Run ▸ Run Selected Cell and All Below*.
#
# The path uses all the features that you name, and labels up to ten of them. The race and the polynomial
# fit use the first feature, rescaled to run from zero to one.

# %% slideshow={"slide_type": "skip"} tags=["notebook-only"]
FILE = "diabetes.csv"  # CSV, text with spaces between columns, or an .xlsx workbook
FEATURES = ["bmi", "bp", "s3", "s5"]  # names, or positions counted from 0
TARGET = "progression"

# %% slideshow={"slide_type": "skip"} tags=["notebook-only"]
ENCODING = "utf-8"  # Excel's plain CSV on Windows is often "cp1252"

# %% slideshow={"slide_type": "skip"} tags=["notebook-only"]
own_X, own_t, own_names, own_target = load_columns(
    data_folder() / FILE, FEATURES, TARGET, ENCODING, target_is="numbers"
)


# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"} tags=["notebook-only"]
# Figures: the race, the path and the polynomial fit, on your data
def own_penalty(X, t, decades, per_decade):
    """A λ slider that ends at the first power of ten from λ_max upward, and opens near its middle."""
    top = int(np.ceil(np.log10(lam_max(X, t) or 1)))
    low, high, opening = (float(f"1e{top - down}") for down in (decades, 0, decades // 2 + 1))
    return log_slider("λ", low, high, opening, per_decade)


own_x, own_scaled = own_X[:, 0], unit_columns(own_X)
own_powers = powers(to_unit(own_x), 10)
own_lam = own_penalty(own_scaled, own_t, decades=4, per_decade=6)

own_race = race.using(
    x=own_x,
    t=own_t,
    lam=own_penalty(own_powers, own_t, decades=5, per_decade=3),
    answer=answer_buttons("shown"),
)
own_choice = path.using(
    names=own_names,
    **lasso_path(own_scaled, own_t, own_lam.stops),
    lam=own_lam,
    answer=answer_buttons("shown"),
)
own_fit = polynomial_fit.using(
    x=own_x,
    t=own_t,
    truth=None,
    names=(own_names[0], own_target),
    lam=own_penalty(own_powers, own_t, decades=7, per_decade=3),
)

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Sources
#
# - The course's assignment handout, for the problem and its notation.
# - R. Tibshirani (1996), *Regression Shrinkage and Selection via the Lasso*, for the Lasso.
# - A. Beck and M. Teboulle (2009), *A Fast Iterative Shrinkage-Thresholding Algorithm for Linear
#   Inverse Problems*, for FISTA and both bounds.
# - S. Boyd, N. Parikh, E. Chu, B. Peleato and J. Eckstein (2011), *Distributed Optimization and
#   Statistical Learning via the Alternating Direction Method of Multipliers*, for ADMM on the Lasso.
# - B. Efron, T. Hastie, I. Johnstone and R. Tibshirani (2004), *Least Angle Regression*, for the
#   diabetes data.

# %% [markdown] slideshow={"slide_type": "skip"} tags=["notebook-only"]
# If *Run All Cells* brought you here, all the cells have run and the figures are live.
# [Go back to the start of the lesson.](#2.-The-Lasso-by-ISTA-and-FISTA)
