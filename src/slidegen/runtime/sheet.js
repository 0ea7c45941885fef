// A sheet, in the browser's own Print and in a PDF. On a screen it is a reading view, and read.js serves.
import { toPaper, toScreen } from "./sheet/paper.js";

addEventListener("beforeprint", toPaper);
addEventListener("afterprint", toScreen);
