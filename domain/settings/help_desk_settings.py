"""Settings of the help desks that Tierone can work in."""

from pydantic import BaseModel, Field, PositiveInt, SecretStr

from tierone.domain.fields import Link


class HelpDeskSettings(BaseModel):
    public_url: Link | None = Field(None, description="This server's address, for links to it in a help desk's notes.")

    chatwoot_url: Link | None = Field(None, description="The address of Chatwoot.")
    chatwoot_bot_token: SecretStr | None = Field(None, description="The agent bot's access token.")
    chatwoot_secret: SecretStr | None = Field(None, description="The agent bot's webhook secret.")
    chatwoot_teams: dict[str, PositiveInt] = Field({}, description="The id of the Chatwoot team for each of our teams.")
    chatwoot_trust_sign_in: bool = Field(
        False, description="Whether a contact whom Chatwoot's identity validation has passed owns their address."
    )

    zendesk_url: Link | None = Field(None, description="The address of Zendesk, such as `https://acme.zendesk.com`.")
    zendesk_client_id: str | None = Field(None, description="The identifier of a confidential OAuth client.")
    zendesk_client_secret: SecretStr | None = Field(None, description="Its secret.")
    zendesk_secret: SecretStr | None = Field(None, description="The webhook's signing secret.")
    zendesk_groups: dict[str, PositiveInt] = Field({}, description="The id of the Zendesk group for each of our teams.")
    zendesk_token_field: PositiveInt | None = Field(
        None, description="The id of the ticket field in which your own form puts a signed chat token."
    )
    zendesk_trust_sign_in: bool = Field(
        False, description="Whether a requester whose comment Zendesk has not flagged owns their address."
    )
