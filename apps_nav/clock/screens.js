// An alarm clock. Each export is the component of one route in the declaration.

import {
  button,
  dialog,
  field,
  flip,
  h,
  iconButton,
  nextId,
  note,
  optionRows,
  remove,
  row,
  screen,
  section,
  settingRow,
  switchRow,
  tabBar,
  toggle,
  wheel,
} from "/kit/index.js";

const REPEATS = { once: "Once", daily: "Daily", weekdays: "Weekdays", weekends: "Weekends" };
const SNOOZES = {
  5: ["5 minutes", "settings.snooze.select.five"],
  10: ["10 minutes", "settings.snooze.select.ten"],
  20: ["20 minutes", "settings.snooze.select.twenty"],
};
const BLANK_ALARM = { label: "", time: "08:00", repeat: "once", vibrate: true };

const twoDigits = (count) => Array.from({ length: count }, (_, number) => String(number).padStart(2, "0"));
const HOURS = twoDigits(24);
const MINUTES = twoDigits(60);

function shownTime({ settings }, time) {
  if (settings.use24Hours) return time;
  const [hour, minute] = time.split(":");
  return `${hour % 12 || 12}:${minute} ${hour < 12 ? "AM" : "PM"}`;
}

function tabs(page, current) {
  const tab = (label, icon, control) => ({ label, icon, control, current: label === current });
  return tabBar([
    tab("Alarms", "alarm", page.go("tab.alarms")),
    tab("World", "globe", page.go("tab.world")),
    tab("Settings", "settings", page.go("tab.settings")),
  ]);
}

function alarmRow(page, alarm) {
  const params = { alarmId: alarm.id };
  const time = shownTime(page.data, alarm.time);
  const title = [h("div.figure", { class: !alarm.enabled && "faint" }, time), alarm.label];
  const control = page.act("alarms.item.toggle", flip(alarm, "enabled"), params);
  const end = toggle(alarm.label || time, alarm.enabled, control);
  const content = row(title, page.go("alarm.open", params), { detail: REPEATS[alarm.repeat], end });
  return h("div", page.go("alarms.delete.open", params), content);
}

function alarmList(page, overlay) {
  const alarms = page.data.alarms.toSorted((a, b) => a.time.localeCompare(b.time));
  const add = iconButton("plus", "New alarm", page.go("newAlarm.open"));
  return screen(
    { title: "Alarms", actions: add, footer: tabs(page, "Alarms"), overlay },
    alarms.length
      ? section(
          null,
          alarms.map((alarm) => alarmRow(page, alarm)),
        )
      : note("No alarms yet."),
  );
}

export function Alarms(page) {
  return alarmList(page);
}

export function DeleteAlarm(page) {
  const alarm = page.record(page.data.alarms, page.params.alarmId);
  const confirm = page.act("alarm.delete.submit", () => {
    remove(page.data.alarms, alarm);
    page.goBack();
  });
  const question = {
    title: "Delete this alarm?",
    message: `${shownTime(page.data, alarm.time)} ${alarm.label}`,
  };
  return alarmList(page, dialog({ ...question, label: "Delete alarm", confirm, cancel: page.back }));
}

/** `ids` names the form's actions. Nothing is stored until Save. */
function alarmForm(page, { title, alarm, ids, store }, ...below) {
  const { temp } = page;
  const draft = { ...alarm, ...temp };
  const [hour, minute] = draft.time.split(":");
  const save = page.act(ids.save, () => {
    store({ ...draft, label: draft.label.trim() });
    page.goBack();
  });
  const repeats = Object.fromEntries(
    Object.entries(REPEATS).map(([value, label]) => [value, [label, ids[value]]]),
  );
  const wheels = h(
    "div.wheels",
    null,
    wheel("Hour", HOURS, hour, (picked) => (temp.time = `${picked}:${minute}`)),
    wheel("Minute", MINUTES, minute, (picked) => (temp.time = `${hour}:${picked}`)),
  );
  return screen(
    { title, back: page.back, actions: button("Save", save) },
    section(null, wheels),
    section(
      null,
      field(
        "Label",
        draft.label,
        page.input(ids.label, (text) => (temp.label = text)),
      ),
      switchRow(
        "Vibrate",
        draft.vibrate,
        page.act(ids.vibrate, () => (temp.vibrate = !draft.vibrate)),
      ),
    ),
    section(
      "Repeat",
      optionRows(page, repeats, draft.repeat, (repeat) => (temp.repeat = repeat)),
    ),
    below,
  );
}

export function NewAlarm(page) {
  const { alarms } = page.data;
  const ids = {
    label: "newAlarm.label.input",
    vibrate: "newAlarm.vibrate.toggle",
    once: "newAlarm.repeat.select.once",
    daily: "newAlarm.repeat.select.daily",
    weekdays: "newAlarm.repeat.select.weekdays",
    weekends: "newAlarm.repeat.select.weekends",
    save: "newAlarm.form.submit",
  };
  const store = (fields) => alarms.push({ id: nextId("a", alarms), ...fields, enabled: true });
  return alarmForm(page, { title: "New alarm", alarm: BLANK_ALARM, ids, store });
}

export function EditAlarm(page) {
  const alarm = page.record(page.data.alarms, page.params.alarmId);
  const ids = {
    label: "alarm.label.input",
    vibrate: "alarm.vibrate.toggle",
    once: "alarm.repeat.select.once",
    daily: "alarm.repeat.select.daily",
    weekdays: "alarm.repeat.select.weekdays",
    weekends: "alarm.repeat.select.weekends",
    save: "alarm.form.submit",
  };
  return alarmForm(
    page,
    { title: "Edit alarm", alarm, ids, store: (fields) => Object.assign(alarm, fields) },
    section(null, row("Delete alarm", page.go("alarm.delete.open", page.params), { danger: true })),
  );
}

function cityRow(page, { name, utcOffset }, end) {
  const local = new Date(page.timestamp + utcOffset * 3_600_000).toISOString().slice(11, 16);
  const detail = `UTC${utcOffset < 0 ? "" : "+"}${utcOffset}`;
  return row(name, null, { detail, value: shownTime(page.data, local), end });
}

export function World(page) {
  const shownRow = (city) => {
    const control = page.act("world.item.remove", () => (city.shown = false), { cityId: city.id });
    return cityRow(page, city, iconButton("close", "Remove city", control));
  };
  const cities = page.data.cities.filter(({ shown }) => shown);
  const add = iconButton("plus", "Add city", page.go("addCity.open"));
  return screen(
    { title: "World clock", actions: add, footer: tabs(page, "World") },
    cities.length ? section(null, cities.map(shownRow)) : note("No cities yet."),
  );
}

export function AddCity(page) {
  const offer = (city) => {
    const control = page.act("addCity.item.add", () => (city.shown = true), { cityId: city.id });
    return cityRow(page, city, iconButton("plus", "Add city", control));
  };
  const cities = page.data.cities.filter(({ shown }) => !shown);
  return screen(
    { title: "Add city", back: page.back },
    cities.length ? section(null, cities.map(offer)) : note("Every city has been added."),
  );
}

export function Settings(page) {
  const { settings } = page.data;
  return screen(
    { title: "Settings", footer: tabs(page, "Settings") },
    section(
      null,
      settingRow(page, "24-hour time", "settings.use24Hours.toggle", settings, "use24Hours"),
      settingRow(page, "Rising volume", "settings.risingVolume.toggle", settings, "risingVolume"),
      row("Snooze length", page.go("settings.snooze.open"), { value: `${settings.snoozeMinutes} minutes` }),
    ),
  );
}

export function Snooze(page) {
  const { settings } = page.data;
  const choose = (minutes) => (settings.snoozeMinutes = Number(minutes));
  const rows = optionRows(page, SNOOZES, String(settings.snoozeMinutes), choose);
  return screen({ title: "Snooze length", back: page.back }, section(null, rows));
}
