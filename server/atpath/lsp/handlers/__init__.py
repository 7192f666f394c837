"""One module for each group of requests. Each has a `register_handlers(session)`.

pygls reads a handler's signature and annotations at run time, to convert a command's arguments. A
handler with `*arguments: Any` gets the raw JSON values and validates them itself.
"""
