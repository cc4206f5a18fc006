/** A new account starts in the browser's time zone. */

document.getElementById("id_timezone")?.setAttribute("value", Intl.DateTimeFormat().resolvedOptions().timeZone);
