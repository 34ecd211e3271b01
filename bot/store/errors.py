"""What can go wrong with the store. The messages are for the operator, and quote no mail."""


class StoreError(Exception):
    """The store refuses, and trying again will not help until the operator acts."""


class Unavailable(StoreError):
    """The database is locked, full or out of reach. Nothing was written: try again later."""
