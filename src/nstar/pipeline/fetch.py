"""The `fetch` stage: download a data file that the config asks for, and verify it."""

from typing import Any

import pooch

from nstar.errors import InputError
from nstar.files import atomic


def fetch(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    with atomic(outputs[0]) as temporary:
        try:
            pooch.retrieve(spec["url"], f"sha256:{spec['sha256']}", temporary.name, temporary.parent)
        except ValueError as error:
            raise InputError(f"{spec['url']}: {error}") from None
