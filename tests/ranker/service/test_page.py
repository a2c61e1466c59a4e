"""The web page, in headless Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.ranker.clinic import FAMILY_VCF

TOKEN = "a-token-for-these-tests"
NOTE = "🙂 Tall stature, arachnodactyly, ectopia lentis. No venous thrombosis. <img> Her aunt has ataxia."
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def address(browser, serving):
    with serving("--token", TOKEN) as (address, _):
        yield address


@pytest.fixture
def page(browser, address):
    """A page with the token. It must raise no script error, and ask only the service for anything."""
    page, faults = browser.new_page(extra_http_headers={"Authorization": f"Bearer {TOKEN}"}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    page.goto(address)
    yield page
    page.close()
    assert not faults


def leader(page):
    return page.locator(".leader .symbol")


def test_a_note_is_marked_ranked_corrected_and_downloaded(page):
    page.get_by_label("Clinical note").fill(NOTE)
    page.get_by_label("Candidate genes").fill("LONG1, CLOT1\nFIT1 NOSUCHGENE")
    expect(page.locator("#result")).to_contain_text("'NOSUCHGENE' unknown")
    expect(leader(page)).to_have_text("LONG1")
    expect(page.locator("#marked .present")).to_have_text(
        ["Tall stature", "arachnodactyly", "ectopia lentis"]
    )
    expect(page.locator("#marked .excluded")).to_have_text(["venous thrombosis"])
    expect(page.locator("#marked .uncertain")).to_have_text(["ataxia"])
    page.locator("summary", has_text="CLOT1").click()

    page.get_by_role("radiogroup", name="Ectopia lentis").get_by_label("Skip").click()
    page.get_by_role("radiogroup", name="Venous thrombosis").get_by_label("Present").click()
    expect(leader(page)).to_have_text("CLOT1")
    expect(page.locator("details[open] .evidence")).to_contain_text("Venous thrombosis")
    expect(page.locator("img")).to_have_count(0)

    page.get_by_label("Case id").fill("p7")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download report").click()
    report = Path(download.value.path()).read_text(encoding="utf-8")
    assert download.value.suggested_filename == "p7-report.html"
    assert report.index("CLOT1") < report.index("LONG1") and "<script" not in report

    page.get_by_role("button", name="New case").click()
    expect(page.locator("#findings li, #result *, #marked mark")).to_have_count(0)


def test_the_keyboard_alone_adds_corrects_and_opens(page):
    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#search")
    page.keyboard.type("focal-onset seiz")
    expect(page.get_by_role("option").first).to_contain_text("Focal-onset seizure")
    for key in ("ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(leader(page)).to_have_text("FIT1")
    page.keyboard.type("HP:0000107\n")  # entered before the list has come
    expect(page.locator("#findings .label")).to_have_text(["Renal cyst", "Focal-onset seizure"])
    tab_to("[name='HP:0007359']")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".facts")).to_contain_text("1 finding present, 1 absent")
    expect(leader(page)).to_have_text("CYST1")
    tab_to("summary.line")
    page.keyboard.press("Enter")
    expect(page.locator("details[open] .evidence")).to_be_visible()


def test_a_dropped_family_vcf_is_ranked_only_once_the_patient_is_chosen(page):
    page.get_by_label("Clinical note").fill("Arachnodactyly.")
    expect(page.locator(".facts")).to_contain_text("genome-wide")
    files = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'family.vcf')); return d }",
        FAMILY_VCF.decode(),
    )
    page.dispatch_event("#note", "drop", {"dataTransfer": files})
    expect(page.get_by_role("alert")).to_contain_text("several people")
    expect(leader(page)).to_have_count(0)
    page.get_by_label("The patient’s sample").select_option("mother")
    expect(page.locator("summary .symbol")).to_have_text(["CLOT1", "FIT1"])


def test_answering_a_question_adds_the_finding(page):
    page.get_by_label("Candidate genes").fill("LONG1 CLOT1")
    page.get_by_label("Clinical note").fill("Tall stature and scoliosis.")
    page.get_by_role("button", name="Venous thrombosis is present").click()
    expect(leader(page)).to_have_text("CLOT1")
    expect(page.locator("#findings .label").first).to_have_text("Venous thrombosis")


def test_the_page_asks_for_the_token(page):
    page.context.set_extra_http_headers({})
    page.get_by_label("Clinical note").fill("Ataxia.")
    page.get_by_label("This service needs its token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(leader(page)).to_have_text("FIT1")
