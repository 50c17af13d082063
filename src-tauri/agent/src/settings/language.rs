//! Which language the person reads.

use belay_message::Language;

use super::Configuration;

impl Configuration {
    /// That of the settings, or else of the system.
    pub fn language(&self) -> Language {
        self.settings().ok().and_then(|settings| settings.window.language).unwrap_or_else(of_the_system)
    }
}

fn of_the_system() -> Language {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(variable);
    if locale.is_some_and(|locale| locale.starts_with("zh")) { Language::Zh } else { Language::En }
}
