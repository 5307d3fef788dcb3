"""crossapp_content: songs, books and notes."""

from crossapp.messages import send_wechat
from crossapp.steps import open_app, step


def like_and_send_song(task, look):
    yield open_app("spotify")
    yield "player.open"
    spotify = look()["apps"]["spotify"]
    song = spotify["currentTrack"]
    if all(liked["id"] != song["id"] for liked in spotify["likedSongs"]):
        yield step("track.like.toggle", trackId=song["id"])
    yield from send_wechat(look, task.p.contact, f"我在听《{song['title']}》")


def send_first_books(task, look):
    yield open_app("wechat_reading")
    yield "tab.bookshelf"
    # Under the row of sort orders, a book is its cover's title and author, and then its caption.
    rows = look.rows()
    shelf = rows[next(index for index, row in enumerate(rows) if "默认" in row) + 1 :]
    titles = [caption for caption, *_ in shelf[2::3][: task.p.n]]
    yield from send_wechat(look, task.p.contact, "、".join(titles))
