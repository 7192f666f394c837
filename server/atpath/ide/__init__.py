"""One module for each editor feature or view. Nothing here uses LSP types."""
