"""Colours and drawing helpers that several notebooks share."""

from .dragging import drag
from .plots import cursor, legend_above, on_log_axis, padded, pen, plain, rounded
from .style import BLUE, COLOURS, GREEN, GREY, ORANGE, PURPLE, RED, use_style
from .tree_diagram import draw_tree, question
from .tree_plots import draw_classes, draw_regions

__all__ = [
    "BLUE",
    "COLOURS",
    "GREEN",
    "GREY",
    "ORANGE",
    "PURPLE",
    "RED",
    "cursor",
    "drag",
    "draw_classes",
    "draw_regions",
    "draw_tree",
    "legend_above",
    "on_log_axis",
    "padded",
    "pen",
    "plain",
    "question",
    "rounded",
    "use_style",
]
