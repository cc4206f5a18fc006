import "belfry-client/elements";
import { useBelfry, useNotifications, useRoom, useUnreadCount } from "belfry-client/react";
import { useState } from "react";

// Mentions and emails lead to /chats/ID/, by BELFRY_CHAT_LINK.
const [, linkedChatId] = /^\/chats\/([\w-]+)/.exec(location.pathname) ?? [];

export function Shop() {
  const belfry = useBelfry();
  const unread = useUnreadCount();
  const { notifications, markRead } = useNotifications({ type: "order,receipt" });
  const [openId, setOpenId] = useState(null);
  const [sold, setSold] = useState(0);
  useRoom("shop:sales", ({ event }) => event === "sold" && setSold((count) => count + 1));

  const chatId = notifications.find(({ id }) => id === openId)?.data.chat_id ?? linkedChatId;
  function show(id) {
    setOpenId(id);
    markRead(id);
  }
  return (
    <>
      <p>Sold while you watched: {sold}</p>
      <h2>Orders, {unread} unread</h2>
      <ul>
        {notifications.map(({ id, message, read }) => (
          <li key={id}>
            <button onClick={() => show(id)}>{read ? message : <b>{message}</b>}</button>
          </li>
        ))}
      </ul>
      {chatId && <belfry-chat client={belfry} chat-id={chatId} />}
      <h2>Notification settings</h2>
      <belfry-preferences client={belfry} types="order receipt message" />
    </>
  );
}
