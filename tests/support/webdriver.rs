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
        assert!(std::env::var_os("DISPLAY").is_some(), "this test needs a display: run scripts/test");
        let (port, mut driver) = (free_port(), person.command("WebKitWebDriver"));
        driver.args(["--host=127.0.0.1", &format!("--port={port}")]).env("TAURI_WEBVIEW_AUTOMATION", "true");
        let driver = Running(driver.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let options = json!({"webkitgtk:browserOptions": {"binary": env!("CARGO_BIN_EXE_belay-desktop"), "args": []}});
        let sessions = format!("http://127.0.0.1:{port}/session");
        let created = wait_for("the window", || post(&sessions, &json!({"capabilities": {"alwaysMatch": options}})));
        Self { session: format!("{sessions}/{}", created["sessionId"].as_str().unwrap()), _driver: driver }
    }

    #[track_caller]
    pub fn press(&self, label: &str) {
        self.act(&format!("//button[normalize-space() = '{label}' and not(@disabled)]"), "click", &json!({}));
    }

    #[track_caller]
    pub fn click(&self, label: &str) {
        self.act(&format!("//*[@aria-label = '{label}' and not(@disabled)]"), "click", &json!({}));
    }

    #[track_caller]
    pub fn fill(&self, label: &str, text: &str) {
        let field = format!("//*[(self::input or self::textarea) and @aria-label = '{label}']");
        self.act(&field, "clear", &json!({}));
        self.act(&field, "value", &json!({"text": text}));
    }

    #[track_caller]
    pub fn ask(&self, request: &str) {
        self.fill("Request", request);
        self.press("Send");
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
        Command::new("import").args(["-window", "root", "-crop", "1040x720+0+0", "+repage", &file]).status().unwrap();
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

fn post(url: &str, body: &Value) -> Option<Value> {
    let request = ureq::post(url).config().timeout_global(Some(Duration::from_secs(60))).build();
    Some(request.send_json(body).ok()?.body_mut().read_json::<Value>().ok()?["value"].take())
}
