"""Which agents read a file, how each reference resolves for each of them, and why.

To follow one prompt through the package, read these modules in order:

1. `discovery` finds the file's bindings, one for each agent that reads it.
2. `mention_resolver` resolves each mention for one binding.
3. `load_graph` attaches the targets and follows nested imports.
4. `path_resolver` resolves links, plain paths and scope patterns.
5. `prompt_file` groups the results of all bindings by reference.

`model` has the result types, and `heuristics` has the guesses about what an author intended.
Results carry typed `reasons`; their diagnostic messages are in `lint/`.
"""
