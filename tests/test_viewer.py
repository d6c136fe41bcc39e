"""The viewer's controls in a real JupyterLab, worked by real keys, clicks and touches."""

import re

import pytest
from browser import IDLE, command, drawn, evaluate_in_kernel, run_all
from playwright.sync_api import expect

FIGURE = """
from course_utils import choice, int_slider, live, log_slider
from course_utils.figures import cursor, drag

made, unit = [], "m"

@live(lam=log_slider("λ", 0.01, 10, 0.1), k=int_slider("k", 1, 9, 1, play=True),
      d=choice("d", [None, 2]))
def figure(left, right):
    '''Two panels.'''
    left.set(xscale="log", xlim=(0.01, 10), ylim=(0, 1))
    right.set(xlim=(0, 10), ylim=(0, 10))
    drag(left, x="lam")
    drag(right, y="k")

    def frame(lam, k, d):
        made.append((lam, k, d))
        cursor(left, lam)
        right.axhline(k)
        if k == 4 and d:
            print("<b>four")
            raise KeyError("<i>")
        return f"{lam:g} {k} {d} {unit}"

    return frame
"""
SESSION = "jupyterapp.shell.currentWidget.sessionContext"
PIXELS = "canvas => canvas.toDataURL()"


@pytest.fixture(scope="module")
def page(lab):
    with lab.open(lab.write("viewer.ipynb", FIGURE), has_touch=True) as page:
        run_all(page)
        yield page


@pytest.fixture
def figure(page):
    figure = page.locator(".course-live")
    figure.get_by_role("button", name="Reset").click()
    shows(figure, "0.1 1 None")
    return figure


def shows(figure, caption):
    expect(figure.locator(".live-caption")).to_contain_text(caption)
    drawn(figure)
    readouts = [box.input_value() for box in figure.get_by_role("textbox").all()]
    assert readouts == caption.split()[:2]


def slider(figure, name):
    return figure.get_by_role("slider", name=name, exact=True)


def python_sees(page, code, expected):
    for _ in range(300):
        if (seen := evaluate_in_kernel(page, f"print({code})")) == expected:
            break
        page.wait_for_timeout(100)
    assert seen == expected


@pytest.mark.parametrize(
    ("typed", "taken", "note"),
    [
        ("3", "3", ""),
        ("3.2", "3", "The nearest is 3."),
        ("1e9", "10", "The nearest is 10."),
        ("three", "0.1", "needs a number"),
        ("", "0.1", "needs a number"),
    ],
)
def test_a_typed_value_is_taken_or_visibly_corrected(figure, typed, taken, note):
    box = figure.get_by_role("textbox").first
    box.clear()
    box.press_sequentially(typed)
    box.press("Enter")
    shows(figure, f"{taken} 1 None")
    expect(figure.get_by_role("status")).to_have_text(re.compile(note or "^$"))


def test_arrow_keys_move_a_clicked_slider_which_announces_its_value(page, figure):
    before = figure.locator("canvas").evaluate(PIXELS)
    slider(figure, "λ").click()  # the middle of the track
    shows(figure, "0.3 1 None")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    shows(figure, "0.2 1 None")
    expect(slider(figure, "λ")).to_have_attribute("aria-valuetext", "0.2")
    assert figure.locator("canvas").evaluate(PIXELS) != before
    python_sees(page, "figure.values['lam']", "0.2")


def test_reset_selects_a_choice_of_none(figure):
    figure.get_by_role("radio", name="2").click()
    shows(figure, "0.1 1 2")
    figure.get_by_role("button", name="Reset").click()
    shows(figure, "0.1 1 None")
    expect(figure.get_by_role("radio", name="None")).to_be_checked()


def test_python_moves_the_controls_even_between_stops(page, figure):
    evaluate_in_kernel(page, "figure.set(lam=0.123, k=7)")
    shows(figure, "0.123 7 None")
    evaluate_in_kernel(page, "figure.reset()")
    shows(figure, "0.1 1 None")


def test_play_shows_each_stop_in_turn_and_then_rests(figure):
    figure.evaluate("""figure => {
        window.seen = [];
        const caption = figure.querySelector('.live-caption');
        const note = () => seen.push(caption.textContent.split(' ')[1]);
        figure.addEventListener('settingchange', note);
    }""")
    play = figure.get_by_role("button", name="Play k")
    play.click()
    shows(figure, "0.1 9 None")
    expect(play).to_have_attribute("aria-pressed", "false")
    assert figure.evaluate("() => seen") == list("23456789")


def test_the_mouse_and_a_finger_drag_in_the_picture(page, figure):
    box = figure.locator(".live-drag").first.bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 2 / 3, box["y"] + 50, steps=4)
    page.mouse.up()
    shows(figure, "1 1 None")
    box, screen = (
        figure.locator(".live-drag").last.bounding_box(),
        page.context.new_cdp_session(page),
    )
    for kind, ks in [("Start", [1]), ("Move", [3]), ("Move", [8]), ("End", [])]:
        points = [{"x": box["x"] + 50, "y": box["y"] + box["height"] * (1 - k / 10)} for k in ks]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    shows(figure, "1 8 None")


def test_panels_stack_on_a_narrow_screen(page, figure):
    page.set_viewport_size({"width": 640, "height": 1000})
    expect(figure.locator(".live-stacked")).to_be_visible()
    upper, lower = (region.bounding_box() for region in figure.locator(".live-drag").all())
    page.set_viewport_size({"width": 1400, "height": 1000})
    expect(figure.locator(".live-stacked")).to_have_count(0)
    assert upper["y"] + upper["height"] < lower["y"] and abs(upper["x"] - lower["x"]) < 40


def test_printing_and_errors_show_as_text_and_only_with_their_frame(page, figure):
    figure.get_by_role("radio", name="2").click()
    for _ in range(2):
        slider(figure, "k").press("ArrowRight")
    shows(figure, "0.1 3 2")
    assert "four" not in page.locator(".jp-OutputArea").inner_text()
    slider(figure, "k").press("ArrowRight")
    expect(figure).to_contain_text("KeyError: '<i>'")
    expect(figure).to_contain_text("<b>four")
    expect(figure.locator("canvas")).to_be_hidden()
    slider(figure, "k").press("ArrowRight")
    shows(figure, "0.1 5 2")
    expect(figure.locator("canvas")).to_be_visible()


def test_frames_are_made_ahead_only_while_the_hand_is_there(page, figure):
    page.mouse.move(0, 0)
    evaluate_in_kernel(page, "made.clear()")
    page.wait_for_timeout(500)
    assert evaluate_in_kernel(page, "print(made)") == "[]"
    for _ in range(100):  # asking is a cell, after which the viewer waits to be touched again
        slider(figure, "k").hover(position={"x": 5, "y": 5})
        slider(figure, "k").hover()
        page.wait_for_timeout(700)
        if len(made := evaluate_in_kernel(page, "print(*sorted({m[1] for m in made}))")) == 17:
            break
    assert made == "1 2 3 4 5 6 7 8 9"
    shows(figure, "0.1 1 None")


def test_running_a_cell_empties_the_cache(page, figure):
    slider(figure, "k").press("ArrowRight")
    shows(figure, "0.1 2 None m")
    evaluate_in_kernel(page, "unit = 'km'")
    slider(figure, "k").press("ArrowLeft")
    shows(figure, "0.1 1 None km")


def test_a_busy_kernel_is_waited_for(lab, page, figure):
    code = "import os\nopen('busy', 'w').close()\nwhile os.path.exists('busy'): pass"
    page.evaluate(f"code => void {SESSION}.session.kernel.requestExecute({{code}})", code)
    while not (lab.folder / "busy").exists():
        page.wait_for_timeout(50)
    slider(figure, "λ").press("End")
    expect(figure.get_by_role("status")).to_contain_text("If a cell is running")
    (lab.folder / "busy").unlink()
    shows(figure, "10 1 None")
    expect(figure.get_by_role("status")).to_be_empty()


def test_an_interrupt_stops_an_endless_frame(lab, page, figure):
    evaluate_in_kernel(page, "def cursor(ax, x):\n    while x > 9: open('endless', 'w').close()")
    slider(figure, "λ").press("End")
    while not (lab.folder / "endless").exists():
        page.wait_for_timeout(50)
    command(page, "notebook:interrupt-kernel")
    expect(figure).to_contain_text("Does a loop end?")
    evaluate_in_kernel(page, "from course_utils.figures import cursor")
    slider(figure, "λ").press("Home")
    shows(figure, "0.01 1 None")


def test_running_a_figures_cell_again_closes_its_old_widgets(page, figure):
    count = "import ipywidgets; print(len(ipywidgets.widgets.widget._instances))"
    before = evaluate_in_kernel(page, count)
    run_all(page)
    assert evaluate_in_kernel(page, count) == before == "2"  # the viewer and its layout


def test_pyplot_is_refused_in_a_kernel_too(page):
    drawing = "lambda ax, k: (plt.plot([k]), plt.show())"
    code = f"import matplotlib.pyplot as plt\nlive(k=int_slider('k', 1, 2, 1))({drawing})"
    assert "not with plt" in evaluate_in_kernel(page, code)


@pytest.mark.parametrize("ending", ["session.kernel.restart()", "shutdown()"])
def test_without_its_kernel_a_figure_shows_no_mismatch_and_says_what_to_do(lab, ending):
    with lab.open(lab.write(f"{ending[-7:-2]}.ipynb", FIGURE)) as page:
        run_all(page)
        figure = page.locator(".course-live")
        page.evaluate(f"{SESSION}.{ending}")
        before = figure.locator("canvas").evaluate(PIXELS)
        slider(figure, "λ").press("End")
        expect(figure.get_by_role("status")).to_contain_text("Run All Cells")
        slider(figure, "λ").press("Home")
        expect(slider(figure, "λ")).to_have_attribute("aria-valuetext", "0.1")
        assert figure.get_by_role("textbox").first.input_value() == "0.1"
        assert figure.locator("canvas").evaluate(PIXELS) == before
        if "restart" in ending:
            page.wait_for_function(IDLE)
            command(page, "notebook:clear-all-cell-outputs")
            run_all(page)
            slider(figure, "λ").press("End")
            shows(figure, "10 1 None")
