"""Deserializes protocol messages, including those of a newer protocol version."""

from enum import Enum, EnumType

from cattrs import Converter
from lsprotocol import types
from pygls.protocol import default_converter


def create_converter() -> Converter:
    """Return a converter that keeps an unknown enum value as a plain string or integer.

    The protocol requires this. lsprotocol's own converter rejects the whole message.
    """
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    for definition in vars(types).values():
        if isinstance(definition, EnumType):
            converter.register_structure_hook(definition, _structure_enum)
    return converter


def _structure_enum(value: object, enum_type: type[Enum]) -> object:
    """Return the member of `enum_type` for `value`, or `value` if it is an unknown str or int.

    Raises `ValueError` for an unknown value of any other type.
    """
    try:
        return enum_type(value)
    except ValueError:
        if isinstance(value, str | int):
            return value
        raise
