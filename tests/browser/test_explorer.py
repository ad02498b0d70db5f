"""The Explorer in Voila. One page holds them all, and each test puts back what it changed."""

import pytest
from playwright.sync_api import expect

import nlu_batch_widgets as nbw
from tests.browser.explorer_page import figure, lists, open_tab, page_of_explorers, painted
from tests.widgets.explorer_runs import MARKUP

# The chart reaches a little beyond a confidence of 1, up and down.
CHART_TOP = 1.0625


@pytest.fixture(scope="module")
def watched(browser, tmp_path_factory):
    with page_of_explorers(
        browser,
        tmp_path_factory.mktemp("voila"),
        shop="shop()",
        pizza="pizza()",
        markup="marked_up()",
        large="large(20_000)",
        partial="with_predictions(shop(), asked=[True] * 5 + [False] * 3, confidence=float('nan'))",
        points="with_predictions(shop(), confidence=shop().predictions['confidence'] * 8000)",
    ) as opened:
        yield opened


def counts(explorer, *tp_fp_fn_tn):
    expect(explorer.locator(".nbw-section-count")).to_have_text([str(count) for count in tp_fp_fn_tn])


def pixel(explorer, x, y):
    """Return where on the page a place of the unzoomed chart is."""
    surface = explorer.locator(".nbw-surface")
    surface.scroll_into_view_if_needed()
    area = surface.bounding_box()
    return area["x"] + area["width"] * (x + 1) / 2, area["y"] + area["height"] * (1 - y / CHART_TOP) / 2


def test_it_opens_on_the_figures_and_the_mistakes_most_confident_first(explorer):
    shop = explorer("shop")

    expect(figure(shop, "Accuracy")).to_have_text("50.0%")
    expect(figure(shop, "Errors")).to_have_text("1")
    counts(shop, 3, 2, 2, 1)
    lists(shop, "wo ist mein Paket", "sing me a song", "has it shipped", "refund order 7")
    expect(shop.locator(".nbw-why").first).to_have_text("Wrong intent. Matched the rule 'Paket'.")


def test_vega_is_sent_once_for_six_explorers(watched):
    assert sum('"vega":true' in str(frame) for frame in watched.sent) == 1


def test_the_count_of_errors_lists_them_with_their_messages(explorer):
    shop = explorer("shop")

    shop.locator("[data-figure=Errors]").click()

    lists(shop, "refund order 7")
    expect(shop.locator(".nbw-why")).to_have_text("TimeoutError: no reply")


def test_the_filter_a_section_and_the_search_narrow_the_table(explorer):
    shop = explorer("shop")
    expect(shop.get_by_role("option").nth(1)).to_have_text("Track4/7")

    shop.get_by_role("option", name="Refund").click()
    counts(shop, 2, 1, 0, 4)
    shop.get_by_role("button", name="True positive").click()
    lists(shop, "I want my money back", "Geld zurück bitte")
    shop.get_by_role("searchbox", name="Search utterances").fill("ZURÜCK")
    lists(shop, "Geld zurück bitte")


def test_a_row_lights_its_point_which_shows_its_scores_and_can_be_clicked(explorer):
    shop = explorer("shop")

    shop.locator(".nbw-row", has_text="sing me a song").focus()
    _, height = pixel(shop, 0, 0.6)
    ring = shop.locator(".nbw-ring").bounding_box()
    red, green, _ = painted(shop, ring["x"], ring["y"])
    assert ring["y"] == pytest.approx(height, abs=1)
    assert red > green + 60

    shop.page.mouse.move(ring["x"], ring["y"])
    expect(shop.get_by_role("tooltip")).to_contain_text("sing me a song")
    expect(shop.get_by_role("tooltip")).to_contain_text("0.600")
    shop.page.mouse.click(ring["x"], ring["y"])
    lists(shop, "sing me a song")


def test_a_dragged_box_lists_what_it_holds(explorer):
    shop = explorer("shop")
    mouse = shop.page.mouse

    mouse.move(*pixel(shop, -0.99, 1.0))
    mouse.down()
    mouse.move(*pixel(shop, -0.01, 0.7), steps=3)
    mouse.up()

    lists(shop, "where is my parcel", "I want my money back")


def test_a_bin_lists_its_cases_and_the_wheel_resolves_it_into_points(explorer):
    large = explorer("large")
    mouse, tooltip = large.page.mouse, large.get_by_role("tooltip")
    place = pixel(large, -0.52, 0.97)

    mouse.move(*place)
    count = tooltip.locator("strong").inner_text().removesuffix(" points")
    mouse.click(*place)
    expect(large.locator(".nbw-caption")).to_contain_text(f"Chosen area{count} utterances")

    mouse.wheel(0, -960)
    expect(large.locator(".nbw-hint")).to_contain_text("×16")
    expect(large).to_have_attribute("aria-busy", "false")
    large.locator(".nbw-surface").hover()
    expect(tooltip).to_contain_text("from Leeds to Derby")
    large.get_by_role("button", name="Show the whole chart").click()
    expect(large).to_have_attribute("aria-busy", "false")


def test_the_threshold_scores_again(explorer):
    shop = explorer("shop")

    shop.get_by_role("slider").fill("0.65")

    counts(shop, 2, 1, 3, 2)
    lists(shop, "wo ist mein Paket", "Geld zurück bitte", "has it shipped", "refund order 7")


def test_the_slider_takes_the_range_of_a_run_in_points(explorer):
    expect(explorer("points").get_by_role("slider")).to_have_attribute("max", "7600")


def test_a_partial_run_without_confidences_says_both(explorer):
    partial = explorer("partial")

    expect(partial).to_contain_text("5 of 8 utterances")
    expect(partial).to_contain_text("this run has no confidences")
    expect(partial.get_by_role("slider")).to_have_count(0)


def test_a_confused_pair_a_matrix_cell_and_an_intent_filter_the_same_table(explorer):
    shop = explorer("shop")

    open_tab(shop, "Confusions")
    shop.get_by_role("option", name="Track → Refund").click()
    lists(shop, "wo ist mein Paket")
    shop.get_by_role("img", name="Confusion matrix").click(position={"x": 5, "y": 5})
    lists(shop, "where is my parcel")
    open_tab(shop, "Intents")
    shop.get_by_role("option", name="Refund").click()
    lists(shop, "wo ist mein Paket", "refund order 7")


def test_entities_are_underlined_with_children_under_their_parent(explorer):
    pizza = explorer("pizza")

    size = pizza.locator(".nbw-row .nbw-line .nbw-line", has_text="large")
    topping = pizza.locator(".nbw-row .nbw-line", has_text="ham").first
    expect(size).to_have_text("large")
    expect(size).to_have_css("border-bottom-style", "solid")
    expect(topping).to_have_css("border-bottom-style", "dotted")
    assert topping.bounding_box()["height"] > topping.locator(".nbw-agree").bounding_box()["height"]

    open_tab(pizza, "Entities")
    pizza.get_by_role("option", name="Size").click()
    expect(pizza).to_contain_text("No mistakes")


def test_a_value_of_an_extra_column_narrows_the_whole_screen(explorer):
    shop = explorer("shop")

    open_tab(shop, "Groups")
    shop.get_by_role("option", name="(blank)").click()
    lists(shop, "sing me a song")
    shop.get_by_role("combobox").select_option("channel")
    shop.get_by_role("option", name="app").click()
    expect(figure(shop, "Accuracy")).to_have_text("100.0%")
    shop.get_by_role("button", name="Clear language: (blank)").click()
    open_tab(shop, "Quadrants")
    counts(shop, 2, 0, 0, 1)


def test_any_of_thousands_of_values_can_be_found(explorer):
    large = explorer("large")

    open_tab(large, "Groups")
    large.get_by_role("combobox").select_option("customer")
    expect(large).to_contain_text("The 500 of 20,000 values")
    large.get_by_role("searchbox", name="Search values").fill("19999")
    large.get_by_role("option", name="customer 19999").click()

    expect(large).to_contain_text("Only the 1 utterance with")


def test_download_saves_the_listed_rows_for_load_run(explorer, tmp_path):
    shop = explorer("shop")

    with shop.page.expect_download() as download:
        shop.get_by_role("button", name="Download").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    run = nbw.load_run(tmp_path / "Shop-results.csv")

    assert list(nbw.score(run).cases["result"]) == ["failed", "failed", "failed", "error"]
    assert run.suite.cases["text"][0] == "wo ist mein Paket"


def test_it_works_from_the_keyboard(explorer):
    shop = explorer("shop")

    shop.get_by_role("listbox").press("ArrowDown")
    counts(shop, 1, 1, 2, 3)
    shop.get_by_role("application").press("Enter")
    expect(shop.locator(".nbw-row")).to_have_count(7)
    shop.locator(".nbw-row").first.press("ArrowDown")
    shop.page.keyboard.press("Enter")
    expect(shop.locator(".nbw-details")).to_contain_text("Matched the rule")
    shop.page.keyboard.press("Enter")
    shop.get_by_role("tab", name="Quadrants").press("ArrowRight")
    expect(shop.get_by_role("tabpanel", name="Confusions")).to_be_visible()


def test_markup_is_text_everywhere(explorer):
    markup = explorer("markup")

    lists(markup, f"{MARKUP} </script> $5 or $6")
    markup.locator(".nbw-row").click()
    expect(markup.locator(".nbw-details")).to_contain_text(f"e{MARKUP}")
    pixel(markup, 0, 0)
    ring = markup.locator(".nbw-ring").first.bounding_box()
    markup.page.mouse.move(ring["x"], ring["y"])
    expect(markup.get_by_role("tooltip")).to_contain_text(f"b{MARKUP}")
    for tab in ("Confusions", "Intents", "Entities", "Groups"):
        open_tab(markup, tab)
        markup.get_by_role("listbox").get_by_role("option", name=MARKUP).first.click()
        expect(markup).to_have_attribute("aria-busy", "false")
        expect(markup.locator(".nbw-filter").first).to_contain_text(MARKUP)
        expect(markup.page.locator("img[src=x]")).to_have_count(0)
