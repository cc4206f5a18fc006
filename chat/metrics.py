from prometheus_client import Counter

messages = Counter("belfry_chat_messages", "Chat messages sent, edited and deleted", ["action"])
receipt_frames = Counter("belfry_chat_receipt_frames", "Receipt frames published to chats", ["event"])
