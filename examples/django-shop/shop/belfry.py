"""What the shop tells Belfry."""

from belfry_client.django import client, outbox

from shop.models import Order

introduce = outbox.put_user  # call it when someone signs up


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
    outbox.notify(type="order", actor=order.buyer_id, recipients=[order.seller_id], entity=entity, data=data)
    outbox.notify(type="receipt", recipients=[order.buyer_id], entity=entity, data=data)


def chat_about(order: Order) -> str:
    """The same `key` gives the same chat, so the shop stores nothing."""
    members = [order.buyer_id, order.seller_id]
    return client().chats.create(key=f"order-{order.pk}", title=str(order), members=members).id
