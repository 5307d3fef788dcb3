// A chat app. Each export is the component of one route in the declaration.

export * from "./chats.js";
export * from "./contacts.js";
export * from "./feed.js";
export * from "./me.js";
export * from "./settings.js";

const TEXT_SCALES = { small: 0.9, standard: 1, large: 1.15 };

export function appearance({ settings }) {
  return { dark: settings.general.darkMode, textScale: TEXT_SCALES[settings.general.textSize] };
}
