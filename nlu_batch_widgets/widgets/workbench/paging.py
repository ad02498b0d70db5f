"""Rows stay in the kernel, and a page asks for a few at a time."""


def turned_to(page: int, size: int, total: int) -> tuple[int, slice]:
    """Return the nearest page that there is, as rows may have gone since it was asked for, and its rows."""
    page = max(0, min(page, (total - 1) // size))
    return page, slice(page * size, (page + 1) * size)
