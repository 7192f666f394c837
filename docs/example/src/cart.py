"""A shopping cart. Amounts are whole cents."""

from dataclasses import dataclass


@dataclass
class Line:
    price: int
    quantity: int


def total(lines: list[Line], percent_off: int = 0) -> int:
    full = sum(line.price * line.quantity for line in lines)
    return round(full * (100 - percent_off) / 100)
