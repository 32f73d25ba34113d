import datetime
import io
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader


@pytest.mark.slow
def test_two_assessments_with_a_step_off_in_each_are_printed_backed_up_and_restored(
    page, quick_studio, scripted_board, look, tmp_path
):
    def printed(path, name):
        """The text of each A4 page."""
        with page.context.new_page() as sheet:
            sheet.goto(f"{quick_studio.origin}/api{path}")
            pdf = sheet.pdf(format="A4", prefer_css_page_size=True)
        if folder := os.environ.get("BCLONE_SHOTS"):
            (Path(folder) / f"{name}.pdf").write_bytes(pdf)
        pages = [" ".join(each.extract_text().split()) for each in PdfReader(io.BytesIO(pdf)).pages]
        assert all("P-7" in each and str(datetime.date.today()) in each for each in pages)
        return pages

    press, report = scripted_board.press, page.frame_locator("iframe")
    page.goto(quick_studio.links["url"])
    press("Add a player")
    page.get_by_label("Player code").fill("P-7")
    page.keyboard.press("Enter")
    for left, steps_off_at in ((70, "back"), (40, "left")):
        page.get_by_text("Balance board").click()
        press("Start the visit")
        scripted_board.assess(steps_off_at=steps_off_at, left=left)
        page.get_by_role("link", name="Result").click()
        expect(report.get_by_text(f"Reach test: left {left} mm").first).to_be_visible()
        look(f"assessed-{left}")
        visit = page.url.partition("#")[2].removesuffix("/result")
        page.get_by_role("link", name="P-7").click()
        if left == 70:
            press("Start a visit")
            page.reload()

    drop = "down 30 mm (43%) since the previous visit"
    expect(page.get_by_role("heading", name="Progress")).to_be_visible()
    expect(report.get_by_text(drop)).to_be_visible()
    look("two-visits")
    progress = printed(f"{visit.partition('/visits')[0]}/progress", "progress")
    assert drop in progress[0]
    first, *rest = printed(f"{visit}/report", "report")
    assert len(rest) <= 1
    assert "For your notes" in first
    assert "The left side is weaker" in first
    assert "Appendix" not in " ".join([first, *rest])

    page.get_by_role("navigation", name="Back").get_by_role("link", name="Players").click()
    expect(page.get_by_text("Dropped")).to_be_visible()
    look("dropped")
    with page.expect_download() as download:
        press("Back up everything")
    download.value.save_as(tmp_path / "backup.zip")
    quick_studio.call("DELETE", visit.partition("/visits")[0].lstrip("/"))
    press("Restore a backup")
    page.get_by_label("Backup file").set_input_files(tmp_path / "backup.zip")
    press("Restore")
    expect(page.get_by_text("Added: 1 player, 2 visits.")).to_be_visible()
    press("OK")
    page.get_by_role("link", name="P-7").click()
    expect(report.get_by_text(drop)).to_be_visible()
