"""Plumbing that every layer uses: errors, files, memory, the definition of settings, and text."""
