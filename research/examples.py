"""Example questions, and the made-up sales table that some of them use."""

import csv
import math
import random
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

ORDERS = 2400
FIRST_DAY = date(2024, 1, 1)
DAYS = 731
REGIONS = {"North": 4, "South": 2, "East": 3, "West": 2}
SEGMENTS = {"Enterprise": 14, "Mid-market": 7, "Small business": 3}
PRODUCTS = {"Analytics": 240, "Storage": 90, "Security": 180, "Support": 60}


@dataclass(frozen=True)
class Example:
    question: str
    uses_sales: bool = False


EXAMPLES = (
    Example("Total revenue by region", uses_sales=True),
    Example("Compare margins between 2024 and 2025", uses_sales=True),
    Example("How does a heat pump work?"),
    Example("What is the price of Bitcoin?"),
)


def write_sales(folder: Path) -> Path:
    """Two years of orders, with growth, a season, and costs that rise in one region."""
    dice = random.Random(7)
    weights = [(1 + day / DAYS / 3) * (1 + math.cos(day / 58.1) / 5) for day in range(DAYS)]
    path = folder / "sales.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["order_id", "date", "region", "segment", "product", "units", "revenue", "cost"]
        )
        for number, offset in enumerate(sorted(dice.choices(range(DAYS), weights, k=ORDERS))):
            day = FIRST_DAY + timedelta(days=offset)
            [region] = dice.choices(list(REGIONS), list(REGIONS.values()))
            segment, product = dice.choice(list(SEGMENTS)), dice.choice(list(PRODUCTS))
            units = dice.randint(1, SEGMENTS[segment])
            revenue = units * PRODUCTS[product] * dice.uniform(0.85, 1)
            squeeze = 0.12 if region == "East" and day.year == 2025 else 0
            cost = revenue * (dice.uniform(0.55, 0.65) + squeeze)
            amounts = [f"{revenue:.2f}", f"{cost:.2f}"]
            writer.writerow([10001 + number, day, region, segment, product, units, *amounts])
    return path
