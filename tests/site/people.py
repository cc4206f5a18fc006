PASSWORD = "tolling at nine"
MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>'
PAGES = [
    "/inbox/",
    "/settings/",
    *(f"/settings/{name}/" for name in ("quiet", "undelivered", "profile", "email", "password", "privacy")),
    *(f"/settings/{name}/" for name in ("blocked", "devices", "data")),
]


def is_logged_in(client):
    return client.get("/settings/profile/").status_code == 200
