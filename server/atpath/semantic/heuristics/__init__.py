"""Every guess that `semantic/` makes about what an author intended.

| Module               | Guesses                                                              |
| -------------------- | -------------------------------------------------------------------- |
| `intended_targets`   | which file a reference names, despite a wrong base directory or case |
| `base_directories`   | which directories a relative path may be intended to start from      |
| `mention_intent`     | whether an `@word` without a target is intended as a path            |
| `link_intent`        | whether a link without a target is intended to name a project file   |
| `existence`          | whether a text implies that a moved or deleted path still exists     |
| `handles`            | whether `@docs` is a user handle or a directory                      |
| `package_names`      | whether `@scope/name` is an npm package or a path                    |
| `example_regions`    | in which Markdown regions a reference is only an example             |
| `phrasing`           | whether nearby words call a path optional, removed or an example     |
| `scope_intent`       | whether a front matter field is intended to restrict a rule's scope  |
| `glob_corrections`   | which glob a scope pattern without matches is intended to be         |
| `file_names`         | whether a file is a text document or a README                        |
| `sample_directories` | whether a directory has templates or fixtures                        |
| `stub_files`         | whether an instruction file only refers to other files               |

The lexical guesses, which need nothing but the text, are in `syntax/`:

- `mentions`: whether an `@` can start a mention, and where its path may end in a sentence.
- `path_references`: which words and code spans look like paths.
- `shell_commands`: whether an `@` is an argument of a shell command.
- `malformed_front_matter`: which text is intended as front matter, and which keys as a scope.
- `reference`: whether words such as `(lines 3-5)` are a path's line range.
- `document`: whether a file is a template.
"""
