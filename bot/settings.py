"""The host's settings, from the environment or a `.env` file in the current folder."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.store.cipher import MIN_KEY_LENGTH


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PICKET_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        hide_input_in_errors=True,
    )

    discord_token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN")
    data_dir: Path = Field(default_factory=lambda: user_data_path("picket", appauthor=False))
    key: SecretStr | None = None
    shards: int = Field(default=1, ge=1)
    max_games: int = Field(default=200, ge=1)
    max_commands: int = Field(default=600, ge=1)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @field_validator("data_dir")
    @classmethod
    def _from_home(cls, folder: Path) -> Path:
        try:
            return folder.expanduser()
        except RuntimeError:
            raise ValueError("its ~ names no home folder") from None

    @field_validator("discord_token")
    @classmethod
    def _one_word(cls, token: SecretStr | None) -> SecretStr | None:
        text = token.get_secret_value().strip() if token else ""
        if not all("!" <= letter <= "~" for letter in text):
            raise ValueError("a token has no spaces, line breaks or accents, so copy it again")
        return SecretStr(text) if text else None

    @field_validator("key")
    @classmethod
    def _long_enough(cls, key: SecretStr | None) -> SecretStr | None:
        if key and len(key.get_secret_value().strip()) < MIN_KEY_LENGTH:
            raise ValueError(f"it needs {MIN_KEY_LENGTH} or more random characters")
        return key

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, level: str) -> str:
        return level.upper()

    @property
    def key_text(self) -> str | None:
        return self.key.get_secret_value() if self.key else None


def variable(field: str) -> str:
    """Return a setting's name in the environment."""
    return "DISCORD_TOKEN" if field.upper() == "DISCORD_TOKEN" else f"PICKET_{field.upper()}"
