"""Judging vessels and runs: sea trials."""
