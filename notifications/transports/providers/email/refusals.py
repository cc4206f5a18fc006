"""Decides whose fault a refusal is: the recipient's, the message's or the account's.

Only an address that is surely dead is suppressed, and only a message that is surely at fault is lost.
"""

import re
import smtplib
import ssl

from notifications.transports.base import (
    ACCOUNT_REFUSED,
    LOGIN_FAILED,
    QUOTA_EXCEEDED,
    SENDER_REFUSED,
    AccountFault,
    DeadAddress,
    GiveUp,
    Retry,
    TransportError,
    UnclearRefusal,
)

# A reply often quotes an address, whose owner must not be able to choose how the reply is read.
_ADDRESS = re.compile(r"<[^<>]*>|\S*@\S*")
_ENHANCED_CODE = re.compile(r"(?<![\d.])[45]\.(\d{1,3}\.\d{1,3})(?![\d.])")
_LONGEST_REPLY = 1000

# These are enhanced status codes (RFC 3463), without their first digit.
_DEAD = {"1.1", "1.2", "1.3", "1.6", "1.10", "2.1"}
_THIS_MESSAGE = {"2.2", "2.3", "3.4", "6.0", "6.1", "6.2", "6.3", "6.7"}
_ACCOUNT_CODES = {"1.7": SENDER_REFUSED, "1.8": SENDER_REFUSED, "4.5": QUOTA_EXCEEDED, "7.8": LOGIN_FAILED}

_FULL_MAILBOX = re.compile(r"mailbox (is )?full|over ?quota|mailbox quota|insufficient storage")
_UNKNOWN_USER = re.compile(r"user unknown|unknown (user|recipient)|no such (user|recipient|mailbox)")
_SPAM_OR_SIZE = re.compile(r"virus|malware|too (large|big|long)|message size")
_POLICY = re.compile(r"spam|policy|block|blacklist|denied|reputation")
_ACCOUNT_WORDS = {
    QUOTA_EXCEEDED: re.compile(r"quota|credits|(daily|monthly|sending|rate|relay) (\w+ )?limit"),
    SENDER_REFUSED: re.compile(r"sender|(not |un)verified|verify (a|your) domain|from address|send ?as\b"),
    LOGIN_FAILED: re.compile(r"authenticat|credentials|api key|log ?in"),
    ACCOUNT_REFUSED: re.compile(
        r"relay|client host|not authorized|not allowed to send|sandbox|pending approval|testing emails"
        r"|(sending|your account) (\w+ ){0,2}(paused|suspended|disabled)"
    ),
}


def account_reason(text: str) -> str:
    """Returns the fault of the account that a provider's words describe, or an empty text."""
    words = _words(text)
    return next((reason for reason, pattern in _ACCOUNT_WORDS.items() if pattern.search(words)), "")


def of_smtp(error: Exception) -> TransportError:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return of_recipient(*next(iter(error.recipients.values())))
    if isinstance(error, smtplib.SMTPResponseException):
        return _of_reply(error)
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        return Retry("timeout")
    no_starttls = isinstance(error, smtplib.SMTPNotSupportedError) and "STARTTLS" in str(error)
    return Retry("tls_error" if no_starttls or isinstance(error, ssl.SSLError) else "unreachable")


def of_recipient(code: int, reply: bytes | str) -> TransportError:
    """Many servers wait for the first recipient before they refuse the login or the sender."""
    words, reason = _words(reply), f"smtp_{code}"
    status = _enhanced_code(words)
    if code < 500:
        return Retry(reason)
    if status in _THIS_MESSAGE or code == 552 or _FULL_MAILBOX.search(words):
        return GiveUp(reason)
    is_unknown = status in _DEAD or _UNKNOWN_USER.search(words)
    if (fault := _account_fault(code, words)) and not (is_unknown and fault.reason != SENDER_REFUSED):
        return fault
    is_plain_no = (
        code in {550, 551, 553} and status in {"", "0.0", "1.0", "5.0"} and not _POLICY.search(words)
    )
    return DeadAddress(reason) if is_unknown or is_plain_no else UnclearRefusal(reason)


def _of_reply(error: smtplib.SMTPResponseException) -> TransportError:
    code, words, reason = error.smtp_code, _words(error.smtp_error), f"smtp_{error.smtp_code}"
    status = _enhanced_code(words)
    if code < 500:
        # SES reports a spent quota with 454, and it lasts for longer than the attempts do.
        is_spent = "daily" in words and account_reason(words) == QUOTA_EXCEEDED
        return AccountFault(QUOTA_EXCEEDED, reason) if is_spent else Retry(reason)
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return AccountFault(LOGIN_FAILED, reason)
    if status in _THIS_MESSAGE or code == 552 or _SPAM_OR_SIZE.search(words) or _FULL_MAILBOX.search(words):
        return GiveUp(reason)
    if fault := _account_fault(code, words):
        return fault
    if isinstance(error, smtplib.SMTPDataError):
        return UnclearRefusal(reason)
    is_sender = isinstance(error, smtplib.SMTPSenderRefused)
    return AccountFault(SENDER_REFUSED if is_sender else ACCOUNT_REFUSED, reason)


def _account_fault(code: int, words: str) -> AccountFault | None:
    status = _enhanced_code(words)
    reason = LOGIN_FAILED if code in {530, 534, 535} else _ACCOUNT_CODES.get(status) or account_reason(words)
    return AccountFault(reason, f"smtp_{code}") if reason else None


def _enhanced_code(words: str) -> str:
    return found[1] if (found := _ENHANCED_CODE.search(words)) else ""


def _words(reply: bytes | str) -> str:
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    return _ADDRESS.sub("", text[:_LONGEST_REPLY]).lower()
