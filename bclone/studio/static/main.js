import { gamePage, gamesPage } from "./games/lobby.js";
import { studyPage } from "./games/navigator_study.js";
import { aboutPage } from "./pages/about.js";
import { caseloadPage } from "./pages/caseload.js";
import { cataloguePage } from "./pages/catalogue.js";
import { designPage, seriesPage } from "./pages/design.js";
import { editorPage } from "./pages/editor.js";
import { acceptDrops } from "./pages/importing.js";
import { levelsPage } from "./pages/levels.js";
import { playerPage } from "./pages/player.js";
import { replayPage } from "./pages/replay.js";
import { safetyPage } from "./pages/safety.js";
import { newVisitPage, visitPage } from "./pages/visit.js";
import { startRouter } from "./router.js";
import { watchServer } from "./status.js";

startRouter([
  [/^$/, caseloadPage],
  [/^about$/, aboutPage],
  [/^safety$/, safetyPage],
  [/^games$/, gamesPage],
  [/^games\/navigator\/study(?:\/(\d+))?$/, studyPage],
  [/^games\/(\w+)$/, gamePage],
  [/^levels$/, levelsPage],
  [/^editor(?:\/([\w-]+))?(?:\?draft=([\w-]+))?$/, editorPage],
  [/^series\/([\w-]+)$/, seriesPage],
  [/^catalogue$/, cataloguePage],
  [/^design(?:\/([\w-]+))?$/, designPage],
  [/^players\/([\w-]+)$/, playerPage],
  [/^players\/([\w-]+)\/new$/, newVisitPage],
  [/^(players\/[\w-]+\/visits\/[\w-]+)\/runs\/([\w-]+)$/, replayPage],
  [/^(players\/[\w-]+\/visits\/[\w-]+)(?:\/(\w+))?$/, visitPage],
]);
watchServer();
acceptDrops();
