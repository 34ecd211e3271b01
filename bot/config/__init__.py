"""The operator's config.toml: finding, reading and writing it. config.example.toml explains it."""

from bot.config.errors import ConfigError
from bot.config.loading import find_config, load_config, parse_config
from bot.config.models import Config, GameConfig, Limits, ProofConfig
from bot.config.servers import Account, ImapConfig, ListenerConfig, SmtpConfig
from bot.config.writing import config_text

__all__ = [
    "Account",
    "Config",
    "ConfigError",
    "GameConfig",
    "ImapConfig",
    "Limits",
    "ListenerConfig",
    "ProofConfig",
    "SmtpConfig",
    "config_text",
    "find_config",
    "load_config",
    "parse_config",
]
