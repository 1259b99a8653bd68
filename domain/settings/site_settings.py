"""Settings of how help sites are read."""

from pydantic import BaseModel, Field, NonNegativeFloat, PositiveFloat, PositiveInt


class SiteSettings(BaseModel):
    site_refresh_hours: PositiveFloat = Field(24, description="The time after which a server reads a help site again.")
    site_max_pages: PositiveInt = Field(2_000, description="The most pages that one reading of a site asks for.")
    site_max_minutes: PositiveFloat = Field(30, description="The longest that one reading asks for pages.")
    site_pause_seconds: NonNegativeFloat = Field(0.15, description="The least time between two requests to a site.")
    site_allow_private: bool = Field(
        False, description="Whether an address from the console or the API may be on this machine or a private network."
    )
