// The UI kit that an app's screens import.

export {
  button,
  field,
  iconButton,
  optionRow,
  optionRows,
  row,
  settingRow,
  switchRow,
  toggle,
} from "./controls.js";
export { icon } from "./icons.js";
export { avatar, bar, dialog, note, screen, scroller, section, sheet, tabBar } from "./layout.js";
export { flip, nextId, remove, shortTime } from "./records.js";
export { combine, h } from "./view.js";
export { wheel } from "./wheel.js";
