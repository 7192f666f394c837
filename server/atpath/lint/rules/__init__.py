"""One module for each rule, with its checks and its messages. `lint/registry.py` lists them."""
