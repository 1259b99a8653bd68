"""Settings of the mailbox. Webhooks are records, which admins add while Tierone runs."""

from pathlib import Path
from typing import Literal, NamedTuple, Self
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel, Field, PositiveInt, SecretStr, ValidationInfo, field_validator, model_validator

from tierone.domain.fields import Email, Line, Link

Security = Literal["tls", "starttls", "none"]

_SCHEMES: dict[str, tuple[Security, int]] = {
    "imaps": ("tls", 993),
    "imap": ("starttls", 143),
    "smtps": ("tls", 465),
    "smtp": ("starttls", 587),
    "smtp+plain": ("none", 25),
}


class MailServer(NamedTuple):
    host: str
    port: int
    security: Security
    folder: str

    @classmethod
    def at(cls, url: str) -> Self:
        parts = urlsplit(url)
        security, port = _SCHEMES[parts.scheme]
        return cls(parts.hostname or "", parts.port or port, security, unquote(parts.path.strip("/")) or "INBOX")


class ChannelSettings(BaseModel):
    mail_address: Email | None = Field(None, description="The support address, which replies come from.")
    imap_url: Line | None = Field(
        None, description="The mailbox to work: `imaps://HOST[:PORT][/FOLDER]`, or `imap://` for STARTTLS."
    )
    imap_poll_seconds: PositiveInt = Field(20, description="The time between looks at the mailbox.")
    smtp_url: Line | None = Field(
        None,
        description="The server that sends mail: `smtps://HOST[:PORT]`, `smtp://` for STARTTLS, "
        "or `smtp+plain://` for a relay with no TLS and no sign-in.",
    )
    mail_user: Line | None = Field(None, description="The name to sign in with. Unset: the support address.")
    mail_password: SecretStr | None = Field(None, description="Its password.")
    smtp_user: Line | None = Field(None, description="The name for the sending server, if it has another.")
    smtp_password: SecretStr | None = Field(None, description="The password for the sending server, if it has another.")
    mail_oauth_url: Link | None = Field(None, description="An OAuth2 token endpoint, to sign in without a password.")
    mail_oauth_client_id: Line | None = Field(None, description="The OAuth2 client.")
    mail_oauth_client_secret: SecretStr | None = Field(None, description="Its secret, if it has one.")
    mail_oauth_refresh_token: SecretStr | None = Field(
        None, description="The mailbox's refresh token. Unset: the client signs in as itself."
    )
    mail_oauth_scope: Line | None = Field(None, description="The scope to ask for, if the provider needs one.")
    mail_ca_file: Path | None = Field(None, description="A PEM file of a private authority that the servers use.")
    mail_auth_server: Line | None = Field(
        None,
        description="The name that the team's own server gives in `Authentication-Results`, which verifies senders. "
        "`mx.microsoft.com` for Microsoft 365, and `unnamed` for a server that gives none.",
    )
    mail_trust_senders: bool = Field(
        False, description="Take every From address as verified. Only for a mailbox that forged mail cannot reach."
    )
    mail_replies_per_day: PositiveInt = Field(
        5, description="Automatic replies to one sender in 24 hours. Further mail goes to staff, with no reply."
    )

    @field_validator("imap_url", "smtp_url")
    @classmethod
    def _names_a_server(cls, url: str | None, field: ValidationInfo) -> str | None:
        protocol = (field.field_name or "").removesuffix("_url")
        schemes = [scheme for scheme in _SCHEMES if scheme.startswith(protocol)]
        if url and (urlsplit(url).scheme not in schemes or not MailServer.at(url).host):
            raise ValueError(f"write it as {' or '.join(f'{scheme}://HOST' for scheme in schemes)}")
        if url and "@" in urlsplit(url).netloc:
            raise ValueError("put the name and the password in TIERONE_MAIL_USER and TIERONE_MAIL_PASSWORD")
        return url

    @model_validator(mode="after")
    def _mail_is_complete(self) -> Self:
        if (self.imap_url or self.smtp_url) and not self.mail_address:
            raise ValueError("a mail server needs TIERONE_MAIL_ADDRESS, the support address")
        if self.imap_url and not (self.mail_password or self.mail_oauth_url):
            raise ValueError("TIERONE_IMAP_URL needs TIERONE_MAIL_PASSWORD or TIERONE_MAIL_OAUTH_URL")
        if self.mail_oauth_url and not self.mail_oauth_client_id:
            raise ValueError("TIERONE_MAIL_OAUTH_URL needs TIERONE_MAIL_OAUTH_CLIENT_ID")
        return self

    @property
    def own_addresses(self) -> set[str]:
        return {name.casefold() for name in (self.mail_address, self.mail_user) if name}
