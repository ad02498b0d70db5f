import pandas as pd
import pytest
from playwright.sync_api import expect

import nlu_batch_widgets as nbw

MARKUP = "</script><img src=x onerror=alert(1)><!-- {{ 7*7 }} ]]>"
NAME = "</text></svg><script>alert(1)</script>"


@pytest.fixture
def opened(page, tmp_path):
    def open_report(report):
        report.save(file := tmp_path / "report.html")
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.context.set_offline(True)
        page.goto(file.as_uri())
        assert requests == [file.as_uri()]
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)

    return open_report


def test_the_report_opens_offline_with_markup_as_text_and_its_mistakes_can_be_searched(page, opened):
    texts = [MARKUP, *(f"Größe {number}" for number in range(199))]
    suite = nbw.Suite(pd.DataFrame({"text": texts, "intent": NAME}), name=MARKUP)
    said = pd.DataFrame({"intent": ["other\x07"] * 150 + [NAME] * 50, "confidence": [0.9] + [0.5] * 199})
    opened(nbw.score(nbw.Run(suite, said, target=MARKUP, notes=MARKUP)))

    rows = page.locator("#rows tr")
    expect(page.locator("h1")).to_contain_text(MARKUP)
    expect(page.locator(".headline")).to_contain_text("25.0%")
    expect(rows.first.locator("td")).to_contain_text([MARKUP, NAME, "other", "0.900"])
    expect(page.locator("svg")).to_contain_text(["False positive  150", NAME[:12]])
    assert "Größe 198" not in page.content()
    page.get_by_role("button", name="Show more").click()
    expect(rows).to_have_count(150)
    page.get_by_role("searchbox").fill("größe 148")
    expect(page.locator("#count")).to_have_text("1 of 150")


def test_a_report_of_answers_shows_them_beside_the_expected_ones(page, opened):
    suite = nbw.Suite(pd.DataFrame({"text": ["a", "b"], "expected_response": "At nine"}))
    run = nbw.Run(suite, pd.DataFrame({"response": ["At nine", MARKUP]}))
    opened(nbw.score(run, methods="Text similarity"))

    expect(page.locator("#rows td")).to_contain_text(["b", "At nine", MARKUP])
    expect(page.get_by_role("img", name="Scores of Text similarity")).to_be_visible()
