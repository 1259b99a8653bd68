"""Settings of the mailbox and the webhooks."""

from pydantic import BaseModel


class ChannelSettings(BaseModel):
    pass
