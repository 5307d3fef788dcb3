"""Walking through the file manager."""

from pathlib import PurePosixPath

from crossapp.steps import BACK, open_app, step, tap, write

STORAGE = PurePosixPath("/sdcard")


def open_folder(folder):
    yield open_app("file_manager")
    for name in folder.relative_to(STORAGE).parts:
        yield tap(name)


def entries(look, folder):
    """Each path in the folder, and whether it is a folder itself."""
    nodes = look()["os"]["fileSystem"]["nodes"]
    paths = {PurePosixPath(node["path"]): node["type"] == "directory" for node in nodes}
    return {path: is_folder for path, is_folder in sorted(paths.items()) if path.parent == folder}


def walk(look, folder, visit, skipping):
    """From inside a folder, take the steps of `visit(path)` for each file in it and below it."""
    for path, is_folder in entries(look, folder).items():
        if not is_folder:
            yield from visit(path)
        elif path.name != skipping:
            yield step("folder.open", path=str(path))
            yield from walk(look, path, visit, skipping)
            yield BACK


def read_file(look, path):
    """A file's text is in no state: only its page shows it."""
    yield step("file.text.open", path=str(path))
    text = max(look.texts(), key=len)
    yield BACK
    return text


def make_folder(name):
    yield tap("新建文件夹")
    yield write(name)
    yield tap("创建")


def move_file(path, folder):
    yield tap(path.name, gesture="longPress")
    yield tap("移动")
    for name in folder.relative_to(STORAGE).parts:
        yield tap(name)
    yield tap("确定")
