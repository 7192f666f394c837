"""Validates the `atpath.*` settings that the client sends, and applies them to the session."""

from atpath.agents.model import get_string_list
from atpath.api.options import load_valid_names
from atpath.lsp.notices import show_warning
from atpath.lsp.session import Session
from atpath.project.config import SettingError, validate_settings

# The guards are deliberately missing. A workspace can change editor settings, so only the
# server's command-line flags may disable a guard.
_CONFIG_KEYS_BY_SETTING = {
    "directories": "directories",
    "maxLines": "max-lines",
    "maxTotalBytes": "max-total-bytes",
}


class ClientSettings:
    """Applies the client's settings, and remembers which invalid values it has reported."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._shown_warnings: set[str] = set()

    def apply_settings(self, payload: object) -> None:
        """Make the valid settings in `payload` the defaults of every project's config.

        `payload` is a JSON object that has the settings at its top level or under "atpath". Any
        other payload is ignored. The setting `linkUpdates` is stored in the session instead.
        """
        settings = payload.get("atpath", payload) if isinstance(payload, dict) else None
        if not isinstance(settings, dict):
            return
        self._session.link_update_patterns = tuple(get_string_list(settings, "linkUpdates"))
        defaults = {
            config_key: settings[name]
            for name, config_key in _CONFIG_KEYS_BY_SETTING.items()
            if self._validate_setting(name, settings.get(name))
        }
        self._session.options = self._session.options._replace(defaults=defaults)

    def _validate_setting(self, name: str, value: object) -> bool:
        """Return whether `value` is set and valid for the setting `name`. Warn once if invalid."""
        if value is None:
            return False
        try:
            return bool(
                validate_settings({_CONFIG_KEYS_BY_SETTING[name]: value}, load_valid_names())
            )
        except SettingError as error:
            setting = f"atpath.{name}"
            message = f"The setting {setting} {error.problem}. It is ignored until you correct it."
            if message not in self._shown_warnings:
                self._shown_warnings.add(message)
                show_warning(self._session.server, message, setting=setting)
            return False
