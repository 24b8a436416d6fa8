"""When to try another link for one request, so that a bad path cannot loop."""

_MAX_LINKS_WITHOUT_NEWS = 20
_MAX_LINKS_AFTER_STOP = 2
_FIRST_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 2.0


class RetryBudget:
    def __init__(self) -> None:
        self._without_news = 0
        self._after_stop = 0

    def after_loss(self, news: bool, stopped: bool) -> float | None:
        """The seconds to pause before the next link, or None to give up."""
        if stopped:
            self._after_stop += 1
            return 0 if self._after_stop <= _MAX_LINKS_AFTER_STOP else None
        self._without_news = 0 if news else self._without_news + 1
        if self._without_news > _MAX_LINKS_WITHOUT_NEWS:
            return None
        if self._without_news <= 1:
            return 0
        return min(_FIRST_PAUSE_SECONDS * 2.0 ** (self._without_news - 2), _LONGEST_PAUSE_SECONDS)
