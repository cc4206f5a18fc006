"""Every read of chats, for REST, sockets and pages alike."""
