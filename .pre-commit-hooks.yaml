- id: sayso
  name: sayso check
  description: Checks links, front matter, structure and skills.
  entry: sayso check
  language: python
  # A removed heading or file breaks documents that the commit does not touch.
  pass_filenames: false
  always_run: true
  # Stale names are warnings, and pre-commit hides the output of a hook that passes.
  verbose: true
