import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from anchilm.corpus.readers import read_pairs

TEXT = "廉頗者，趙之良將也。太守即遣人隨其往。"
KANRIPO = (
    "#+TITLE: 試\n<pb:KR9_X_001-1a>¶\n** 篇一\n王曰(案一/作云)善。<pb:KR9_X_001-1b>¶\n遂行。¶\n"
)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, address):
    with browser.new_context(locale="en-GB") as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        page.goto(address)
        yield page
        assert not faults


def finished(page):
    expect(page.get_by_role("button", name="Download")).to_be_enabled(timeout=30_000)


def translate(page, text=TEXT):
    page.get_by_label("Paste Classical").fill(text)
    page.keyboard.press("Control+Enter")
    finished(page)


def download(page, format, folder):
    page.get_by_label("Format").select_option(format)
    with page.expect_download() as started:
        page.get_by_role("button", name="Download").click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_sentences_appear_side_by_side_in_either_script_and_language(page, translator):
    translate(page)
    expect(page.locator(".translation")).to_have_text(
        [s.translation for s in translator.sentences(TEXT)]
    )
    partner = page.locator(".translation").first
    unlit = partner.evaluate("cell => getComputedStyle(cell).backgroundColor")
    page.locator(".source").first.hover()
    expect(partner).not_to_have_css("background-color", unlit)
    page.get_by_label("Script").select_option("traditional")
    expect(partner).to_contain_text("趙國")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("button", name="下载")).to_be_visible()


def test_a_correction_survives_a_reload_and_goes_into_prepare(page, tmp_path):
    translate(page)
    page.locator(".translation").first.fill("廉颇是赵国的名将。")
    page.reload()
    expect(page.locator(".corrected")).to_have_text("廉颇是赵国的名将。")
    page.get_by_label("Script").select_option("traditional")
    expect(page.locator(".corrected")).to_have_text("廉頗是趙國的名將。")
    pairs = read_pairs([download(page, "tsv", tmp_path)])
    assert len(pairs) == 2 and pairs[0][:2] == ("廉頗者，趙之良將也。", "廉頗是趙國的名將。")


def test_mended_punctuation_is_translated_again(page, translator):
    translate(page, "太守即遣。人隨其往。")
    page.locator(".source").first.fill("太守即遣")
    page.keyboard.press("Enter")
    expect(page.locator(".translation")).to_have_text([translator.translate("太守即遣人隨其往。")])
    page.reload()
    expect(page.locator(".source")).to_have_text(["太守即遣人隨其往。"])


def test_a_file_downloads_as_the_command_line_writes_it(page, translator, tmp_path):
    (source := tmp_path / "試 1.txt").write_bytes(KANRIPO.encode("gb18030"))
    page.locator("#file").set_input_files(source)
    finished(page)
    for format, extension in [("text", "out"), ("jsonl", "jsonl"), ("html", "html")]:
        translator.translate_file(source, expected := tmp_path / f"expected.{extension}")
        assert download(page, format, tmp_path).read_bytes() == expected.read_bytes()
    records = map(json.loads, (tmp_path / "expected.jsonl").read_text("utf-8").splitlines())
    expect(page.locator(".doubtful")).to_have_count(sum(record["doubtful"] for record in records))


def test_a_dropped_file_that_is_refused_says_why(page):
    transfer = page.evaluate_handle(
        "() => { const t = new DataTransfer(); "
        "t.items.add(new File(['%PDF-'], '<i>a.pdf')); return t }"
    )
    page.dispatch_event("body", "drop", {"dataTransfer": transfer})
    expect(page.get_by_role("alert")).to_contain_text("<i>a.pdf is a PDF file")


def test_text_stays_text_and_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    translate(page, "王曰<img src=x onerror=alert(1)>善。")
    expect(page.locator(".translation")).to_contain_text("<img src=x onerror=alert(1)>")
    assert page.evaluate("[document.images.length, document.documentElement.scrollWidth]") == [
        0,
        360,
    ]


def test_a_sentence_can_be_split(page, translator):
    translate(page, "太守即遣人隨其往。廉頗者，趙之良將也。")
    page.locator(".source").first.fill("太守即遣人。隨其往。")
    page.keyboard.press("Enter")
    sources = ["太守即遣人。", "隨其往。", "廉頗者，趙之良將也。"]
    expect(page.locator(".translation")).to_have_text(translator.translate(sources))
    page.reload()
    expect(page.locator(".source")).to_have_text(sources)


def test_a_second_tab_leaves_the_first_ones_document_alone(page, address):
    translate(page)
    other = page.context.new_page()
    other.goto(address)
    expect(other.locator(".source")).to_have_count(2)
    page.locator(".translation").first.fill("廉颇是赵国的名将。")
    translate(other, "王大怒。")
    expect(other.locator(".source")).to_have_text(["王大怒。"])
    page.reload()
    expect(page.locator(".corrected")).to_have_text("廉颇是赵国的名将。")
