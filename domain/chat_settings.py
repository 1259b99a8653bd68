"""Settings of the console and the customer chat."""

from pydantic import BaseModel


class ChatSettings(BaseModel):
    pass
