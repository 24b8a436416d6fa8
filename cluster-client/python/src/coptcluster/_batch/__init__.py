"""Requests about batch jobs, which need no session."""
