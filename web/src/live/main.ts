// Live notes: the script that `betahat render --live` loads. It lets a reader edit and run chunks.

import { element } from "../dom";
import type { Change } from "../engine/protocol";
import { Chunk } from "./chunk";
import { Reading } from "./reading";

/** `tools/bundle.ts` fills this in. */
declare const LIVE_STYLE: string;

function dataFile({ dataset, textContent }: HTMLElement): Change {
  const bytes = Uint8Array.from(atob(textContent), (character) => character.charCodeAt(0));
  return { path: dataset.path ?? "", content: { kind: "file", blob: new Blob([bytes]) } };
}

const files = () => [...document.querySelectorAll<HTMLElement>(".live-file")].map(dataFile);
const reading = new Reading(import.meta.url, files);
for (const box of document.querySelectorAll<HTMLElement>(".live-chunk")) {
  reading.chunks.push(new Chunk(box, reading));
}
document.head.append(element("style", {}, LIVE_STYLE));
