// The feed: posts, their comments, and bookmarks.

import {
  avatar,
  bar,
  button,
  dialog,
  field,
  flip,
  h,
  iconButton,
  nextId,
  note,
  remove,
  row,
  screen,
  section,
  shortTime,
} from "/kit/index.js";
import { tabs } from "./parts.js";

function authorOf({ user, contacts }, post) {
  return [user, ...contacts].find(({ id }) => id === post.authorId) ?? { name: "Unknown" };
}

const likeCount = (post) => post.otherLikes + Number(post.liked);

function postBody(page, post, control) {
  const { name } = authorOf(page.data, post);
  const heading = row(name, null, { start: avatar(name), detail: shortTime(post.time, page.now) });
  return h("div", control, heading, h("p.text", { style: { "padding-top": "2px" } }, post.text));
}

export function Feed(page) {
  const card = (post) => {
    const params = { postId: post.id };
    const like = page.act("feed.item.like", flip(post, "liked"), params);
    const bookmark = page.act("feed.item.bookmark", flip(post, "bookmarked"), params);
    const count = post.comments.length;
    return section(
      null,
      postBody(page, post, page.go("post.open", params)),
      h(
        "div.inline.soft",
        { style: { padding: "0 8px 0 14px" } },
        h("span.grow", null, `${count} ${count === 1 ? "comment" : "comments"}`),
        iconButton("heart", "Like", like, { pressed: post.liked, text: likeCount(post) }),
        iconButton("bookmark", "Bookmark", bookmark, { pressed: post.bookmarked }),
      ),
    );
  };
  const posts = page.data.posts.filter((post) => !authorOf(page.data, post).postsHidden);
  const add = iconButton("plus", "New post", page.go("newPost.open"));
  return screen({ title: "Feed", actions: add, footer: tabs(page, "Feed") }, posts.map(card));
}

export function NewPost(page) {
  const { data, temp } = page;
  const publish = page.act("newPost.text.submit", () => {
    const text = temp.draft?.trim();
    if (!text) return;
    const blank = { otherLikes: 0, liked: false, bookmarked: false, comments: [] };
    data.posts.unshift({
      id: nextId("p", data.posts),
      authorId: data.user.id,
      text,
      time: page.now,
      ...blank,
    });
    page.goBack();
  });
  const edit = page.input("newPost.text.input", (text) => (temp.draft = text));
  return screen(
    { title: "New post", back: page.back, actions: button("Post", publish) },
    section(null, field("Post text", temp.draft, edit, { multiline: true })),
  );
}

export function Post(page) {
  const { data, temp } = page;
  const post = page.record(data.posts, page.params.postId);
  const send = page.act("post.comment.submit", () => {
    const text = temp.draft?.trim();
    if (!text) return;
    const id = nextId(
      "k",
      data.posts.flatMap(({ comments }) => comments),
    );
    post.comments.push({ id, author: data.user.name, text });
    temp.draft = "";
  });
  const edit = page.input("post.comment.input", (text) => (temp.draft = text));
  const footer = bar(
    field("Comment", temp.draft, edit, { bare: true, onEnter: send.onTap }),
    button("Send", send),
  );
  const confirm = page.act("post.delete.submit", () => {
    remove(data.posts, post);
    page.goBack(2);
  });
  const overlay =
    page.search.dialog === "delete" &&
    dialog({
      title: "Delete this post?",
      message: post.text,
      label: "Delete post",
      confirm,
      cancel: page.back,
    });
  const comment = ({ author, text }) => row(text, null, { start: avatar(author), detail: author });
  return screen(
    { title: "Post", back: page.back, footer, overlay },
    section(null, postBody(page, post), row("Likes", null, { value: likeCount(post) })),
    post.comments.length ? section("Comments", post.comments.map(comment)) : note("No comments yet."),
    section(null, row("Delete post", page.go("post.delete.open", page.params), { danger: true })),
  );
}

export function Bookmarks(page) {
  const bookmarkRow = (post) => {
    const control = page.act("bookmarks.item.remove", () => (post.bookmarked = false), { postId: post.id });
    const end = iconButton("close", "Remove bookmark", control);
    return row(post.text, null, { detail: authorOf(page.data, post).name, end });
  };
  const posts = page.data.posts.filter(({ bookmarked }) => bookmarked);
  return screen(
    { title: "Bookmarks", back: page.back },
    posts.length ? section(null, posts.map(bookmarkRow)) : note("No bookmarks yet."),
  );
}
