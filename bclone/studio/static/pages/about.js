import { get, post } from "../api.js";
import { ask, button, fill, h, heading } from "../dom.js";
import { backupCard } from "./backup.js";

/** @type {Page} */
export async function aboutPage(signal) {
  const { workspace, tablet } = await get("studio");
  const close = () =>
    ask(
      "Close the studio?",
      h("p", "Everything is saved. A fit that is still running is cancelled."),
      "Close it",
      async () => {
        await post("quit");
        fill(
          document.body,
          h("main", h("section.card.welcome", h("h1", "The studio is closed"), h("p", "You can close this tab."))),
        );
      },
    );
  return [
    heading([], "About", button("", "Close the studio", close)),
    h(
      "section.card",
      h("h2", "What it does"),
      h(
        "p",
        "A player rolls a ball through mazes. The studio then tunes a computer player, the clone, until it plays the same way, and tells you in plain words what that took.",
      ),
      h(
        "p",
        "It is not a medical device. It gives no diagnosis and no measure of fall risk. Its accuracy was measured on simulated players, and the balance board was checked against its protocol, not on hardware.",
      ),
    ),
    h(
      "section.card",
      h("h2", "Where the data is"),
      h("p", "Everything stays on this computer, in this folder."),
      h("p", h("code", workspace)),
    ),
    await backupCard(signal),
    h(
      "section.card",
      h("h2", "Playing on a tablet"),
      tablet
        ? [
            h(
              "p",
              "Scan this with a tablet on the same network. Its browser warns about the certificate, because the studio made it itself; choose to go on. Anyone with this link can see every player.",
            ),
            h("img", { src: tablet.picture, alt: "A QR code of the link below" }),
            h("p", h("code", tablet.link)),
          ]
        : h(
            "p",
            "Only this computer can reach the studio now. To allow a tablet, have it started as ",
            h("code", "bclone studio --tablet"),
            ". A code to scan then appears here.",
          ),
    ),
  ];
}
