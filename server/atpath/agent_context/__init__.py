"""What an agent has in its context when it starts, and what it loads later.

The package is not called `context`, because that would hide the library function `atpath.context`.
"""
