import numpy as np
import pytest
from playwright.sync_api import expect

from bclone.experiments.studio.driver import RunningStudio

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.querySelector("h1").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def circling(radius):
    """No clock. At 100 rows a second it goes round once in 4 s, and at 50 in 8 s."""
    turn = np.arange(1200) * np.pi / 200
    rows = (f"{radius * np.cos(angle):.4f},{radius * np.sin(angle):.4f}" for angle in turn)
    return "\n".join(["# patient: Erika Mustermann", "COPx (mm),COPy (mm)", *rows])


@pytest.mark.slow
def test_an_export_is_dropped_answered_and_in_the_report_after_a_restart(page, studio, workspace, look, tab_to):
    visit = "#/players/{player}/visits/{visit}".format(**studio.start_visit("P-01"))
    page.goto(studio.links["url"] + visit)
    expect(page.get_by_role("link", name="Import")).to_be_visible()
    page.evaluate(DROP, ["letter.txt", "Dear colleague,\nplease see the patient."])
    expect(page.locator(".upload .problem")).to_be_visible()
    page.get_by_role("button", name="Close").click()

    page.evaluate(DROP, ["Mustermann.csv", circling(10)])
    add, answer = page.get_by_role("button", name="Add to the visit"), page.locator(".answer", has_text="100").first
    expect(answer).to_be_visible()
    expect(add).to_have_count(0)
    look("import-question")
    answer.click()
    expect(page.get_by_role("img", name="Both directions over 12 seconds")).to_be_visible()
    look("import-read")
    add.click()
    page.get_by_label("What the player did").select_option("eyes closed")
    expect(page.locator("#toast")).to_contain_text("The task is changed.")
    studio.kill()

    with RunningStudio(workspace) as again:
        page.goto(again.links["url"] + visit + "/result")
        report = page.frame_locator("iframe")
        expect(report.get_by_role("row", name="1, eyes closed 12 15.6")).to_be_visible()
        expect(report.get_by_role("listitem").filter(has_text="Answered:")).to_contain_text("100")
        look("import-report")

        page.set_viewport_size({"width": 375, "height": 700})
        tab_to("Import")
        with page.expect_file_chooser() as chooser:
            tab_to("Choose files")
        chooser.value.set_files({"name": "next.csv", "mimeType": "text/csv", "buffer": circling(5).encode()})
        expect(page.get_by_text("Kept from an earlier file of this kind")).to_be_visible()
        page.get_by_label("Or type the number").fill("40")
        page.keyboard.press("Enter")
        expect(page.get_by_role("img", name="Both directions over 30 seconds")).to_be_visible()
        look("import-phone")
        tab_to("Add to the visit")
        second = page.get_by_role("region", name="File 2")
        second.get_by_role("button", name="Remove").click()
        expect(second).to_have_count(0)
        page.get_by_role("button", name="Undo").click()
        expect(second).to_contain_text("30 s")

        page.goto(again.origin + "/" + visit.partition("/visits")[0] + "/new")
        page.get_by_text("No game, only imported files").click()
        page.get_by_label("The day on which").fill("2024-03-05")
        page.get_by_role("button", name="Start the visit").click()
        expect(page.get_by_role("button", name="Choose files")).to_be_visible()
        page.evaluate(DROP, ["again.csv", circling(5)])
        page.get_by_role("button", name="Move it to this visit").click()
        page.get_by_role("button", name="Move…").click()
        look("import-move")
        page.get_by_role("button", name="Move", exact=True).click()
        expect(second).to_contain_text("30 s")


DROP_ON_THE_REPORT = """(body, files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  return ["dragover", "drop"].map((type) =>
    body.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true })));
}"""


def one_foot(side):
    """As Qualisys exports it. Both feet together sway 20 mm to each side."""
    rows = (
        f"0\t0\t{350 + side * 70 * np.sin(t):.3f}\t0\t0\t0\t{side * 100}\t{5 * np.cos(t):.3f}\t0"
        for t in np.arange(628) / 50
    )
    return "\n".join(["NO_OF_SAMPLES\t628", "FREQUENCY\t50", "DATA_INCLUDED\tForce", *rows])


@pytest.mark.slow
def test_two_feet_dropped_on_the_report_are_one_person_and_a_question_has_a_way_out(page, studio, look):
    page.goto(studio.links["url"] + "#/players/{player}/visits/{visit}".format(**studio.start_visit("P-01")))
    expect(page.get_by_role("link", name="Import")).to_be_visible()
    counts = "time,TL,TR,BL,BR\n" + "".join(f"{n / 50},{8564 + n},5461,4962,6700\n" for n in range(300))
    page.evaluate(DROP, ["raw.txt", counts])
    page.get_by_role("button", name="No, or I do not know").click()
    expect(page.get_by_text("nothing is kept")).to_be_visible()
    look("import-way-out")
    page.get_by_role("button", name="Close").click()
    page.evaluate(DROP, ["stand.csv", circling(10)])
    page.locator(".answer", has_text="100").first.click()
    page.get_by_role("button", name="Add to the visit").click()
    page.get_by_role("link", name="See the report").click()
    expect((report := page.frame_locator("iframe")).get_by_text("Sway from imported files")).to_be_visible()
    expect(page.get_by_text("Drawing…")).to_be_hidden()
    files = [["stand_f_2.tsv", one_foot(1)], ["stand_f_1.tsv", one_foot(-1)]]
    assert report.locator("body").evaluate(DROP_ON_THE_REPORT, files) == [False, False]
    expect(page.locator(".upload .stand")).to_contain_text(["plate 1+2: 13 s, mean velocity 13."])
    look("import-two-feet")
