PASSWORD = "tolling at nine"
MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>'


def is_logged_in(client):
    return client.get("/settings/profile/").status_code == 200
