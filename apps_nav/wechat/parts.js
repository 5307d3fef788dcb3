// What several screens share.

import { button, field, note, screen, section, tabBar } from "/kit/index.js";

export function tabs(page, current) {
  const tab = (label, icon, control) => ({ label, icon, control, current: label === current });
  return tabBar([
    tab("Chats", "chat", page.go("tab.chats")),
    tab("Contacts", "people", page.go("tab.contacts")),
    tab("Feed", "feed", page.go("tab.feed")),
    tab("Me", "person", page.go("tab.me")),
  ]);
}

/** A screen that edits one text field of `record`. Nothing is stored until Save. */
export function textEditor(page, { title, record, key, inputId, saveId, required }) {
  const { temp } = page;
  const draft = temp.draft ?? record[key];
  const save = page.act(saveId, () => {
    temp.refused = Boolean(required) && !draft.trim();
    if (temp.refused) return;
    record[key] = draft.trim();
    page.goBack();
  });
  const edit = page.input(inputId, (text) => (temp.draft = text));
  return screen(
    { title, back: page.back, actions: button("Save", save) },
    section(null, field(title, draft, edit, { onEnter: save.onTap })),
    temp.refused && note(`${title} cannot be empty.`, { isError: true }),
  );
}
