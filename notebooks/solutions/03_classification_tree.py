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
# # Worksheet 3. A classification tree
#
# You will find the best split, grow a tree from it and draw its regions. **Suggested marks: 10**, and 2
# more for the stretch exercise.
#
# Replace each `raise NotImplementedError` with your code, and run the check under it. A check tries
# your function on awkward inputs, and says which step goes wrong if it can tell. It does not pass a
# function that leaves the work to the course's own solver. Where two splits or
# two classes tie, either is right. If a cell never ends, choose *Kernel ▸ Interrupt Kernel*.
#
# **If you are stuck**, ours may stand in for your `best_split` or `tree` in later questions, at no cost
# to their marks. Add a cell *below* that function's check, with a line such as
# `best_split = stand_in("best_split")`.
#
# ## What you need
#
# `X` has one row for each point, and `t` holds the points' class numbers. A **split** $(j,s)$ sends the
# points with $x_j\le s$ to the left region $R_1$, and the others to the right region $R_2$. Its **cost** is
#
# $$\sum_{\mathbf x_i\in R_1}(t_i-c_1)^2+\sum_{\mathbf x_i\in R_2}(t_i-c_2)^2,$$
#
# where $c_1$ and $c_2$ are the means of $t$ on the two sides. The value $s$ is always one of the training
# values of feature $j$, and neither side may be empty. This is the lesson's `codes` criterion, which the
# handout asks for, so choose `codes` in the lesson's figures to compare. The data files that come with the course are
# synthetic.

# %%
import numpy as np

from course_utils import check, data_folder, live, load_classes, slider
from course_utils.checks import as_checked, once_attempted, stand_in  # noqa: F401
from course_utils.figures import COLOURS, draw_classes, use_style

use_style()

files = [data_folder() / f"points_Assignment2_Ex2_class{k}.mat" for k in (1, 2, 3, 4)]
X, t = load_classes(*files)


# %% [markdown]
# ## 1. Find the best split (3 marks)
#
# Return the `(j, s)` of least cost, with `j` counted from 0. Return `None` only if no split exists. A
# split that gains nothing still counts as a split. `X` may have any number of columns.
#
# <details><summary>Hint</summary>
#
# `np.unique` gives a column's values in order, each once. One of them can never be a split. A mask such
# as `left = X[:, j] <= s` picks one side with `t[left]`, and the other with `t[~left]`.
#
# </details>


# %% nbgrader={"grade": false, "grade_id": "best_split", "locked": false, "schema_version": 3, "solution": true, "task": false}
def best_split(X, t):
    # BEGIN SOLUTION
    best, least = None, np.inf
    for j in range(X.shape[1]):
        candidates = np.unique(X[:, j])[:-1]
        left = X[:, j] <= candidates[:, None]  # one row for each candidate
        costs = 0
        for side in (left, ~left):
            means = side @ t / side.sum(axis=1)
            costs += np.sum(side * (t - means[:, None]) ** 2, axis=1)
        for s, cost in zip(candidates, costs, strict=True):
            if cost < least:
                best, least = (j, s), cost
    return best
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_best_split", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("best_split", best_split)


# %% [markdown]
# ## 2. Grow the tree (3 marks)
#
# Grow a tree on `X` and `t`, and return its predicted class for each row of `X_new`. A region is a
# **leaf** when the share of its commonest class is at least `purity`, or when no split exists. Otherwise
# split it, and treat each side in the same way. A leaf predicts its commonest class.
#
# <details><summary>Hint</summary>
#
# You need not store the tree. Send the rows of `X_new` left and right along with the training points,
# and let the function call itself on each side. `np.unique(t, return_counts=True)` counts the classes.
#
# </details>


# %% nbgrader={"grade": false, "grade_id": "tree", "locked": false, "schema_version": 3, "solution": true, "task": false}
def tree(X, t, X_new, purity=1.0):
    # BEGIN SOLUTION
    classes, counts = np.unique(t, return_counts=True)
    predicted = np.full(len(X_new), classes[counts.argmax()])
    if counts.max() / len(t) >= purity:
        return predicted
    split = best_split(X, t)
    if split is not None:
        j, s = int(split[0]), split[1]
        left, new_left = X[:, j] <= s, X_new[:, j] <= s
        for old, new in [(left, new_left), (~left, ~new_left)]:
            predicted[new] = tree(X[old], t[old], X_new[new], purity)
    return predicted
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_tree", "locked": true, "points": 3, "schema_version": 3, "solution": false, "task": false}
check("tree", tree)


# %% [markdown]
# ## 3. Draw its regions (2 marks)
#
# Cover the visible plane of `ax`, whatever its limits are, with a grid from `np.meshgrid`. The check needs
# at least 20 × 20 points, and 100 × 100 looks better. Call `predict` on the grid's points, and colour the
# result with `ax.contourf`. `predict` takes an array with one row for each point, and returns their classes.
# The points of class `k` have the colour `COLOURS[k - 1]`, which suits their region too. The check asks
# that each class has one colour of its own, which is not that of another class's points.
#
# <details><summary>Hint</summary>
#
# `ax.get_xlim()` and `ax.get_ylim()` give the plane's edges. Flatten the two grids into the columns of
# one array, and reshape the predictions back. Then fill one class at a time, from a mask such as
# `predicted == k`, with `levels=[0.5, 1.5]` and `alpha=0.25`.
#
# </details>


# %% nbgrader={"grade": false, "grade_id": "fill_regions", "locked": false, "schema_version": 3, "solution": true, "task": false}
def fill_regions(ax, predict):
    # BEGIN SOLUTION
    x1, x2 = np.meshgrid(np.linspace(*ax.get_xlim(), 100), np.linspace(*ax.get_ylim(), 100))
    points = np.c_[x1.ravel(), x2.ravel()]
    predicted = predict(points).reshape(x1.shape)
    for k in np.unique(predicted):
        ax.contourf(x1, x2, predicted == k, levels=[0.5, 1.5], colors=[COLOURS[k - 1]], alpha=0.25)
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_fill_regions", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("fill_regions", fill_regions)


# %%
@live(X=X, t=t, purity=slider("purity", 0.4, 1, 0.8, step=0.05))
@once_attempted
def your_tree(ax, X, t, purity):
    """The regions of your tree, under the four classes."""
    draw_classes(ax, X, t)
    classify = as_checked("tree", tree)

    def predict(points):
        return np.ravel(classify(X, t, np.asarray(points), purity)).astype(int)

    as_checked("fill_regions", fill_regions)(ax, predict)
    return f"Your tree gets {np.sum(predict(X) != t)} of the {len(t)} training points wrong."


# %% [markdown]
# ## 4. Derive the constants (1 mark)
#
# Show that the mean of a region's targets is the $c$ that minimises $\sum_i(t_i-c)^2$. Why should a leaf
# still not predict that mean, even rounded?

# %% [markdown] nbgrader={"grade": true, "grade_id": "derive_constants", "locked": false, "points": 1, "schema_version": 3, "solution": true, "task": false} tags=["answer"]
# The derivative in $c$ is $-2\sum_i(t_i-c)$. It is zero only when $c$ is the mean, and the sum is convex
# in $c$, so that is the minimum. But class numbers are only names. A leaf that holds classes 1 and 3 in
# equal parts has the mean 2, which is wrong for every one of its points.
#
# **Rubric.** ½ mark for the zero derivative, and why it is a minimum. ½ mark for saying that the mean
# of class numbers need not be a class that the leaf holds.

# %% [markdown]
# ## 5. Explain zero gain (1 mark)
#
# Put class 1 at $(0,0)$ and $(1,1)$, and class 2 at $(0,1)$ and $(1,0)$. What is the cost before any
# split, and after the best one? What goes wrong if a tree stops whenever a split gains nothing?

# %% [markdown] nbgrader={"grade": true, "grade_id": "explain_zero_gain", "locked": false, "points": 1, "schema_version": 3, "solution": true, "task": false} tags=["answer"]
# The mean is $\frac32$, so the four points cost $4\times\frac14=1$. Either split leaves one point of each
# class on each side, which costs $\frac12+\frac12=1$ again. A tree that stopped there would get half the
# points wrong, although one more split on each side gets them all right.
#
# **Rubric.** ½ mark for both costs. ½ mark for seeing that the next splits would get every point right.

# %% [markdown]
# ## 6. Stretch: bagging (2 more marks)
#
# One tree changes a lot when its data changes a little. **Bagging** grows many trees, each on rows
# drawn at random with replacement, and lets them vote. Each row of `samples` lists the row numbers for
# one tree. Call `tree` once for each, at its default purity, and return the commonest prediction for
# each row of `X_new`.
#
# <details><summary>Hint</summary>
#
# Stack the trees' predictions into an array with one row for each tree. Then count down each column.
#
# </details>


# %% nbgrader={"grade": false, "grade_id": "bagging", "locked": false, "schema_version": 3, "solution": true, "task": false}
def bagging(tree, X, t, X_new, samples):
    # BEGIN SOLUTION
    ballots = np.array([tree(X[rows], t[rows], X_new) for rows in samples])
    classes = np.unique(t)
    return classes[np.argmax([np.sum(ballots == k, axis=0) for k in classes], axis=0)]
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_bagging", "locked": true, "points": 2, "schema_version": 3, "solution": false, "task": false}
check("bagging", bagging)
