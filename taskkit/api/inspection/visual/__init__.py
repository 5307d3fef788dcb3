"""What the explorer shows: graphs with overlays, screens in the browser, tasks and their replays."""
