"""The one exception that means "the user can mend this"."""


class AnchiLMError(Exception):
    """Bad input or settings. The message names the file, the line and the mend."""


def check_format(found: object, supported: int, what: object) -> None:
    """Refuse stored data whose format version this release cannot open."""
    if not isinstance(found, int):
        raise AnchiLMError(f"{what} is damaged: it has no format version")
    if found > supported:
        raise AnchiLMError(
            f"{what} has format {found}, but this AnchiLM reads up to {supported}: upgrade AnchiLM"
        )


def missing_extra(what: str, extra: str, cause: ImportError) -> AnchiLMError:
    return AnchiLMError(f"{what} needs the {extra} extra ({cause}): pip install '.[{extra}]'")
