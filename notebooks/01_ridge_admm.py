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
# # 1. Ridge regression by ADMM
#
# **Can we minimise a sum of two terms while only ever handling one term at a time?**
#
# The alternating direction method of multipliers (ADMM) does just that. It is used when each term is
# easy and their sum is not, or when the data is spread over many machines.
#
# Ridge regression does not need it. But its exact answer is known, so we can check every step.

# %% [markdown] slideshow={"slide_type": "skip"}
# **You need** matrix products, gradients, eigenvalues and a little numpy.
#
# **In about 50 minutes you will learn to**
#
# - derive the three ADMM updates, and say what each part of them is for,
# - decide when to stop,
# - predict how fast the error falls, and tune the method to make it fall faster.

# %% [markdown] slideshow={"slide_type": "skip"} tags=["notebook-only"]
# **To begin**, choose *Run ▸ Run All Cells*. Until then the figures are only pictures. The code that
# draws a figure is folded away: click its first line to open it.

# %% [markdown] slideshow={"slide_type": "skip"}
# Make each prediction before you touch its figure. The arrow keys move a slider that you have
# clicked, one stop at a time.
#
# - **The lecture:** [the problem](#The-problem) · [one ADMM step](#One-ADMM-step) ·
#   [a price and a spring](#Why-both-a-price-and-a-spring) · [when to stop](#When-to-stop) ·
#   [how fast](#How-fast-the-error-falls) · [take-aways](#Take-aways)
# - **Going further:** [the best ρ](#Going-further:-where-the-rate-comes-from) ·
#   [tolerances](#Going-further:-absolute-and-relative-tolerances) ·
#   [a badly conditioned problem](#Going-further:-a-badly-conditioned-problem) ·
#   [many nodes](#Going-further:-many-nodes) · [reading Boyd](#Going-further:-reading-Boyd)
#
# | Notation | Meaning |
# |---|---|
# | $X$, $y$ | the data: $n$ rows of $d$ features, and $n$ targets |
# | $w$, $z$ | two copies of the $d$ weights; $w_k$ is $w$ after $k$ steps |
# | $w^*$ | the optimum: the weights that we are looking for |
# | $\lambda>0$ | how much large weights cost; `lam` in code |
# | $\rho>0$ | the penalty parameter: how hard ADMM pulls the copies together; `rho` in code |
# | $\beta$ | the multiplier: $d$ prices, one for each weight on which the copies can disagree |
# | $\lVert v\rVert$ | the length of a vector, $\sqrt{v^\top v}$; `norm(v)` in code |

# %% slideshow={"slide_type": "skip"}
import numpy as np
from numpy.linalg import norm, solve

from course_utils import (
    admm_rate,
    best_rho,
    choice,
    consensus_admm,
    int_slider,
    live,
    log_slider,
    powers,
    ridge_admm,
    ridge_solution,
    show_source,
)
from course_utils.algorithms import admm_steps, consensus_steps, contraction, curvatures
from course_utils.figures import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    cursor,
    drag,
    legend_above,
    on_log_axis,
    pen,
    rounded,
    use_style,
)

use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The problem
#
# Ridge regression minimises a fit plus λ times a size. Charging for size is called **regularisation**.
#
# $$\min_w\; \underbrace{\frac1n\lVert Xw-y\rVert^2}_{g(w):\ \text{the fit}}
# \;+\;\underbrace{\frac\lambda2\lVert w\rVert^2}_{h(w):\ \text{the size}}$$
#
# Both terms are **convex**: a chord between two points of the graph never passes below it. So
# wherever the gradient $\frac2n X^\top(Xw-y)+\lambda w$ is zero, we have the optimum:
#
# $$w^*=(2X^\top X+n\lambda I)^{-1}\,2X^\top y .$$

# %% [markdown] slideshow={"slide_type": "skip"}
# Regularisation keeps the weights from growing large just to follow noise in the data.
#
# Our data has just four rows and two features, so that the weights can be drawn as a point in a plane.
# We chose the numbers to make the two weights easy to tell apart.

# %% slideshow={"slide_type": "skip"}
X = np.array([[1, 0.5], [0.5, 1], [-1, -0.2], [0.2, -0.4]])
y = np.array([1.5, 0, -1.8, 1])

print("w* =", ridge_solution(X, y, lam=0.1).round(3))

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Give each term its own copy of the weights
#
# $$\min_{w,\,z}\; g(w)+h(z)\quad\text{subject to}\quad w=z$$
#
# Drop the constraint, and add two terms that steer the copies together. This is the **augmented Lagrangian**:
#
# $$L_\rho(w,z,\beta)=g(w)+h(z)+\underbrace{\beta^\top(w-z)}_{\text{a price}}
# +\underbrace{\frac\rho2\lVert w-z\rVert^2}_{\text{a spring}}$$
#
# **ADMM** minimises $L_\rho$ over $w$, then over $z$, then adjusts the price $\beta$, and repeats.

# %% [markdown] slideshow={"slide_type": "skip"}
# Think of $w$ as a buyer who pays $\beta$ per unit, and of $z$ as a seller who is paid the same. We
# look for the price at which both choose the same amount. The price is called a Lagrange
# **multiplier**, or the **dual variable**; $w$ and $z$ are the **primal** variables.
#
# The older **method of multipliers** minimises over both copies at once, which is as hard as the
# problem that we began with. Taking turns is what lets each step handle one term.
#
# **The $w$-step.** Hold $z$ and $\beta$ fixed, and set the gradient of $L_\rho$ in $w$ to zero:
#
# $$\tfrac2n X^\top(Xw-y)+\beta+\rho(w-z)=0,$$
#
# which rearranges to $(2X^\top X+n\rho I)\,w=2X^\top y+n\rho z-n\beta$.
#
# **The $z$-step.** Hold the *new* $w$ fixed, and do the same in $z$:
#
# $$\lambda z-\beta-\rho(w-z)=0,$$
#
# which rearranges to $(\lambda+\rho)\,z=\beta+\rho w$.
#
# **The $\beta$-step.** Add the force that the spring still exerts, $\rho(w-z)$, to the price. Where $w$
# is above $z$ the price rises, and that pushes the next $w$ down and the next $z$ up.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One ADMM step
#
# $$\begin{aligned}
# w_{k+1}&=(2X^\top X+n\rho I)^{-1}\,(2X^\top y+n\rho z_k-n\beta_k)\\
# z_{k+1}&=(\beta_k+\rho\,w_{k+1})/(\lambda+\rho)\\
# \beta_{k+1}&=\beta_k+\rho\,(w_{k+1}-z_{k+1})
# \end{aligned}$$
#
# The $w$-step sees no λ, and the $z$-step sees no data.

# %% jupyterlab-deck={"layer": "slide"}
show_source(admm_steps)

# %% [markdown] slideshow={"slide_type": "skip"}
# That is the very code that runs below. It starts from $w_0=z_0=\beta_0=0$. `yield` hands out the
# current values, called an **iterate**, and pauses until the next one is asked for. The matrix in the
# $w$-step never changes, so scipy's `cho_factor` breaks it into triangular (Cholesky) factors once,
# and `cho_solve` only solves with those.
#
# If you hold the course handout, trust the updates on this page: its printed $w$-step has a wrong sign,
# and its $z$-step uses the old $w$.
#
# `ridge_admm` checks its input, runs that code and keeps the iterates. The price moves until the copies
# agree:

# %% slideshow={"slide_type": "skip"}
run = ridge_admm(X, y, lam=0.1, rho=0.2, n_iter=19)

for k in (0, 1, 2, 19):
    w, z, beta = run.w[k].round(3), run.z[k].round(3), run.beta[k].round(3)
    print(f"k = {k:2}   w = {w!s:15}   z = {z!s:15}   β = {beta}")

# %% [markdown] slideshow={"slide_type": "skip"}
# The figure below draws that run, with one colour for each coordinate. Its title says *centralized*
# because one machine holds all the data. In every caption, "away" is the **relative error**
# $\lVert z-w^*\rVert/\lVert w^*\rVert$.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What λ and ρ do
#
# **Predict.** With a much stiffer spring, will the weights arrive sooner, later, or somewhere else?


# %% jupyter={"source_hidden": true} jupyterlab-deck={"layer": "slide"}
# Figure: each coordinate of w and z against its optimum
@live(X=X, y=y, lam=log_slider("λ", 0.01, 10, 0.1), rho=log_slider("ρ", 0.01, 20, 0.2))
def coordinates(ax, X, y):
    """Each coordinate of w and z, step by step, against its optimum."""
    ax.set(xlim=(-0.3, 19.3), ylim=(-1.4, 2.4), xticks=range(0, 20, 2), title="Centralized ADMM")
    ax.set(xlabel="iteration", ylabel="weight")
    pens = [
        (
            pen(ax, color=colour, marker=marker, ms=5, label=f"w, coord. {number}"),
            pen(ax, ":", color=colour, label=f"z, coord. {number}"),
            pen(ax, "--", color=colour, lw=1.2, label=f"optimum {number}"),
        )
        for number, colour, marker in [(1, BLUE, "o"), (2, RED, "s")]
    ]
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)

    def frame(lam, rho):
        run, best = ridge_admm(X, y, lam, rho, 19), ridge_solution(X, y, lam)
        for j, (plot_w, plot_z, plot_optimum) in enumerate(pens):
            plot_w(run.w[:, j])
            plot_z(run.z[:, j])
            plot_optimum([0, 19], [best[j], best[j]])
        away = norm(run.z[-1] - best) / norm(best)
        return (
            f"The optimum is ({best[0]:.3f}, {best[1]:z.3f}). After 19 steps z is {away:.1%} away."
        )

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **ρ = 20**. Does a stiffer spring get there sooner? <details><summary>Answer</summary>No, later. The optimum stays at **(1.745, -0.754)**. The copies move as one, but each holds the other back, and z is still **57.6% away**.</details>
# 2. Set **λ = 3**. What happens to the optimum? <details><summary>Answer</summary>It moves much nearer to zero, to **(0.418, 0.032)**. Large weights now cost far more than they did.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# The formula for $w^*$ has no $\rho$ in it: **λ sets the answer, and ρ only sets the route.**

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Why both a price and a spring
#
# **Spring only.** Keep $\beta=0$, and take the other two steps as before. This is a **penalty method**.
#
# **Price only.** Drop the spring, and let each copy answer the price alone:
#
# $$w\ \text{minimises}\ g(w)+\beta^\top w,\qquad z\ \text{minimises}\ h(z)-\beta^\top z .$$
#
# Then adjust the price as before, $\beta\leftarrow\beta+\rho\,(w-z)$, where $\rho$ is now just a step size.
# This is **dual ascent**.

# %% [markdown] slideshow={"slide_type": "skip"}
# Dual ascent is so named because the price climbs a hill, the [dual function](#Going-further:-reading-Boyd).
# Its $w$-step and $z$-step are ADMM's with $\rho=0$, so it needs $X^\top X$ to be invertible. Each function
# below returns its iterates of $z$.


# %% slideshow={"slide_type": "skip"}
def spring_only(X, y, lam, rho, n_iter):
    n, d = X.shape
    z = np.zeros((n_iter + 1, d))
    for k in range(n_iter):
        w = solve(2 * X.T @ X + n * rho * np.eye(d), 2 * X.T @ y + n * rho * z[k])
        z[k + 1] = rho * w / (lam + rho)
    return z


def price_only(X, y, lam, rho, n_iter):
    n, d = X.shape
    z, beta = np.zeros((n_iter + 1, d)), np.zeros(d)
    for k in range(n_iter + 1):
        w = solve(2 * X.T @ X, 2 * X.T @ y - n * beta)
        z[k] = beta / lam
        beta = beta + rho * (w - z[k])
    return z


# %% [markdown] slideshow={"slide_type": "skip"}
# The next figure runs all three methods, with λ at 0.1. The first panel follows one coordinate of
# $z$. The second shows the **error** $\lVert z_k-w^*\rVert$, on a log axis.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Spring only, price only, ADMM
#
# **Predict.** Here the price alone beats ADMM. With ρ four times as large, will it be faster still, be slower, or fail?


# %% jupyter={"source_hidden": true} jupyterlab-deck={"layer": "slide"}
# Figure: ADMM, and each of its two halves alone
@live(X=X, y=y, rho=log_slider("ρ", 0.01, 10, 0.05))
def spring_and_price(weight, ax, X, y):
    """The first coordinate of z and the error, for the spring alone, the price alone and ADMM."""
    lam, n_iter = 0.1, 40
    best = ridge_solution(X, y, lam)
    looks = [("ADMM", "-", BLUE), ("spring only", ":", "black"), ("price only", "--", ORANGE)]
    weight_pens = [pen(weight, dash, color=colour, label=name) for name, dash, colour in looks]
    error_pens = [pen(ax, dash, color=colour, label=name) for name, dash, colour in looks]
    weight.axhline(best[0], color=GREY, lw=1, zorder=1)
    weight.text(n_iter, best[0] + 0.08, "optimum", ha="right")
    weight.set(xlim=(0, n_iter), ylim=(-0.2, 3.3), xlabel="iteration", ylabel="coordinate 1 of z")
    ax.set(xlim=(0, n_iter), yscale="log", ylim=(1e-10, 1e3), xlabel="iteration", ylabel="error")
    legend_above(weight, ax)

    def worded(error):
        return "above 1000" if error > 1000 else rounded(error, 1e-10)

    def frame(rho):
        runs = [
            ridge_admm(X, y, lam, rho, n_iter).z,
            spring_only(X, y, lam, rho, n_iter),
            price_only(X, y, lam, rho, n_iter),
        ]
        errors = norm(runs - best, axis=2)
        for i, z in enumerate(runs):
            last = np.count_nonzero(errors[i] < 10)  # wilder swings would only fill the panel
            weight_pens[i](z[: last + 1, 0])
            error_pens[i](on_log_axis(errors[i]))
        admm, spring, price = (worded(error) for error in errors[:, -1])
        return (
            f"After {n_iter} steps the error is {spring} with the spring only, "
            f"{price} with the price only, and {admm} with ADMM."
        )

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **ρ = 0.15**, and then **ρ = 0.2**. What happens to the price alone? <details><summary>Answer</summary>It overshoots. First the swings die down slowly, leaving **0.17 with the price only**. Then they grow, to **above 1000 with the price only**, while the error is **below 1e-10 with ADMM**.</details>
# 2. Set **ρ = 1**, and then **ρ = 10**. Can a stiff spring do the job alone? <details><summary>Answer</summary>Not at any fixed ρ. It first stalls at **0.14 with the spring only**. A stiffer one would stall nearer, but it crawls, and has only got to **0.3 with the spring only**. Such a spring slows ADMM as well.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# A spring pulls only when it is stretched, so on its own it leaves the copies apart, and neither is
# at $w^*$. A price can hold them together exactly, but too long a step makes its swings grow: here,
# from about ρ = 0.154. In ADMM **the price makes the answer exact, and the spring makes the steps
# safe.** That holds far beyond ridge regression.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## With both, every ρ works
#
# **Convergence theorem.** Let $g$ and $h$ be any convex functions that are finite everywhere, and let
# $g+h$ have a minimiser. Then, for **every** $\rho>0$ and from any start,
#
# - the copies come to agree: $w_k-z_k\to0$,
# - $g(w_k)+h(z_k)$ tends to the least value of $g+h$.

# %% [markdown] slideshow={"slide_type": "skip"}
# We state it without proof; [the last section](#Going-further:-reading-Boyd) has the general version.
# It asks for no gradients, so it also covers terms with corners, as in the next lesson. But it does not
# say when we are close enough, nor how long that takes.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When to stop
#
# We rarely know $w^*$. But we are there when the **KKT conditions** hold:
#
# $$w-z=0,\qquad\nabla g(w)+\beta=0,\qquad\nabla h(z)-\beta=0 .$$
#
# After each step the third holds, and the second misses by $-\rho\,(z_k-z_{k-1})$. So we test two
# **residuals**, with a small **tolerance** $\varepsilon$:
#
# $$\begin{aligned}
# \text{primal test:}&&\lVert w_k-z_k\rVert&\le\varepsilon\,\max(\lVert w_k\rVert,\lVert z_k\rVert)\\
# \text{dual test:}&&\rho\,\lVert z_k-z_{k-1}\rVert&\le\varepsilon\,\lVert\beta_k\rVert
# \end{aligned}$$

# %% [markdown] slideshow={"slide_type": "skip"}
# The Karush–Kuhn–Tucker (KKT) conditions say that the copies agree, and that each is the best answer to
# the price. Together they give $\nabla g+\nabla h=0$, which for convex terms marks the optimum. To see
# what a step leaves of them, put the $\beta$-step into the zero-gradient equations of the other two:
#
# $$\nabla h(z_k)-\beta_k=0,\qquad\nabla g(w_k)+\beta_k=-\rho\,(z_k-z_{k-1}).$$
#
# So the dual residual is how far the price, the dual variable, is from balancing the fit's gradient.
# That is why it is held against the size of $\beta$, as the primal one is against the size of the weights.
#
# In the next figure λ is 0.1 and the tolerance is 0.01. Each ring in the first panel joins weights
# with the same value of $g$ (blue) or of $h$ (grey). The fit pulls $w$ toward the blue cross, where $g$ is
# least, and the size pulls $z$ toward zero. The trail of $w$ begins after its first jump. The second panel
# shows each residual divided by its scale, so a test passes under the tolerance line. A real run cannot
# see the dotted line. Press play, or drag the upright line, to walk the copies toward the star.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two copies, pulled together
#
# **Predict.** Which test will a very stiff spring fool into passing early: the primal, the dual, or neither?


# %% jupyter={"source_hidden": true} jupyterlab-deck={"layer": "slide"}
# Figure: the two copies in the plane, and both residuals
def draw_rings(ax, centre, hessian, colour, label):
    """Draw contours of the quadratic with this minimiser and Hessian."""
    curvature, directions = np.linalg.eigh(hessian)
    angle = np.linspace(0, 2 * np.pi, 120)
    circle = np.column_stack([np.cos(angle), np.sin(angle)])
    ring = (circle * np.sqrt(curvature[0] / curvature)) @ directions.T
    plot_ring = pen(ax, color=colour, lw=0.8, alpha=0.5, zorder=1, label=label)
    for radius in np.arange(0.4, 2.5, 0.4):
        plot_ring(*(centre + radius * ring).T)


@live(
    X=X,
    y=y,
    rho=log_slider("ρ", 0.0005, 50, 0.02, per_decade=6),
    k=int_slider("iteration", 1, 50, 5, play=True),
)
def residuals(plane, ax, X, y):
    """The paths of w and z, beside both residuals and the true error."""
    lam, tolerance, steps = 0.1, 0.01, np.arange(1, 51)
    best = ridge_solution(X, y, lam)

    draw_rings(plane, ridge_solution(X, y, 0), X.T @ X, BLUE, "g")
    plane.plot(*ridge_solution(X, y, 0), "+", color=BLUE, ms=9)
    draw_rings(plane, np.zeros(2), np.eye(2), GREY, "h")
    plot_w = pen(plane, "o-", color=BLUE, ms=9, markevery=slice(-1, None), label="w")
    plot_z = pen(plane, "s-", color=RED, ms=6, markevery=slice(-1, None), label="z")
    plane.plot(*best, "k*", ms=10, zorder=3, label="optimum")
    plane.set(xlim=(-0.3, 2.6), ylim=(-1.4, 0.65), xlabel="coordinate 1", ylabel="coordinate 2")

    plot_primal = pen(ax, "-", color=GREEN, label="primal")
    plot_dual = pen(ax, "--", color=ORANGE, label="dual")
    plot_error = pen(ax, "k:", label="true error")
    ax.axhline(tolerance, color=GREY, lw=1, zorder=1)
    ax.text(50, 1.4 * tolerance, "tolerance", ha="right")
    ax.set(xlim=(0, 51), yscale="log", ylim=(1e-6, 1e3), xlabel="iteration", ylabel="relative size")
    legend_above(plane, ax)
    drag(ax, x="k")

    def verdict(residual):
        return "passes" if residual <= tolerance else "fails"

    def frame(rho, k):
        run = ridge_admm(X, y, lam, rho, len(steps))
        plot_w(*run.w[1 : k + 1].T)
        plot_z(*run.z[: k + 1].T)

        w, z, beta, previous_z = run.w[1:], run.z[1:], run.beta[1:], run.z[:-1]
        primal = norm(w - z, axis=1) / np.maximum(norm(w, axis=1), norm(z, axis=1))
        dual = rho * norm(z - previous_z, axis=1) / norm(beta, axis=1)
        error = norm(z - best, axis=1) / norm(best)
        plot_primal(steps, on_log_axis(primal))
        plot_dual(steps, on_log_axis(dual))
        plot_error(steps, on_log_axis(error))
        cursor(ax, k)
        return (
            f"The primal test {verdict(primal[k - 1])} and the dual test {verdict(dual[k - 1])}. "
            f"z is {error[k - 1]:.1%} away."
        )

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **ρ = 20, iteration = 1**. Would the primal test alone be safe? <details><summary>Answer</summary>No. The **primal test passes** while z is **96.4% away**. A stiff spring makes the copies agree wherever they are.</details>
# 2. Set **ρ = 0.002, iteration = 3**. Would the dual test alone be safe? <details><summary>Answer</summary>No. The **dual test passes** while z is **93.0% away**. The dual residual is ρ times z's move, so a tiny ρ makes it small while z is still travelling.</details>
# 3. Set **iteration = 23**. Can you trust the two together? <details><summary>Answer</summary>Here, yes. This is the first step at which the **primal test passes and the dual test passes**, and z is **0.8% away**.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# **Stop only when both tests pass.** Both are *relative*: each allows a share of a scale, so the units of
# $y$ do not matter. A fixed, *absolute* tolerance
# [can stop far too early](#Going-further:-absolute-and-relative-tolerances).

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How fast the error falls
#
# The non-zero eigenvalues $a$ of $\frac2nX^\top X$ are the **curvatures** of the fit: its second
# derivatives along their eigenvectors. In each such direction, every step multiplies the error of $z$ by exactly
#
# $$r(a)=\frac{\rho^2+\lambda a}{(\rho+\lambda)(\rho+a)}<1 .$$
#
# The largest $r(a)$ is the **rate**, since the slowest part of the error is soon all that is left.
# Shrinking by a fixed factor is **linear convergence**: a straight line on a log axis.

# %% [markdown] slideshow={"slide_type": "skip"}
# The [derivation](#Going-further:-where-the-rate-comes-from) takes a few lines. With it we can predict
# the whole curve without running ADMM. The first error is $-w^*$: split it along the eigenvectors, shrink
# each part by its own $r(a)$, which is `contraction` in code, and take the length.


# %% slideshow={"slide_type": "skip"}
def predicted_error(X, y, lam, rho, steps):
    a, directions = np.linalg.eigh(2 / len(X) * X.T @ X)
    parts = directions.T @ ridge_solution(X, y, lam)
    return norm(parts * contraction(a, lam, rho) ** steps[:, None], axis=1)


print("curvatures:", curvatures(X).round(3))

# %% [markdown] slideshow={"slide_type": "skip"}
# In the first panel below, the dots come from running ADMM and the line from that formula. The second
# panel plots both $r(a)$ against ρ. The higher one is the rate, and a lower rate is faster. Drag the upright
# line to set ρ. The curves to its left stay covered until you set *answer* to *shown*.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Theory on top of measurement
#
# **Predict.** A slightly smaller ρ would be faster here. Is the best ρ above λ, equal to it, or below it?


# %% jupyter={"source_hidden": true} jupyterlab-deck={"layer": "slide"}
# Figure: measured and predicted error, and the rate for every ρ
@live(
    X=X,
    y=y,
    lam=log_slider("λ", 0.001, 10, 0.1, per_decade=3),
    rho=log_slider("ρ", 0.001, 100, 0.5),
    answer=choice("answer", ["hidden", "shown"]),
)
def convergence_rate(ax, tuning, X, y):
    """The measured error over its prediction, beside the rate against ρ."""
    steps, a = np.arange(41), curvatures(X)
    lowest, highest = 0.0007, 140

    plot_measured = pen(ax, "o", color=RED, label="measured")
    plot_predicted = pen(ax, "k-", lw=1.2, label="predicted")
    ax.set(xlim=(-1, 41), yscale="log", ylim=(1e-10, 10), xlabel="iteration", ylabel="error of z")

    plot_factor = pen(tuning, "--", color=GREY, lw=1, label="r(a)")
    plot_rates = pen(tuning, "-", color=BLUE, label="rate")
    plot_lam = pen(tuning, ":", color=PURPLE, label="ρ = λ")
    plot_yours = pen(tuning, "o", color=RED, ms=9, label="_yours")
    plot_best = pen(tuning, "k*", ms=11, label="best ρ")
    tuning.set(xscale="log", xlim=(lowest, highest), ylim=(0, 1.05), xlabel="ρ", ylabel="rate")
    legend_above(ax, tuning)
    drag(tuning, x="rho")

    def frame(lam, rho, answer):
        rate = admm_rate(X, lam, rho)
        error = norm(ridge_admm(X, y, lam, rho, 40).z - ridge_solution(X, y, lam), axis=1)
        plot_measured(steps[::2], on_log_axis(error[::2]))
        plot_predicted(steps, on_log_axis(predicted_error(X, y, lam, rho, steps)))

        rhos = np.geomspace(lowest if answer == "shown" else rho, highest, 150)
        factors = contraction(a[:, None], lam, rhos)
        for factor in factors:
            plot_factor(rhos, factor)
        plot_rates(rhos, factors.max(axis=0))
        plot_lam([lam, lam], [0, 1.05])
        cursor(tuning, rho)
        plot_yours(rho, rate)

        needed = np.ceil(np.log(0.001) / np.log(rate))
        caption = f"The rate is {rate:.3f}: at most {needed:.0f} steps to shrink the error a thousandfold."
        if answer == "hidden":
            tuning.axvspan(lowest, rho, color=GREY, alpha=0.15, lw=0)
            return f"{caption} The grey part and the star are hidden."
        best = best_rho(X, lam)
        plot_best(best, admm_rate(X, lam, best))
        return f"{caption} The best ρ is {best:.3g}."

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **answer = shown, ρ = 0.2**, and then **ρ = 15**. Where is the best ρ, and what does a bad one cost? <details><summary>Answer</summary>Above λ: the **best ρ is 0.184**. The count goes from **at most 9 steps** near there to **at most 241 steps**.</details>
# 2. Set **answer = shown, λ = 0.001, ρ = 0.001**, and then **λ = 10, ρ = 10**. What is the rate when ρ = λ? <details><summary>Answer</summary>The **rate is 0.500** both times. Put ρ = λ in the formula and $a$ cancels, so this holds for any data.</details>
# 3. Set **answer = shown, λ = 10**. Is the best ρ always above λ? <details><summary>Answer</summary>No: now the **best ρ is 3.92**. The curvatures draw the best ρ from λ toward themselves, and this λ is above them both.</details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Take-aways
#
# - ADMM gives each term its own copy of the unknowns. A **price** on their disagreement makes the
#   answer exact, and a **spring** makes the steps safe.
# - **λ sets the answer. ρ sets the route**, which is long if ρ is too large or too small.
# - Stop only when the primal **and** the dual test pass.
# - For ridge regression convergence is linear, and $\rho=\lambda$ always gives the rate $\frac12$.
#
# Next: the same idea, a fit plus λ times a size, with a size that has corners.

# %% [markdown] slideshow={"slide_type": "skip"}
# **Practise** with [worksheet 1](exercises/01_ridge_admm.ipynb).

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Going further: where the rate comes from
#
# We saw that $\beta_k=\nabla h(z_k)$, which is $\lambda z_k$. Put that into the updates, and divide the
# $w$-step by $n$. Along one eigenvector every matrix acts as a number, so with $b$ for that part of $\frac2nX^\top y$,
#
# $$(a+\rho)\,w_{k+1}=b+(\rho-\lambda)\,z_k,\qquad(\lambda+\rho)\,z_{k+1}=\lambda z_k+\rho\,w_{k+1}.$$
#
# Both also hold with $w^*$ in place of every iterate. Subtract, and the errors obey the same equations
# without $b$. Put the first into the second, and the error of $z$ is multiplied by
#
# $$r(a)=1-\frac{\lambda+a}{\lambda+a+\rho+\lambda a/\rho},$$
#
# which is the lecture's formula, rearranged. A zero eigenvalue does not count, because along it the start
# and the optimum are both zero.
#
# **The best ρ.** Each $r(a)$ is least where $\rho+\lambda a/\rho$ is, at $\rho=\sqrt{\lambda a}$. They all cross at
# $\rho=\lambda$, as the figure shows. To the right of that the smallest curvature is the slowest, and to the left the largest. So:
#
# | If λ is | the best ρ is |
# |---|---|
# | below all the curvatures | $\sqrt{\lambda\,a_{\min}}$ |
# | between the smallest and the largest | $\lambda$ |
# | above them all | $\sqrt{\lambda\,a_{\max}}$ |

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Going further: absolute and relative tolerances
#
# Our $\varepsilon$ is a **relative** tolerance, $\varepsilon_{\text{rel}}$. If the answer is zero, the scales
# shrink with the residuals, and the tests may never pass. So Boyd and co-authors also allow an **absolute**
# $\varepsilon_{\text{abs}}$ in each of the $d$ coordinates, which adds $\sqrt d\,\varepsilon_{\text{abs}}$ to the right of
# both tests. That part depends on the units. Here it is at ρ = 20, on our targets and on a thousandth of them.


# %% slideshow={"slide_type": "skip"}
def stop(X, y, lam, rho, eps_abs, eps_rel):
    """Return the first step at which both tests pass, and its z."""
    floor = np.sqrt(X.shape[1]) * eps_abs
    iterates = admm_steps(X, y, lam, rho)
    _, previous_z, _ = next(iterates)
    for k, (w, z, beta) in enumerate(iterates, start=1):
        primal_passes = norm(w - z) <= floor + eps_rel * max(norm(w), norm(z))
        dual_passes = rho * norm(z - previous_z) <= floor + eps_rel * norm(beta)
        if primal_passes and dual_passes:
            return k, z
        previous_z = z


for eps_abs, eps_rel in [(1e-4, 0.01), (1e-8, 0.01)]:
    print(f"eps_abs = {eps_abs}, eps_rel = {eps_rel}")
    for name, targets in [("y", y), ("y / 1000", y / 1000)]:
        k, z = stop(X, targets, 0.1, 20, eps_abs, eps_rel)
        best = ridge_solution(X, targets, 0.1)
        print(f"    {name:8} stops at step {k:3}, with z {norm(z - best) / norm(best):5.1%} away")

# %% [markdown] slideshow={"slide_type": "skip"}
# The first $\varepsilon_{\text{abs}}$ looks small, but stops far too early on the small targets. Make it tiny
# beside your own $w$ and $\beta$, and let the relative part decide.

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Going further: a badly conditioned problem
#
# **Gradient descent** is the simplest rival: step downhill, again and again. The whole loss has the
# curvatures $a+\lambda$. The step must suit the most curved direction, so the method crawls along the
# flattest. The ratio of those two curvatures is the **condition number**,
# $\kappa=(a_{\max}+\lambda)/(a_{\min}+\lambda)$. With the usual step, $1/(a_{\max}+\lambda)$, gradient
# descent has the rate $1-1/\kappa$.


# %% slideshow={"slide_type": "skip"}
def gradient_descent(X, y, lam, n_iter):
    n, d = X.shape
    step = 1 / (curvatures(X).max() + lam)
    w = np.zeros((n_iter + 1, d))
    for k in range(n_iter):
        gradient = 2 / n * X.T @ (X @ w[k] - y) + lam * w[k]
        w[k + 1] = w[k] - step * gradient
    return w


# %% [markdown] slideshow={"slide_type": "skip"}
# To make κ large, fit a polynomial to a noisy wave. The features are $x, x^2,\dots$ up to some
# **degree**, and powers such as $x^5$ and $x^7$ look much alike. We subtract the means from the features and the
# targets, so that the fit needs no constant term.

# %% slideshow={"slide_type": "skip"}
x = np.linspace(-1, 1, 30)
wave = np.sin(4 * x) + np.random.default_rng(1).normal(0, 0.15, len(x))

# %% [markdown] slideshow={"slide_type": "skip"}
# The first panel shows each method's fit after its last step, and the second its relative error.
#
# **Predict.** A higher degree will slow gradient descent down. Will it slow ADMM as much?


# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Figure: a polynomial fit, and the error of ADMM and of gradient descent
@live(
    x=x,
    wave=wave,
    lam=log_slider("λ", 1e-6, 1, 0.001, per_decade=2),
    rho=log_slider("ρ", 1e-5, 10, 0.003, per_decade=2),
    degree=int_slider("degree", 1, 12, 3),
)
def conditioning(fit, ax, x, wave):
    """A polynomial ridge fit, beside the errors of ADMM and gradient descent."""
    grid, y = np.linspace(-1, 1, 80), wave - wave.mean()
    looks = [("ADMM", "-", BLUE), ("gradient descent", "--", ORANGE)]
    fit.plot(x, wave, "o", color=RED, ms=4, zorder=1, label="data")
    plot_optimum = pen(fit, color=GREY, lw=7, alpha=0.4, label="optimum")
    fit_pens = [pen(fit, dash, color=colour, label=name) for name, dash, colour in looks]
    fit.set(xlim=(-1.05, 1.05), ylim=(-1.6, 1.6), xlabel="x", ylabel="y")
    error_pens = [pen(ax, dash, color=colour, label=name) for name, dash, colour in looks]
    ax.set(xlim=(0, 100), yscale="log", ylim=(1e-10, 3))
    ax.set(xlabel="iteration", ylabel="relative error")
    legend_above(fit, ax, columns=2)

    def frame(lam, rho, degree):
        means = powers(x, degree).mean(axis=0)
        X, on_grid = powers(x, degree) - means, powers(grid, degree) - means
        best = ridge_solution(X, y, lam)
        plot_optimum(grid, on_grid @ best + wave.mean())

        runs = [ridge_admm(X, y, lam, rho, 100).z, gradient_descent(X, y, lam, 100)]
        errors = norm(runs - best, axis=2) / norm(best)
        for i, iterates in enumerate(runs):
            fit_pens[i](grid, on_grid @ iterates[-1] + wave.mean())
            error_pens[i](on_log_axis(errors[i]))

        a = curvatures(X)
        kappa = (a.max() + lam) / (a.min() + lam)
        admm, descent = (rounded(error, 1e-10) for error in errors[:, -1])
        return (
            f"κ is {rounded(kappa)}. After 100 steps the relative error is "
            f"{admm} for ADMM and {descent} for gradient descent."
        )

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **degree = 7**. Which method suffers more? <details><summary>Answer</summary>Now **κ is 1300**, and both are slower. But the error still ends **below 1e-10 for ADMM**, against **0.65 for gradient descent**, whose fit is visibly not the optimum.</details>
# 2. Set **degree = 12**, and then **λ = 0.1, ρ = 0.1**. What does regularisation do to κ? <details><summary>Answer</summary>First **κ is 1700**, and with the larger λ **κ is 18**. Since λ is added to every curvature, κ stays under $1+a_{\max}/\lambda$.</details>
# 3. Set **λ = 0.1, degree = 7, ρ = 10**. Does ADMM always take fewer steps? <details><summary>Answer</summary>No. Badly tuned it crawls too: the error is **0.14 for ADMM** and **0.00017 for gradient descent**.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# Whatever κ is, ADMM's rate is at most $\max(\rho,\lambda)/(\rho+\lambda)$. Each $w$-step solves a linear
# system, which treats every direction at once.
#
# **This race flatters ADMM**, because it counts steps and not work. Gradient descent only multiplies
# by $X$ and $X^\top$. ADMM first factors a matrix, and that costs as much as solving the ridge problem
# outright: at ρ = λ its first $w$-step *is* the formula for $w^*$. So for ridge regression on one
# machine, use that.

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Going further: many nodes
#
# Suppose that $K$ computers, or **nodes**, each hold some rows $X_i$, $y_i$ and cannot share them. To
# use the formula for $w^*$, each would have to send a whole $d\times d$ matrix. ADMM sends only
# vectors, though it does so at every step.
#
# Give each node its own copy $w_i$ and its own multiplier $\beta_i$, and require $w_i=z$ for all.
# This is **consensus** ADMM. The same derivation gives, with $n$ still the total number of rows,
#
# $$\begin{aligned}
# w_i&\leftarrow(2X_i^\top X_i+n\rho I)^{-1}(2X_i^\top y_i+n\rho z-n\beta_i)&&\text{on each node}\\
# z&\leftarrow\Bigl(\sum_i\beta_i+\rho\sum_i w_i\Bigr)/(\lambda+K\rho)&&\text{in one place}\\
# \beta_i&\leftarrow\beta_i+\rho\,(w_i-z)&&\text{on each node}
# \end{aligned}$$
#
# Here the nodes are simulated, one after another, in one process. `X` and `y` are lists, with one
# entry for each node.

# %% slideshow={"slide_type": "skip"}
show_source(consensus_steps)

# %% [markdown] slideshow={"slide_type": "skip"}
# We make 24 noisy rows, so that a node with only a few of them has a poor idea of the answer, and fix
# λ at 0.1.

# %% slideshow={"slide_type": "skip"}
rng = np.random.default_rng(3)
X_all = rng.normal(size=(24, 2))
y_all = X_all @ [1.5, -1] + rng.normal(0, 1, 24)

# %% [markdown] slideshow={"slide_type": "skip"}
# Each blue dot is a node's first guess, from its own rows and the spring's pull toward zero, and its trail
# is what follows. The square is where $z$ ends, and the star is the optimum for all the rows together.
#
# **Predict.** Eight nodes share the work. Will they need fewer steps than one node, or more?


# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Figure: nodes reaching consensus
@live(X=X_all, y=y_all, nodes=int_slider("nodes", 1, 8, 4), rho=log_slider("ρ", 0.01, 30, 0.05))
def consensus(plane, ax, X, y):
    """Each node's path to the shared answer, beside the error."""
    lam, n_iter = 0.1, 60
    best = ridge_solution(X, y, lam)
    plot_node = pen(plane, "o-", color=BLUE, lw=1, markevery=slice(0, 1), label="nodes")
    plot_z = pen(plane, "s--", color=RED, ms=9, markevery=slice(-1, None), label="z")
    plane.plot(*best, "k*", ms=10, zorder=3, label="optimum")
    plane.set(xlim=(-0.4, 2.3), ylim=(-2.8, 0.3), xlabel="coordinate 1", ylabel="coordinate 2")
    plot_worst = pen(ax, "-", color=BLUE, label="worst node")
    plot_z_error = pen(ax, "--", color=RED, label="z")
    ax.set(xlim=(0, n_iter), yscale="log", ylim=(1e-8, 10), xlabel="iteration", ylabel="error")
    legend_above(plane, ax)

    def frame(nodes, rho):
        run = consensus_admm(X, y, lam, rho, n_iter, nodes)
        for i in range(nodes):
            plot_node(*run.w[1:, i].T)
        plot_z(*run.z.T)
        worst = norm(run.w - best, axis=2).max(axis=1)
        plot_worst(on_log_axis(worst))
        plot_z_error(on_log_axis(norm(run.z - best, axis=1)))
        z = run.z[-1]
        return (
            f"After {n_iter} steps z is ({z[0]:.2f}, {z[1]:.2f}) and the worst node's error is "
            f"{rounded(worst[-1], 1e-8)}. The optimum is ({best[0]:.2f}, {best[1]:.2f})."
        )

    return frame


# %% [markdown] slideshow={"slide_type": "skip"}
# **Experiments.** Press *Reset* before each.
#
# 1. Set **nodes = 1, ρ = 0.2**, and then **nodes = 8**. Which gets closer in the same number of steps? <details><summary>Answer</summary>One node, whose **error is below 1e-08**. With eight, the worst **error is 2e-06**. They head for the same optimum, but each step is now made with less knowledge.</details>
# 2. Set **ρ = 30**. The nodes agree at once. Are they right? <details><summary>Answer</summary>Not yet: **z is (0.96, -0.92)**, and the **optimum is (1.24, -1.15)**. As with two copies, agreeing is not arriving.</details>

# %% [markdown] slideshow={"slide_type": "skip"}
# Each node's own rows pull it away from the star. Its multiplier grows until it cancels that pull.

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Going further: reading Boyd
#
# The standard introduction to ADMM is the review by Boyd and co-authors, listed below. It uses other
# letters, and a **general form** with any linear constraint. Ours has $A=I$, $B=-I$ and $c=0$.
#
# | | Here | There |
# |---|---|---|
# | the two terms | $g(w)$, $h(z)$ | $f(x)$, $g(z)$ |
# | the constraint | $w-z=0$ | $Ax+Bz=c$ |
# | the multiplier | $\beta$ | $y$ |
# | the primal residual | $w_k-z_k$ | $r^k=Ax^k+Bz^k-c$ |
# | the dual residual | $-\rho\,(z_k-z_{k-1})$ | $s^k=\rho A^\top B\,(z^k-z^{k-1})$ |
#
# **The dual function.** Without the spring, $L_0$ is the plain **Lagrangian**. Its least value at a given
# price is the **dual function**:
#
# $$q(\beta)=\min_{w,\,z}L_0(w,z,\beta)\le L_0(w^*,w^*,\beta)=g(w^*)+h(w^*).$$
#
# So every price gives a lower bound on the least loss, and the best price gives the highest. For ridge
# regression the highest bound is exact. Where the minimisers are unique, the gradient of $q$ is their $w-z$,
# so $\beta\leftarrow\beta+\rho\,(w-z)$ is gradient ascent on $q$.
#
# **The scaled form.** Many papers and programs keep $u=\beta/\rho$ in place of $\beta$. Completing the
# square then joins the price and the spring into one term:
#
# $$\beta^\top(w-z)+\frac\rho2\lVert w-z\rVert^2=\frac\rho2\lVert w-z+u\rVert^2-\frac\rho2\lVert u\rVert^2 .$$
#
# The last term holds neither $w$ nor $z$, so the same three steps become
#
# $$\begin{aligned}
# w_{k+1}&=\operatorname*{argmin}_w\; g(w)+\tfrac\rho2\lVert w-z_k+u_k\rVert^2\\
# z_{k+1}&=\operatorname*{argmin}_z\; h(z)+\tfrac\rho2\lVert w_{k+1}-z+u_k\rVert^2\\
# u_{k+1}&=u_k+w_{k+1}-z_{k+1}
# \end{aligned}$$
#
# So $u$ is the running total of the copies' disagreement. Each of the first two steps minimises one
# term while staying near a given point. That is called a **proximal map**, and the next lesson is built
# on one.
#
# **The general theorem** lets a term be infinite, which is how it can forbid some points. It asks that both
# terms be convex, *closed* (the region on and above the graph is a closed set) and *proper* (finite somewhere), that $L_0$ have a
# **saddle point** (lowest over the primal variables, highest over the multiplier), and that each step's
# minimum exist. The lecture's assumptions imply all three. Then the primal residual tends to zero, the
# objective to its least value, and the multiplier to a best price. In general $x^k$ and $z^k$ themselves need not converge.

# %% [markdown] slideshow={"slide_type": "skip"}
# ## Sources
#
# - Example 7.3 of the course handout, for the problem, its notation and the first figure.
# - S. Boyd, N. Parikh, E. Chu, B. Peleato and J. Eckstein (2011), *Distributed Optimization and
#   Statistical Learning via the Alternating Direction Method of Multipliers*, for dual ascent, the
#   theorem, the stopping rule and consensus.
# - L. Chen, D. Sun and K.-C. Toh, *A Note on the Convergence of ADMM for Linearly Constrained Convex
#   Optimization Problems*, for why the theorem must assume that each step's minimum exists.
# - E. Ghadimi, A. Teixeira, I. Shames and M. Johansson (2015), *Optimal Parameter Selection for the
#   Alternating Direction Method of Multipliers (ADMM): Quadratic Problems*, for the best ρ.

# %% [markdown] slideshow={"slide_type": "skip"} tags=["notebook-only"]
# If *Run All Cells* brought you here, all the cells have run and the figures are live.
# [Go back to the start of the lesson.](#1.-Ridge-regression-by-ADMM)
