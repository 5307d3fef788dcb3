// The list of chats, a conversation, and their menus. A chat has the id of its contact.

import {
  avatar,
  bar,
  button,
  combine,
  dialog,
  field,
  h,
  icon,
  iconButton,
  nextId,
  note,
  remove,
  row,
  screen,
  section,
  sheet,
  shortTime,
  switchRow,
} from "/kit/index.js";
import { tabs } from "./parts.js";

/** A contact without a chat gets an empty one, which is stored only once something in it changes. */
function currentChat(page) {
  const { data, params } = page;
  const stored = data.chats.find(({ id }) => id === params.chatId);
  if (stored) return stored;
  const { id, name } = page.record(data.contacts, params.chatId);
  return { id, name, unread: 0, muted: false, pinned: false, messages: [] };
}

function store({ data }, chat, changes) {
  Object.assign(chat, changes);
  if (!data.chats.includes(chat)) data.chats.push(chat);
}

const lastTime = (chat) => chat.messages.at(-1)?.time ?? "";

function chatRow(page, chat) {
  const params = { chatId: chat.id };
  const open = combine(page.go("chat.open", params), { onTap: () => (chat.unread = 0) });
  const marks = [
    chat.pinned && icon("pin"),
    chat.muted && icon("muted"),
    chat.unread > 0 && h("span.badge", null, chat.unread),
  ];
  const time = lastTime(chat) && shortTime(lastTime(chat), page.now);
  const end = h("div.stack.soft", null, h("span", null, time), h("div.inline", null, marks));
  const detail = chat.messages.at(-1)?.text;
  return h(
    "div",
    page.go("chatMenu.open", params),
    row(chat.name, open, { start: avatar(chat.name), detail, end }),
  );
}

function chatList(page, overlay) {
  const chats = page.data.chats.toSorted(
    (a, b) => b.pinned - a.pinned || lastTime(b).localeCompare(lastTime(a)),
  );
  const search = iconButton("search", "Search", page.go("search.open"));
  return screen(
    { title: "Chats", actions: search, footer: tabs(page, "Chats"), overlay },
    chats.length
      ? section(
          null,
          chats.map((chat) => chatRow(page, chat)),
        )
      : note("No chats yet."),
  );
}

export function Chats(page) {
  return chatList(page);
}

export function ChatMenu(page) {
  const chat = page.record(page.data.chats, page.params.chatId);
  const markUnread = page.act("chatMenu.unread.mark", () => {
    chat.unread = 1;
    page.goBack();
  });
  const confirm = page.act("chatMenu.delete.submit", () => {
    remove(page.data.chats, chat);
    page.goBack(2);
  });
  const message = `Your messages with ${chat.name} will be removed.`;
  return chatList(
    page,
    page.search.dialog === "delete"
      ? dialog({ title: "Delete this chat?", message, label: "Delete chat", confirm, cancel: page.back })
      : sheet(
          { title: chat.name, cancel: page.back },
          row("Mark as unread", markUnread),
          row("Delete chat", page.go("chatMenu.delete.open", page.params), { danger: true }),
        ),
  );
}

function composer(page, chat) {
  const { data, temp } = page;
  if (data.contacts.find(({ id }) => id === chat.id)?.blocked) return note("You have blocked this contact.");
  const send = page.act("chat.message.submit", () => {
    const text = temp.draft?.trim();
    if (!text) return;
    const id = nextId(
      "m",
      data.chats.flatMap(({ messages }) => messages),
    );
    store(page, chat, {
      messages: [...chat.messages, { id, mine: true, text, time: page.now, starred: false }],
    });
    temp.draft = "";
  });
  const edit = page.input("chat.message.input", (text) => (temp.draft = text));
  const onEnter = data.settings.general.enterSends && send.onTap;
  return bar(field("Message", temp.draft, edit, { bare: true, onEnter }), button("Send", send));
}

function conversation(page, chat, overlay) {
  const bubble = ({ id, mine, text, time, starred }) =>
    h(
      "div.message",
      { class: mine && "mine" },
      avatar(mine ? page.data.user.name : chat.name),
      h(
        "div.bubble",
        page.go("messageMenu.open", { chatId: chat.id, messageId: id }),
        h("div", null, text),
        h(
          "div.inline.soft",
          null,
          starred && icon("star", { filled: true }),
          time && shortTime(time, page.now),
        ),
      ),
    );
  const actions = iconButton("more", "Chat info", page.go("chatInfo.open", { chatId: chat.id }));
  return screen(
    { title: chat.name, back: page.back, actions, footer: composer(page, chat), followEnd: true, overlay },
    chat.messages.length ? chat.messages.map(bubble) : note("No messages yet."),
  );
}

export function Chat(page) {
  return conversation(page, currentChat(page));
}

export function MessageMenu(page) {
  const chat = currentChat(page);
  const message = page.record(chat.messages, page.params.messageId);
  const close = { onTap: () => page.goBack() };
  const star = page.act("messageMenu.star.toggle", () => (message.starred = !message.starred));
  const erase = page.act("messageMenu.delete.submit", () => remove(chat.messages, message));
  const menu = sheet(
    { title: "Message options", cancel: page.back },
    row(message.starred ? "Unstar message" : "Star message", combine(star, close), { detail: message.text }),
    row("Delete message", combine(erase, close), { danger: true }),
  );
  return conversation(page, chat, menu);
}

export function ChatInfo(page) {
  const chat = currentChat(page);
  const invert = (key) => () => store(page, chat, { [key]: !chat[key] });
  const confirm = page.act("chatInfo.clear.submit", () => {
    chat.messages = [];
    page.goBack();
  });
  const message = `Your messages with ${chat.name} will be removed.`;
  const overlay =
    page.search.dialog === "clear" &&
    dialog({ title: "Clear the history?", message, label: "Clear history", confirm, cancel: page.back });
  return screen(
    { title: "Chat info", back: page.back, overlay },
    section(
      null,
      row(chat.name, page.go("contact.open", { contactId: chat.id }), { start: avatar(chat.name) }),
    ),
    section(
      null,
      switchRow("Mute notifications", chat.muted, page.act("chatInfo.mute.toggle", invert("muted"))),
      switchRow("Pin to top", chat.pinned, page.act("chatInfo.pin.toggle", invert("pinned"))),
    ),
    section(null, row("Clear history", page.go("chatInfo.clear.open", page.params), { danger: true })),
  );
}
