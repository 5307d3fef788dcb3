// A shop. Each export is the component of one route in the declaration.

export * from "./account.js";
export * from "./browse.js";
export * from "./cart.js";
export * from "./orders.js";
