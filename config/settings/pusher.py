"""Pusher's protocol."""

from config.env import Reader

env = Reader(__name__)

BELFRY_PUSHER_MAX_CHANNELS = env.integer("BELFRY_PUSHER_MAX_CHANNELS", 100, "Channels on one Pusher socket.")
BELFRY_PUSHER_MAX_MEMBERS = env.integer("BELFRY_PUSHER_MAX_MEMBERS", 2000, "Users in one presence channel.")
