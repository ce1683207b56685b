- id: ralph-book-check
  name: ralph-book check
  description: Fails when the README and its page disagree.
  entry: ralph-book check
  language: rust
  pass_filenames: false
  # Any file may be shown in a file= block, or be the target of a link.
  always_run: true
