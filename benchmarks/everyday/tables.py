"""Five seeded business tables. Any change to their values voids the expected answers."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

PRODUCTS = pd.DataFrame(
    [
        ("Laptop", "Electronics", 940, 0.78),
        ("Monitor", "Electronics", 265, 0.70),
        ("Headset", "Electronics", 85, 0.52),
        ("Webcam", "Electronics", 62, 0.55),
        ("Standing Desk", "Furniture", 520, 0.62),
        ("Task Chair", "Furniture", 240, 0.58),
        ("Bookcase", "Furniture", 150, 0.66),
        ("Printer Paper", "Office Supplies", 28, 0.60),
        ("Toner", "Office Supplies", 74, 0.45),
        ("Whiteboard", "Office Supplies", 96, 0.50),
        ("Coffee Machine", "Appliances", 310, 0.64),
        ("Air Purifier", "Appliances", 185, 0.57),
    ],
    columns=["name", "category", "price", "cost_share"],
)


class Dice:
    """Draws whole columns. `RandomState`, unlike `Generator`, is the same in every NumPy."""

    def __init__(self, seed: int, rows: int) -> None:
        self.random = np.random.RandomState(seed)
        self.rows = rows

    def pick(self, weights: dict[Any, int]) -> NDArray[Any]:
        shares = np.array(list(weights.values())) / sum(weights.values())
        return np.asarray(self.random.choice(list(weights), self.rows, p=shares))

    def whole(self, low: int, high: int) -> NDArray[Any]:
        return self.random.randint(low, high + 1, self.rows, dtype=np.int64)

    def around(self, middle: Any, spread: float) -> NDArray[Any]:
        return np.asarray(middle * self.random.lognormal(0, spread, self.rows))

    def chance(self, share: Any) -> NDArray[Any]:
        return np.asarray(self.random.random_sample(self.rows) < share)

    def yes_no(self, share: Any) -> NDArray[Any]:
        return np.where(self.chance(share), "Yes", "No")

    def gaps(self, values: NDArray[Any], share: float) -> "pd.Series[Any]":
        return pd.Series(values).convert_dtypes().mask(self.chance(share))

    def serials(self, prefix: str, first: int) -> list[str]:
        return [f"{prefix}{first + row}" for row in range(self.rows)]

    def codes(self, prefix: str, count: int) -> list[str]:
        return [f"{prefix}{number:03}" for number in self.whole(1, count)]

    def times(self, start: str, form: str = "%Y-%m-%d") -> list[str]:
        """Ordered moments from `start` to the end of 2025, a little denser as time goes on."""
        first = pd.Timestamp(start)
        span = pd.Timestamp("2026-01-01") - first
        parts = np.sort(self.random.random_sample(self.rows) ** 0.9)
        return [(first + span * part).strftime(form) for part in parts]


def look_up(keys: NDArray[Any], values: dict[str, float]) -> NDArray[Any]:
    return np.array([values[key] for key in keys])


def orders() -> pd.DataFrame:
    dice = Dice(11, 3200)
    product = PRODUCTS.iloc[dice.whole(0, len(PRODUCTS) - 1)].reset_index(drop=True)
    quantity = dice.pick({1: 30, 2: 24, 3: 16, 4: 10, 5: 8, 6: 5, 8: 4, 10: 2, 15: 1})
    price = dice.around(product["price"], 0.06).round(2)
    discount = dice.pick({0.0: 55, 0.05: 15, 0.1: 15, 0.15: 9, 0.2: 6})
    revenue = (quantity * price * (1 - discount)).round(2)
    cost = (quantity * product["price"] * product["cost_share"]).round(2)
    return pd.DataFrame(
        {
            "Order ID": dice.serials("SO-", 10001),
            "Order Date": dice.times("2023-01-01"),
            "Customer ID": dice.codes("C", 420),
            "Segment": dice.pick({"Consumer": 45, "Small Business": 35, "Enterprise": 20}),
            "Region": dice.pick({"North": 24, "South": 19, "East": 27, "West": 30}),
            "Sales Channel": dice.pick({"Online": 52, "Retail": 30, "Partner": 18}),
            "Category": product["category"],
            "Product": product["name"],
            "Quantity": quantity,
            "Unit Price": price,
            "Discount": discount,
            "Revenue": revenue,
            "Cost": cost,
            "Profit": (revenue - cost).round(2),
            "Delivery Days": dice.gaps(dice.whole(1, 9), 0.02),
            "Returned": dice.yes_no(np.where(product["category"] == "Electronics", 0.1, 0.05)),
        }
    )


def staff() -> pd.DataFrame:
    dice = Dice(12, 640)
    department = dice.pick(
        {"Engineering": 30, "Sales": 22, "Operations": 18, "Marketing": 12, "Finance": 10, "HR": 8}
    )
    level = dice.pick({"Junior": 32, "Mid": 33, "Senior": 22, "Lead": 9, "Director": 4})
    pay = look_up(level, {"Junior": 48, "Mid": 66, "Senior": 88, "Lead": 108, "Director": 145})
    salary = dice.around(pay * np.where(department == "Engineering", 1180, 1000), 0.1).round(-1)
    return pd.DataFrame(
        {
            "employee_id": dice.serials("E", 1001),
            "department": department,
            "job_level": level,
            "office": dice.pick(
                {"London": 32, "Berlin": 22, "Austin": 20, "Toronto": 15, "Singapore": 11}
            ),
            "contract_type": dice.pick({"Full-time": 78, "Part-time": 13, "Contractor": 9}),
            "work_mode": dice.pick({"Hybrid": 45, "Remote": 27, "Onsite": 28}),
            "gender": dice.pick({"Female": 46, "Male": 54}),
            "age": dice.whole(22, 61),
            "hire_date": dice.times("2023-01-01"),
            "annual_salary": salary.astype(int),
            "bonus": dice.around(salary * 0.07, 0.45).round().astype(int),
            "performance_rating": dice.gaps(dice.pick({1: 3, 2: 11, 3: 42, 4: 31, 5: 13}), 0.05),
            "training_hours": dice.gaps(dice.whole(0, 60), 0.03),
            "sick_days": dice.whole(0, 12),
        }
    )


def tickets() -> pd.DataFrame:
    dice = Dice(13, 2600)
    priority = dice.pick({"Low": 33, "Medium": 38, "High": 21, "Urgent": 8})
    pace = look_up(priority, {"Low": 1.8, "Medium": 1.0, "High": 0.55, "Urgent": 0.25})
    status = dice.pick({"Resolved": 87, "Open": 8, "On Hold": 5})
    unresolved = status != "Resolved"
    score = dice.pick({1: 6, 2: 9, 3: 18, 4: 36, 5: 31})
    return pd.DataFrame(
        {
            "TicketID": dice.serials("T-", 50001),
            "CreatedAt": dice.times("2024-01-01", "%Y-%m-%d %H:%M"),
            "Priority": priority,
            "IssueType": dice.pick(
                {"Billing": 27, "Login": 21, "Bug": 23, "Shipping": 17, "Feature Request": 12}
            ),
            "Channel": dice.pick({"Email": 40, "Chat": 32, "Phone": 19, "Web Form": 9}),
            "CustomerPlan": dice.pick({"Free": 35, "Pro": 45, "Business": 20}),
            "Team": dice.pick({"Americas": 44, "EMEA": 35, "APAC": 21}),
            "Agent": dice.codes("AG", 18),
            "Status": status,
            "FirstResponseMins": dice.around(45 * pace, 0.7).round().astype(int),
            "ResolutionHours": pd.Series(dice.around(20 * pace, 0.8).round(1)).mask(unresolved),
            "SatisfactionScore": dice.gaps(score, 0.15).mask(unresolved),
            "Escalated": dice.yes_no(0.07 / pace),
        }
    )


def campaigns() -> pd.DataFrame:
    dice = Dice(14, 480)
    platform = dice.pick(
        {"Google": 30, "Facebook": 22, "Instagram": 18, "LinkedIn": 16, "TikTok": 14}
    )
    click_price = look_up(
        platform, {"Google": 1.9, "Facebook": 1.1, "Instagram": 1.3, "LinkedIn": 4.2, "TikTok": 0.8}
    )
    budget = dice.around(6000, 0.6).round(-2)
    spend = dice.around(budget * 0.94, 0.11).round(2)
    clicks = dice.around(spend / click_price, 0.3).round().astype(int)
    conversions = dice.around(clicks * 0.02 * click_price**0.6, 0.4).round().astype(int)
    return pd.DataFrame(
        {
            "Campaign": dice.serials("CMP-", 101),
            "Launch date": dice.times("2023-01-01"),
            "Platform": platform,
            "Objective": dice.pick({"Awareness": 30, "Acquisition": 45, "Retargeting": 25}),
            "Country": dice.pick(
                {"USA": 36, "UK": 22, "Germany": 17, "France": 13, "Australia": 12}
            ),
            "Ad format": dice.gaps(dice.pick({"Video": 40, "Image": 36, "Carousel": 24}), 0.03),
            "Budget ($)": budget.astype(int),
            "Spend ($)": spend,
            "Impressions": dice.around(clicks * 55, 0.35).round().astype(int),
            "Clicks": clicks,
            "Conversions": conversions,
            "Revenue ($)": dice.around(conversions * 160, 0.3).round(2),
        }
    )


def expenses() -> pd.DataFrame:
    dice = Dice(15, 1900)
    kind = dice.pick(
        {"Meals": 30, "Taxi": 20, "Flights": 15, "Hotels": 16, "Software": 12, "Training": 7}
    )
    usual = look_up(
        kind,
        {"Meals": 48, "Taxi": 32, "Flights": 520, "Hotels": 360, "Software": 140, "Training": 650},
    )
    return pd.DataFrame(
        {
            "CLAIM_NO": dice.serials("X", 70001),
            "EXPENSE_DATE": dice.times("2023-01-01", "%d %b %Y"),
            "EMPLOYEE": dice.codes("EMP", 85),
            "DEPT": dice.pick({"Sales": 36, "Consulting": 27, "Product": 16, "IT": 13, "Legal": 8}),
            "EXPENSE_TYPE": kind,
            "PROJECT": dice.gaps(
                dice.pick({"Atlas": 34, "Beacon": 28, "Comet": 22, "Delta": 16}), 0.04
            ),
            "PAYMENT_METHOD": dice.pick({"Corporate Card": 58, "Personal Card": 32, "Cash": 10}),
            "AMOUNT_USD": dice.around(usual, 0.55).round(2),
            "APPROVAL_STATUS": dice.pick({"Approved": 82, "Pending": 11, "Rejected": 7}),
            "HAS_RECEIPT": dice.yes_no(0.89),
            "DAYS_TO_SUBMIT": dice.gaps(dice.around(8, 0.7).round().astype(int), 0.02),
        }
    )


def write_tables(folder: Path) -> dict[str, Path]:
    """Save each table as CSV, and return the paths by table name."""
    paths = {}
    for make in (orders, staff, tickets, campaigns, expenses):
        paths[make.__name__] = folder / f"{make.__name__}.csv"
        make().to_csv(paths[make.__name__], index=False)
    return paths
