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

# %% [markdown]
# # Worksheet 2. The Lasso by ISTA and FISTA
#
# You will write both algorithms, fit a polynomial with them and race them. **Suggested marks: 13**, and
# 2 more for the stretch exercise.
#
# Replace each `raise NotImplementedError` with your code, and run the check under it. A check tries
# your function on awkward inputs, and says which step goes wrong if it can tell. It does not pass a
# function that leaves the work to the course's own solver. Flat vectors and
# column vectors are both fine. If a cell never ends, choose *Kernel ▸ Interrupt Kernel*.
#
# **If you are stuck**, ours may stand in for your `soft_threshold`, `ISTA` or `FISTA` in later questions,
# at no cost to their marks. Add a cell *below* that function's check, with a line such as
# `ISTA = stand_in("ISTA")`.
#
# ## What you need
#
# $X$ has $N$ rows and $D$ columns. **Centre** the data first: subtract its mean from $t$ and from each
# column of $X$. On the centred data, the Lasso minimises
#
# $$\ell(\beta)=\lVert X\beta-t\rVert^2+\lambda\sum_j|\beta_j| .$$
#
# The **soft threshold** acts on each entry: $T_a(v)=\operatorname{sign}(v)\max(|v|-a,0)$. One **ISTA**
# update, with step size $\eta$, is
#
# $$\beta\leftarrow T_{\lambda\eta}\big(\beta-2\eta\,X^\top(X\beta-t)\big).$$
#
# A safe step is $\eta=1/L$, with $L=2\lVert X\rVert_2^2$ for the centred $X$. That norm is the largest
# singular value, `np.linalg.norm(X, 2)`. In code, λ is `lbda`.

# %%
import numpy as np
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from course_utils import check, int_slider, live, log_slider, powers
from course_utils.checks import as_checked, once_attempted, stand_in  # noqa: F401
from course_utils.figures import legend_above, pen, use_style

use_style()


# %% [markdown]
# ## 1. The soft threshold (1 mark)
#
# `v` is a vector and `a` is a number.
#
# <details><summary>Hint</summary>
#
# `np.maximum` compares entry by entry. `np.max` does something else.
#
# </details>


# %% nbgrader={"grade": false, "grade_id": "soft_threshold", "locked": false, "schema_version": 3, "solution": true, "task": false}
def soft_threshold(v, a):
    # BEGIN SOLUTION
    return np.sign(v) * np.maximum(np.abs(v) - a, 0)
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_soft_threshold", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("soft_threshold", soft_threshold)


# %% [markdown]
# ## 2. Write ISTA (3 marks)
#
# Centre `X` and `t` without changing the caller's arrays, and make `max_iter` updates from `beta_init`.
# Return `(beta, losses)`, where `losses` lists $\ell$ after each update. The check also accepts `beta`
# alone, but question 5 needs the losses.
#
# <details><summary>Hint</summary>
#
# `X.mean(axis=0)` gives one mean for each column. `X = X - ...` makes a new array, and `X -= ...` does
# not.
#
# </details>


# %% nbgrader={"grade": false, "grade_id": "ISTA", "locked": false, "schema_version": 3, "solution": true, "task": false}
def ISTA(beta_init, X, t, lbda, eta, max_iter=1000):
    # BEGIN SOLUTION
    X, t = X - X.mean(axis=0), t - t.mean()
    beta = beta_init
    losses = []
    for _ in range(max_iter):
        gradient = 2 * X.T @ (X @ beta - t)
        v = beta - eta * gradient
        beta = soft_threshold(v, lbda * eta)
        losses.append(np.sum((X @ beta - t) ** 2) + lbda * np.abs(beta).sum())
    return beta, losses
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_ISTA", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("ISTA", ISTA)

# %% [markdown]
# ## 3. Fit a polynomial (2 marks)
#
# The data is 20 noisy points on a line. `powers(x, degree)` gives the features $x,x^2,\dots$ as columns.
# Fit them with your `ISTA`, in 1000 updates from zeros with the safe step, and return the predictions at
# the points of `grid`. Use the figure to try degrees 8 to 10 with several λ. Expect λ to matter much more
# than the degree: a thousand updates are too few for the high powers to grow.
#
# <details><summary>Hint</summary>
#
# The coefficients belong to centred data. So predict with the features of `grid` less the *training*
# means, and add the mean of `t` back.
#
# </details>

# %%
x = np.linspace(0, 1, 20)
t = 0.1 + 1.3 * x + np.random.default_rng(22).normal(0, 0.1, len(x))


# %% nbgrader={"grade": false, "grade_id": "ista_curve", "locked": false, "schema_version": 3, "solution": true, "task": false}
def ista_curve(x, t, degree, lbda, grid):
    # BEGIN SOLUTION
    X = powers(x, degree)
    eta = 1 / (2 * np.linalg.norm(X - X.mean(axis=0), 2) ** 2)
    beta = ISTA(np.zeros(degree), X, t, lbda, eta)[0]
    return (powers(grid, degree) - X.mean(axis=0)) @ beta + t.mean()
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_ista_curve", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("ista_curve", ista_curve)


# %%
@live(
    name="ista_curve",
    curve=lambda *args: ista_curve(*args),  # looked up at each call, so a correction shows
    x=x,
    t=t,
    lbda=log_slider("λ", 1e-4, 10, 0.01),
    degree=int_slider("degree", 8, 10, 9),
)
@once_attempted
def ista_fit(ax, name, curve, x, t):
    """Your fit, over the data and the true line."""
    grid = np.linspace(0, 1, 100)
    ax.plot(x, t, "C1o", label="data")
    ax.plot(grid, 0.1 + 1.3 * grid, "C0:", label="true line")
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.2, 1.7), xlabel="x", ylabel="t")
    plot_fit = pen(ax, "k", label="your fit")
    legend_above(ax)
    predict = as_checked(name, curve)

    def frame(lbda, degree):
        fit = np.ravel(predict(x, t, degree, lbda, grid))
        plot_fit(grid, fit)
        return f"Your fit is at most {np.abs(fit - 0.1 - 1.3 * grid).max():.3f} from the true line."

    return frame


# %% [markdown]
# ## 4. Write FISTA (3 marks)
#
# Start with $y^{(1)}=\beta^{(0)}$ and the momentum weight $m_1=1$. For $k=1,2,\dots$:
#
# $$\beta^{(k)}=\text{one ISTA update from }y^{(k)},\qquad m_{k+1}=\frac{1+\sqrt{1+4m_k^2}}2,$$
#
# $$y^{(k+1)}=\beta^{(k)}+\frac{m_k-1}{m_{k+1}}(\beta^{(k)}-\beta^{(k-1)}).$$
#
# `beta0` is $\beta^{(0)}$. `eta1` is $m_1$, and **not** the step size. The step is `eta`, or $1/L$ when `eta` is `None`. Centre the
# data, and return `(beta, losses)` as before.
#
# <details><summary>Hint</summary>
#
# You need the old $\beta$ and the old $m$ after you have worked out the new ones, so give the new ones
# names of their own.
#
# </details>


# %% nbgrader={"grade": false, "grade_id": "FISTA", "locked": false, "schema_version": 3, "solution": true, "task": false}
def FISTA(X, t, eta1, beta0, lbda, eta=None, max_iter=1000):
    # BEGIN SOLUTION
    X, t = X - X.mean(axis=0), t - t.mean()
    if eta is None:
        eta = 1 / (2 * np.linalg.norm(X, 2) ** 2)
    beta = y = beta0
    m = eta1
    losses = []
    for _ in range(max_iter):
        previous = beta
        gradient = 2 * X.T @ (X @ y - t)
        v = y - eta * gradient
        beta = soft_threshold(v, lbda * eta)
        m_next = (1 + (1 + 4 * m**2) ** 0.5) / 2
        y = beta + (m - 1) / m_next * (beta - previous)
        m = m_next
        losses.append(np.sum((X @ beta - t) ** 2) + lbda * np.abs(beta).sum())
    return beta, losses
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_FISTA", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("FISTA", FISTA)


# %% [markdown]
# For the third of those marks, make the fit of question 3 with `FISTA`: 1000 updates from zeros, with
# $m_1=1$ and the safe step. `using` then shows the same figure, drawn by your new function.


# %% nbgrader={"grade": false, "grade_id": "fista_curve", "locked": false, "schema_version": 3, "solution": true, "task": false}
def fista_curve(x, t, degree, lbda, grid):
    # BEGIN SOLUTION
    X = powers(x, degree)
    beta = FISTA(X, t, 1, np.zeros(degree), lbda)[0]
    return (powers(grid, degree) - X.mean(axis=0)) @ beta + t.mean()
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_fista_curve", "locked": true, "points": 1, "schema_version": 3, "solution": false, "task": false}
check("fista_curve", fista_curve)

# %%
fista_fit = ista_fit.using(name="fista_curve", curve=lambda *args: fista_curve(*args))


# %% [markdown]
# ## 5. Plot both losses (2 marks)
#
# Run both methods from zeros with the safe step, for `max_iter` updates. Draw each one's loss against
# the iteration with `ax.plot`, give each a `label`, and return ISTA's last loss and then FISTA's.
#
# <details><summary>Hint</summary>
#
# The iteration axis is logarithmic, so count the updates from 1.
#
# </details>


# %% nbgrader={"grade": false, "grade_id": "plot_losses", "locked": false, "schema_version": 3, "solution": true, "task": false}
def plot_losses(ax, X, t, lbda, max_iter):
    # BEGIN SOLUTION
    zeros = np.zeros(X.shape[1])
    eta = 1 / (2 * np.linalg.norm(X - X.mean(axis=0), 2) ** 2)
    slow = np.ravel(ISTA(zeros, X, t, lbda, eta, max_iter)[1])[-max_iter:]
    fast = np.ravel(FISTA(X, t, 1, zeros, lbda, eta, max_iter)[1])[-max_iter:]
    k = np.arange(1, max_iter + 1)
    ax.plot(k, slow, "--", label="ISTA")
    ax.plot(k, fast, label="FISTA")
    return slow[-1], fast[-1]
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_plot_losses", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("plot_losses", plot_losses)


# %%
@live(
    X=powers(x, 9),
    t=t,
    lbda=log_slider("λ", 1e-4, 0.1, 0.001, per_decade=6),
    max_iter=int_slider("iterations", 1000, 10_000, 1000, step=1000, play=True),
)
@once_attempted
def your_losses(ax, X, t):
    """The losses of your ISTA and your FISTA."""
    ax.set(xscale="log", xlim=(1, 1e4), ylim=(0, 1.6), xlabel="iteration", ylabel="loss ℓ")
    draw = as_checked("plot_losses", plot_losses)

    def frame(lbda, max_iter):
        yours = Figure().add_subplot()  # axes that you are free to change; we copy the curves
        slow, fast = np.ravel(draw(yours, X, t, lbda, max_iter))
        curves = [line for line in yours.lines if len(line.get_xydata()) > 2]
        for line in curves:
            look = {"c": line.get_color(), "ls": line.get_linestyle(), "marker": line.get_marker()}
            ax.plot(*line.get_xydata().T, **look)
        ax.add_artist(Legend(ax, curves, [line.get_label() for line in curves], loc="upper right"))
        return f"The last loss is {slow:.4f} for ISTA and {fast:.4f} for FISTA."

    return frame


# %% [markdown]
# ## 6. Derive the threshold (1 mark)
#
# Show that $T_a(v)$ minimises $\frac12(\beta-v)^2+a|\beta|$ over the number $\beta$, for $a\ge0$.

# %% [markdown] nbgrader={"grade": true, "grade_id": "derive_threshold", "locked": false, "points": 1, "schema_version": 3, "solution": true, "task": false} tags=["answer"]
# For $\beta>0$ the slope is $\beta-v+a$, which is zero at $v-a$. That lies in the range only if $v>a$.
# For $\beta<0$ the slope is $\beta-v-a$, which is zero at $v+a$, in the range only if $v<-a$. If
# $|v|\le a$, the slope is negative to the left of zero and positive to its right, so zero is the
# minimiser. The function is convex, so these three cases are the whole answer, and they are $T_a(v)$.
#
# **Rubric.** ½ mark for the two cases with $\beta\ne0$, each with its range of $v$. ½ mark for why
# zero is the minimiser when $|v|\le a$.

# %% [markdown]
# ## 7. Explain the flat fit (1 mark)
#
# At the largest λ your fit is a horizontal line. Find the smallest λ at which ISTA never leaves
# $\beta=0$, in terms of the centred $X$ and $t$. How high is the line?

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_flat_fit", "locked": false, "points": 1, "schema_version": 3, "solution": true, "task": false} tags=["answer"]
# From zero, the update is $T_{\lambda\eta}(2\eta X^\top t)$. It is zero exactly when every entry has
# $2\eta|X_j^\top t|\le\lambda\eta$, that is, when $\lambda\ge2\max_j|X_j^\top t|$. The step cancels. With
# no coefficients only the intercept is left, so the line is at the mean of the original targets.
#
# **Rubric.** ½ mark for $2\max_j|X_j^\top t|$, with its reason. ½ mark for the mean of the targets.

# %% [markdown]
# ## 8. Stretch: FISTA with restart (2 more marks)
#
# FISTA's loss ripples when the momentum carries it uphill. You can catch this as it happens. Right
# after working out $\beta^{(k)}$, test whether the ISTA update pushed against the direction of travel:
#
# $$(y^{(k)}-\beta^{(k)})^\top(\beta^{(k)}-\beta^{(k-1)})>0 .$$
#
# If it did, **restart**: set $m_k=1$, and only then work out $m_{k+1}$ and $y^{(k+1)}$ as usual.
#
# <details><summary>Hint</summary>
#
# Two new lines are enough. To see what they gain, count the updates that raise the loss, with and
# without them, at `lbda=0.3`.
#
# </details>


# %% nbgrader={"grade": false, "grade_id": "FISTA_restart", "locked": false, "schema_version": 3, "solution": true, "task": false}
def FISTA_restart(X, t, eta1, beta0, lbda, eta=None, max_iter=1000):
    # BEGIN SOLUTION
    X, t = X - X.mean(axis=0), t - t.mean()
    if eta is None:
        eta = 1 / (2 * np.linalg.norm(X, 2) ** 2)
    beta = y = beta0
    m = eta1
    losses = []
    for _ in range(max_iter):
        previous = beta
        gradient = 2 * X.T @ (X @ y - t)
        v = y - eta * gradient
        beta = soft_threshold(v, lbda * eta)
        if np.sum((y - beta) * (beta - previous)) > 0:
            m = 1
        m_next = (1 + (1 + 4 * m**2) ** 0.5) / 2
        y = beta + (m - 1) / m_next * (beta - previous)
        m = m_next
        losses.append(np.sum((X @ beta - t) ** 2) + lbda * np.abs(beta).sum())
    return beta, losses
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_FISTA_restart", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("FISTA_restart", FISTA_restart)
