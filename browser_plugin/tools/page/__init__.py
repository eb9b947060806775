"""The tools that work a page. Each only declares itself: the engine does the work."""
