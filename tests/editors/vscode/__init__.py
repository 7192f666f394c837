"""A package, so that its tests share one VS Code window, which closes before other tests start."""
