"""What the shop tells Belfry."""

from belfry_client import BelfryError
from belfry_client.django import client, outbox

from shop.models import Order

introduce = outbox.put_user  # A chat's members must be known to Belfry, so call it at sign-up.


def define_types() -> None:
    client().types.put("order", label="New orders", template="{actor} ordered a {data.product}")
    client().types.put(
        "receipt",
        label="Receipts",
        template="Thank you for ordering a {data.product}",
        channels=["in_app", "email"],
        required=True,
        email={"subject": "Your receipt", "html": "<p>{{ data.product }}: ${{ data.price }}</p>"},
    )


def announce(order: Order) -> None:
    """Call it in the order's transaction: the sends commit or roll back with it."""
    entity = {"type": "order", "id": order.pk, "url": order.get_absolute_url()}
    data = {"product": order.product, "price": order.price}
    outbox.notify(type="order", actor=order.buyer, recipients=[order.seller], entity=entity, data=data)
    outbox.notify(type="receipt", recipients=[order.buyer], entity=entity, data=data)


def chat_about(order: Order) -> str | None:
    """Returns the chat's id, or None while Belfry is down. The same `key` always gives the same chat."""
    chats, members = client().with_options(timeout=2, retries=0).chats, [order.buyer_id, order.seller_id]
    try:
        return chats.create(key=f"order-{order.pk}", title=str(order), members=members).id
    except BelfryError as error:
        if error.is_temporary:
            return None
        raise
