// The families that a conjugate prior can have, under their names in Python. Each takes its parameters in order,
// and then whether its name is written in the lecture's other notation.
import { beta } from "./beta.js";
import { gamma } from "./gamma.js";
import { normal } from "./normal.js";

export const FAMILIES = { Beta: beta, Gamma: gamma, Normal: normal };
