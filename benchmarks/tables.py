"""What the benchmarks need to know of the tables that hold notifications."""

NOTIFICATIONS = "notifications_notification"
CONTENTS = "notifications_content"
# Where a send may add a row for each recipient. The bare insert repeats whichever of these it wrote.
MAY_GROW_WITH_RECIPIENTS = (NOTIFICATIONS, "realtime_event", "notifications_delivery")
