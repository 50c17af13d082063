//! Drives the real window through WebKit's WebDriver.

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Person, Running, free_port, wait_for};

const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

pub struct Window {
    session: String,
    _driver: Running,
}

impl Window {
    pub fn open(person: &Person) -> Self {
        Self::open_with(person, &[])
    }

    pub fn open_with(person: &Person, variables: &[(&str, &str)]) -> Self {
        assert!(std::env::var_os("DISPLAY").is_some(), "this test needs a display: run scripts/test");
        let port = free_port();
        let mut driver = person.command("WebKitWebDriver");
        driver.args(["--host=127.0.0.1", &format!("--port={port}")]).env("TAURI_WEBVIEW_AUTOMATION", "true");
        driver.envs(variables.iter().copied());
        let driver = Running(driver.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let options = json!({"webkitgtk:browserOptions": {"binary": env!("CARGO_BIN_EXE_belay-desktop"), "args": []}});
        let sessions = format!("http://127.0.0.1:{port}/session");
        let created = wait_for("the window", || post(&sessions, &json!({"capabilities": {"alwaysMatch": options}})));
        Self { session: format!("{sessions}/{}", created["sessionId"].as_str().unwrap()), _driver: driver }
    }

    #[track_caller]
    pub fn press(&self, label: &str) {
        let button = format!("button[(normalize-space() = '{label}' or span[1] = '{label}') and not(@disabled)]");
        self.act(&format!("//dialog[last()]//{button} | //{button}[not(//dialog)]"), "click", &json!({}));
    }

    #[track_caller]
    pub fn click(&self, label: &str) {
        self.act(&format!("//*[@aria-label = '{label}' and not(@disabled)]"), "click", &json!({}));
    }

    #[track_caller]
    pub fn fill(&self, label: &str, text: &str) {
        self.act(&field(label), "clear", &json!({}));
        self.type_on(label, text);
    }

    #[track_caller]
    pub fn type_on(&self, label: &str, text: &str) {
        self.act(&field(label), "value", &json!({"text": text}));
    }

    /// Picks the option with these words in the list with this label.
    #[track_caller]
    pub fn choose(&self, label: &str, option: &str) {
        let script = format!(
            "const list = [...document.querySelectorAll('select')].findLast(it => (it.ariaLabel ?? it.labels[0].innerText).startsWith({}));
             const index = [...list.options].findIndex(it => it.text == {});
             if (index >= 0) {{ list.selectedIndex = index; list.dispatchEvent(new Event('change', {{bubbles: true}})); }}
             return index >= 0",
            json!(label),
            json!(option)
        );
        wait_for(option, || (self.script(&script) == true).then_some(()));
    }

    /// For a test that does not know the window's language.
    #[track_caller]
    pub fn click_on(&self, selector: &str) {
        let script = format!(
            "const it = document.querySelector({}); return !!it && !it.disabled && (it.click(), true)",
            json!(selector)
        );
        wait_for(selector, || (self.script(&script) == true).then_some(()));
    }

    #[track_caller]
    pub fn has(&self, selector: &str) {
        wait_for(selector, || {
            (self.script(&format!("return !!document.querySelector({})", json!(selector))) == true).then_some(())
        });
    }

    #[track_caller]
    pub fn lacks(&self, text: &str) {
        wait_for(text, || (!self.script("return document.body.innerText").as_str()?.contains(text)).then_some(()));
    }

    /// What axe finds that is serious or critical.
    pub fn accessibility_faults(&self) -> Vec<String> {
        let axe = std::fs::read_to_string(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/tools/node_modules/axe-core/axe.min.js"
        ));
        if self.script("return 'axe' in window") != true {
            self.script(&axe.expect("this test needs axe: run scripts/test"));
        }
        let script = "axe.run({resultTypes: ['violations'], preload: false}).then(({violations}) => arguments[0](violations
            .filter(it => ['serious', 'critical'].includes(it.impact)).map(it => `${it.id}: ${it.nodes[0].html} ${it.nodes[0].failureSummary}`)))";
        serde_json::from_value(
            post(&format!("{}/execute/async", self.session), &json!({"script": script, "args": []})).unwrap(),
        )
        .unwrap()
    }

    #[track_caller]
    pub fn ask(&self, request: &str) {
        self.fill("Request", request);
        self.press("Send");
    }

    /// What is in the request box.
    #[track_caller]
    pub fn request(&self) -> Value {
        self.has(".composer textarea");
        self.script("return document.querySelector('.composer textarea').value")
    }

    #[track_caller]
    pub fn shows(&self, text: &str) {
        wait_for(text, || self.script("return document.body.innerText").as_str()?.contains(text).then_some(()));
    }

    pub fn script(&self, script: &str) -> Value {
        post(&format!("{}/execute/sync", self.session), &json!({"script": script, "args": []})).unwrap_or_default()
    }

    /// If `BELAY_SCREENSHOTS` names a folder, saves a picture there with ImageMagick. The driver's own can hang.
    pub fn screenshot(&self, name: &str) {
        let Ok(folder) = std::env::var("BELAY_SCREENSHOTS") else { return };
        std::thread::sleep(Duration::from_millis(500));
        let file = format!("{folder}/{name}.png");
        let size = self.script("return `${innerWidth}x${innerHeight}+0+0`");
        Command::new("import")
            .args(["-window", "root", "-crop", size.as_str().unwrap(), "+repage", &file])
            .status()
            .unwrap();
    }

    #[track_caller]
    fn act(&self, xpath: &str, action: &str, body: &Value) {
        wait_for(xpath, || {
            let element = post(&format!("{}/element", self.session), &json!({"using": "xpath", "value": xpath}))?;
            post(&format!("{}/element/{}/{action}", self.session, element[ELEMENT].as_str()?), body)
        });
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The window showed: {}", self.script("return document.body.innerText"));
        }
        let _ = ureq::delete(&self.session).call();
    }
}

fn field(label: &str) -> String {
    format!("//*[(self::input or self::textarea) and @aria-label = '{label}']")
}

fn post(url: &str, body: &Value) -> Option<Value> {
    let request = ureq::post(url).config().timeout_global(Some(Duration::from_secs(60))).build();
    Some(request.send_json(body).ok()?.body_mut().read_json::<Value>().ok()?["value"].take())
}
