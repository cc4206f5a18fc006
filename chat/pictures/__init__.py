"""The program that cleans one uploaded picture. `chat.services.images` runs it in a process of its own.

Nothing here imports Django, so that the process starts quickly.
"""
