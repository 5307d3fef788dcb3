// The nested settings.

import { avatar, button, note, optionRows, row, screen, section, settingRow } from "/kit/index.js";

const TONES = {
  chime: ["Chime", "notifications.tone.select.chime"],
  bamboo: ["Bamboo", "notifications.tone.select.bamboo"],
  droplet: ["Droplet", "notifications.tone.select.droplet"],
  harp: ["Harp", "notifications.tone.select.harp"],
};
const AUDIENCES = {
  everyone: ["Everyone", "privacy.audience.select.everyone"],
  friends: ["Friends", "privacy.audience.select.friends"],
  private: ["Only me", "privacy.audience.select.private"],
};
const TEXT_SIZES = {
  small: ["Small", "general.textSize.select.small"],
  standard: ["Standard", "general.textSize.select.standard"],
  large: ["Large", "general.textSize.select.large"],
};

export function Settings(page) {
  return screen(
    { title: "Settings", back: page.back },
    section(
      null,
      row("Notifications", page.go("notifications.open")),
      row("Privacy", page.go("privacy.open")),
      row("General", page.go("general.open")),
    ),
    section(null, row("About", page.go("about.open"))),
  );
}

export function Notifications(page) {
  const { notifications } = page.data.settings;
  return screen(
    { title: "Notifications", back: page.back },
    section(
      null,
      settingRow(page, "Message alerts", "notifications.messages.toggle", notifications, "messages"),
      settingRow(page, "Message previews", "notifications.previews.toggle", notifications, "previews"),
    ),
    section(
      null,
      settingRow(page, "Sound", "notifications.sound.toggle", notifications, "sound"),
      row("Alert tone", page.go("notifications.tone.open"), { value: TONES[notifications.tone]?.[0] }),
      settingRow(page, "Vibration", "notifications.vibration.toggle", notifications, "vibration"),
    ),
  );
}

export function Tone(page) {
  const { notifications } = page.data.settings;
  const rows = optionRows(page, TONES, notifications.tone, (tone) => (notifications.tone = tone));
  return screen({ title: "Alert tone", back: page.back }, section(null, rows));
}

export function Privacy(page) {
  const { privacy } = page.data.settings;
  return screen(
    { title: "Privacy", back: page.back },
    section(
      null,
      settingRow(page, "Friend approval", "privacy.approval.toggle", privacy, "approval"),
      settingRow(page, "Read receipts", "privacy.readReceipts.toggle", privacy, "readReceipts"),
      settingRow(page, "Find me by phone number", "privacy.findByPhone.toggle", privacy, "findByPhone"),
    ),
    section(
      null,
      row("Post audience", page.go("privacy.audience.open"), { value: AUDIENCES[privacy.audience]?.[0] }),
      row("Blocked contacts", page.go("blocked.open")),
    ),
  );
}

export function Audience(page) {
  const { privacy } = page.data.settings;
  const rows = optionRows(page, AUDIENCES, privacy.audience, (audience) => (privacy.audience = audience));
  return screen({ title: "Post audience", back: page.back }, section(null, rows));
}

export function Blocked(page) {
  const blockedRow = (contact) => {
    const unblock = page.act("blocked.item.unblock", () => (contact.blocked = false), {
      contactId: contact.id,
    });
    return row(contact.name, null, { start: avatar(contact.name), end: button("Unblock", unblock, "plain") });
  };
  const contacts = page.data.contacts.filter(({ blocked }) => blocked);
  return screen(
    { title: "Blocked contacts", back: page.back },
    contacts.length ? section(null, contacts.map(blockedRow)) : note("Nobody is blocked."),
  );
}

export function General(page) {
  const { general } = page.data.settings;
  return screen(
    { title: "General", back: page.back },
    section(
      null,
      settingRow(page, "Dark mode", "general.darkMode.toggle", general, "darkMode"),
      row("Text size", page.go("general.textSize.open"), { value: TEXT_SIZES[general.textSize]?.[0] }),
    ),
    section(
      null,
      settingRow(page, "Send with Enter", "general.enterSends.toggle", general, "enterSends"),
      settingRow(page, "Auto-download photos", "general.autoDownload.toggle", general, "autoDownload"),
    ),
  );
}

export function TextSize(page) {
  const { general } = page.data.settings;
  const chosen = page.temp.size ?? general.textSize;
  const save = page.act("general.textSize.submit", () => {
    general.textSize = chosen;
    page.goBack();
  });
  return screen(
    { title: "Text size", back: page.back, actions: button("Save", save) },
    section(
      null,
      optionRows(page, TEXT_SIZES, chosen, (size) => (page.temp.size = size)),
    ),
  );
}

export function About(page) {
  const { about } = page.data;
  return screen(
    { title: "About", back: page.back },
    section(
      null,
      row("Version", null, { value: about.version }),
      row("Storage used", null, { value: about.storageUsed }),
      row("Support email", null, { value: about.supportEmail }),
    ),
  );
}
