- id: taskkit-lint
  name: taskkit lint
  description: Check apps, tasks and splits without running them.
  entry: taskkit lint
  language: python
  files: \.(py|[jt]sx?|m[jt]s|json|txt|toml)$
  # An edit in one file can break another, so the whole workspace is checked.
  pass_filenames: false
