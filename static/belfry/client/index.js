export { Belfry } from "./belfry.js";
export { BelfryError } from "./errors.js";
export { Subscription } from "./room.js";
export { TIMING } from "./options.js";
