// Contacts: the list, search, friend requests, and one contact's pages.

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
  settingRow,
} from "/kit/index.js";
import { tabs, textEditor } from "./parts.js";

const currentContact = (page) => page.record(page.data.contacts, page.params.contactId);

function addContact({ contacts }, { name, phone, region = "" }) {
  const blank = { company: "", note: "", starred: false, postsHidden: false, blocked: false };
  contacts.push({ id: nextId("c", contacts), name, phone, region, ...blank });
}

function contactRow(page, { id, name, starred }) {
  const end = h("span.strong", null, starred && icon("star", { filled: true }));
  return row(name, page.go("contact.open", { contactId: id }), { start: avatar(name), end });
}

export function Contacts(page) {
  const { contacts, requests } = page.data;
  const waiting = requests.filter(({ status }) => status === "pending").length;
  const add = iconButton("plus", "New contact", page.go("newContact.open"));
  return screen(
    { title: "Contacts", actions: add, footer: tabs(page, "Contacts") },
    section(
      null,
      row("Friend requests", page.go("requests.open"), { start: icon("people"), value: waiting || "" }),
    ),
    section(
      "All contacts",
      contacts.map((contact) => contactRow(page, contact)),
    ),
  );
}

export function Search(page) {
  const { data, temp } = page;
  const query = (temp.query ?? "").trim().toLowerCase();
  const found = data.contacts.filter(({ name, phone }) => `${name} ${phone}`.toLowerCase().includes(query));
  const edit = page.input("search.query.input", (text) => (temp.query = text));
  const header = bar(field("Search", temp.query, edit, { bare: true, placeholder: "Name or phone" }));
  return screen(
    { title: "Search", back: page.back, header },
    found.length
      ? section(
          null,
          found.map((contact) => contactRow(page, contact)),
        )
      : note("Nobody matches."),
  );
}

export function Requests(page) {
  const requestRow = (request) => {
    const params = { requestId: request.id };
    const accept = () => {
      request.status = "accepted";
      addContact(page.data, request);
    };
    const decline = () => (request.status = "declined");
    const end =
      request.status === "pending"
        ? [
            button("Accept", page.act("requests.item.accept", accept, params)),
            iconButton("close", "Decline", page.act("requests.item.decline", decline, params)),
          ]
        : h("span.soft", null, request.status === "accepted" ? "Accepted" : "Declined");
    return row(request.name, null, { detail: request.greeting, end });
  };
  return screen(
    { title: "Friend requests", back: page.back },
    section(null, page.data.requests.map(requestRow)),
  );
}

export function NewContact(page) {
  const { data, temp } = page;
  const save = page.act("newContact.form.submit", () => {
    const name = temp.name?.trim();
    if (!name) return (temp.error = "Enter a name.");
    if (data.contacts.some((contact) => contact.name === name))
      return (temp.error = `${name} is already a contact.`);
    addContact(data, { name, phone: temp.phone?.trim() ?? "" });
    page.goBack();
  });
  return screen(
    { title: "New contact", back: page.back, actions: button("Save", save) },
    section(
      null,
      field(
        "Name",
        temp.name,
        page.input("newContact.name.input", (text) => (temp.name = text)),
      ),
      field(
        "Phone",
        temp.phone,
        page.input("newContact.phone.input", (text) => (temp.phone = text)),
      ),
    ),
    temp.error && note(temp.error, { isError: true }),
  );
}

export function Contact(page) {
  const contact = currentContact(page);
  const chat = page.data.chats.find(({ id }) => id === contact.id);
  const markRead = { onTap: () => chat && (chat.unread = 0) };
  const message = button(
    "Send a message",
    combine(page.go("contact.chat.open", { chatId: contact.id }), markRead),
  );
  return screen(
    { title: "Contact", back: page.back, footer: message && bar(message) },
    section(null, row(h("b", null, contact.name), null, { start: avatar(contact.name, { large: true }) })),
    section(
      null,
      row("Phone", null, { value: contact.phone }),
      row("Region", null, { value: contact.region }),
      row("Company", null, { value: contact.company }),
      row("Note", page.go("contactNote.open", page.params), { value: contact.note }),
    ),
    section(
      null,
      settingRow(page, "Star contact", "contact.star.toggle", contact, "starred"),
      row("Manage contact", page.go("manageContact.open", page.params)),
    ),
  );
}

export function ContactNote(page) {
  const ids = { inputId: "contactNote.text.input", saveId: "contactNote.text.submit" };
  return textEditor(page, { title: "Note", record: currentContact(page), key: "note", ...ids });
}

export function ManageContact(page) {
  const { data } = page;
  const contact = currentContact(page);
  const confirm = page.act("manageContact.delete.submit", () => {
    remove(data.contacts, contact);
    data.chats = data.chats.filter(({ id }) => id !== contact.id);
    data.posts = data.posts.filter(({ authorId }) => authorId !== contact.id);
    page.goBack(Infinity);
  });
  const message = `Your chat with ${contact.name} and their posts will be removed too.`;
  const overlay =
    page.search.dialog === "delete" &&
    dialog({ title: "Delete this contact?", message, label: "Delete contact", confirm, cancel: page.back });
  return screen(
    { title: "Manage contact", back: page.back, overlay },
    section(
      contact.name,
      settingRow(page, "Hide their posts", "manageContact.hidePosts.toggle", contact, "postsHidden"),
      settingRow(page, "Block contact", "manageContact.block.toggle", contact, "blocked"),
    ),
    section(null, row("Delete contact", page.go("manageContact.delete.open", page.params), { danger: true })),
  );
}
