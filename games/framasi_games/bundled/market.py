"""A continuous double auction, with an order book that everyone sees."""

from typing import Any

from framasi_games.toolkit import Number, Table, game


@game(
    rules="""For {seconds} seconds, buyers bid and sellers ask for one unit each. You can replace your order
    at any time. When a bid meets an ask, they trade at the older one's price. A buyer gets its value less
    the price, and a seller the price less its cost."""
)
def double_auction(table: Table, seconds: float = 60, top: int = 100) -> Any:
    buyers, sellers = table.seats[::2], table.seats[1::2]
    # Values fall and costs rise in even steps, and cross at half of `top`.
    limits = {seat: round(top * (1 - (i + 0.5) / len(buyers) * 0.8)) for i, seat in enumerate(buyers)}
    limits |= {seat: round(top * (i + 0.5) / len(sellers) * 0.8) for i, seat in enumerate(sellers)}
    asked = {seat: Number(0, limits[seat], name="bid", text="Your bid") for seat in buyers}
    asked |= {seat: Number(limits[seat], top, name="ask", text="Your ask", default=top) for seat in sellers}
    for seat, limit in limits.items():
        table.show(
            seat,
            **({"role": "buyer", "value": limit} if seat in buyers else {"role": "seller", "cost": limit}),
        )
    book: dict[str, int] = {}
    trades: list[int] = []
    while True:
        bids = sorted((seat for seat in book if seat in buyers), key=lambda seat: -book[seat])
        asks = sorted((seat for seat in book if seat in sellers), key=lambda seat: book[seat])
        if bids and asks and book[bids[0]] >= book[asks[0]]:
            buyer, seller = bids[0], asks[0]
            trades.append(price := next(book[seat] for seat in book if seat in (buyer, seller)))
            table.pay({buyer: limits[buyer] - price, seller: price - limits[seller]})
            for seat in (buyer, seller):
                table.show(seat, your_order=None, traded_at=price)
                del book[seat], asked[seat]
            continue
        table.show_all(book={"bids": [book[s] for s in bids], "asks": [book[s] for s in asks]}, trades=trades)
        if not (asked.keys() & buyers and asked.keys() & sellers) or not (
            act := (yield table.ask_any(asked, seconds))
        ):
            return
        seat, price = act
        book.pop(seat, None)  # A new order goes to the back of the queue.
        book[seat] = price
        table.show(seat, your_order=price)
