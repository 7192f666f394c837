# Deleting a file breaks prompts that did not change, so this checks them all on every commit.
- id: atpath
  name: atpath
  description: Check that the @path mentions in prompt files load
  entry: atpath check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
