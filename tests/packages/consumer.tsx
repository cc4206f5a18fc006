import { Belfry } from "belfry-client";
import { BelfryChat, BelfryChats, BelfryInbox, BelfryPreferences } from "belfry-client/elements";
import { BelfryPush } from "belfry-client/push";
import { BelfryProvider, useBelfry, useChat, useChats, useNotifications, usePreferences, useRoom, useUnreadChats, useUnreadCount } from "belfry-client/react";
import * as components from "belfry-client/react";
import { StrictMode } from "react";

function Page({ chatId }: { chatId?: string }) {
  const count = useUnreadCount({ tenant: "a" });
  const { notifications } = useNotifications({ unread: true });
  const { preferences, update } = usePreferences();
  const { chat, messages, pending, send, discard } = useChat(chatId);
  const [{ chats }, unreadChats] = [useChats(), useUnreadChats()];
  const { viewers } = useRoom(null, (frame) => frame.seq);
  return (
    <div title={`${notifications[0]?.message} ${viewers?.count}`}>
      <p data-testid="state">{`${preferences?.email_frequency ?? "loading"}, ${count} unread`}</p>
      <p data-testid="messages">{messages.map((each) => `${each.sender?.display_name}: ${each.content}`).join("; ")}</p>
      <p data-testid="chats">{`${chats[0]?.last_message?.content}, ${unreadChats} unread`}</p>
      <button onClick={() => update({ email_frequency: "daily" })}>Daily</button>
      <button disabled={!chat} onClick={() => send("Hello")}>Greet</button>
      <button disabled={!chat} onClick={() => send("Oops", { files: [new File(["x"], "x.txt")] })}>Attach</button>
      <button disabled={!pending.length} onClick={() => discard(pending[0])}>Discard</button>
    </div>
  );
}

export function App(props: { url?: string; user: string | null; access?: string; chatId?: string }) {
  return (
    <StrictMode>
      <BelfryProvider url={props.url} userId={props.user} token={async () => props.access ?? null}>
        <Page chatId={props.chatId} />
      </BelfryProvider>
    </StrictMode>
  );
}

export const Chat = ({ id }: { id: string }) => <belfry-chat client={useBelfry()} chat-id={id} renderCard={({ data }) => data?.title} />;

export const Badge = () => <belfry-chats client={useBelfry()} badge />;

export const Bell = ({ url, access }: { url: string; access: string }) => (
  <StrictMode>
    <components.BelfryInbox url={url} token={async () => access} labels={{ title: "Alerts" }} toasts onOpen={({ detail }) => (document.title = detail.message)} />
    <BelfryProvider url={url} userId="someone" token={access}>
      <components.BelfryPreferences labels={{ email_frequency: "How often" }} />
    </BelfryProvider>
  </StrictMode>
);

export const findBell = (): BelfryInbox | null => document.querySelector("belfry-inbox");

export const classes = [Belfry, BelfryChat, BelfryChats, BelfryInbox, BelfryPreferences, BelfryPush];

export function useMistakes(chat: BelfryChat) {
  // @ts-expect-error There is no such frequency.
  usePreferences().update({ email_frequency: "hourly" });
  // @ts-expect-error A notification has a message, and no text.
  useNotifications().notifications[0].text;
  // @ts-expect-error A token is text.
  chat.token = 7;
  // @ts-expect-error There is no such option.
  new BelfryPush({ workers: "/worker.js" });
}
