"""Connections to servers, and the clock. Like `_session` and `_run`, it follows the Java client.

A lost link is an OSError, which another try may mend. A server's "no" is a CoptError.
"""
