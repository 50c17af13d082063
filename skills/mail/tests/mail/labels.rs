//! A scripted server whose folders are labels on one message, as Gmail's are.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::sync::{Arc, Mutex};

use crate::meddler::listen;
use crate::scene::*;

/// How many other messages the folder of all mail claims to have. Reading them is a fault.
const OTHERS: u32 = 5000;

/// The folders that show the message, with its number in each, and the last number that was given out.
#[derive(Default)]
struct Shown(BTreeMap<String, u32>, u32);

impl Shown {
    fn label(&mut self, folder: &str) {
        self.1 += 1;
        self.0.entry(folder.to_owned()).or_insert(self.1);
    }

    fn answer(&mut self, command: &str, open: &mut String) -> String {
        let named = command.split('"').nth(1).unwrap_or_default();
        let uid = self.0.get(open).copied();
        match command.split(' ').collect::<Vec<_>>()[..] {
            ["CAPABILITY"] => return "* CAPABILITY IMAP4rev1 MOVE UIDPLUS X-GM-EXT-1\r\n".into(),
            ["LIST", ..] => {
                return [("", "INBOX"), ("", "Work"), ("\\All", "All"), ("\\Trash", "Bin")]
                    .map(|(mark, name)| format!("* LIST ({mark}) \"/\" {name}\r\n"))
                    .concat();
            }
            ["EXAMINE" | "SELECT", _] => {
                named.clone_into(open);
                let count = u32::from(self.0.contains_key(named)) + if named == "All" { OTHERS } else { 0 };
                return format!("* {count} EXISTS\r\n* OK [UIDVALIDITY 7] .\r\n* OK [UIDNEXT {}] .\r\n", self.1 + 1);
            }
            ["UID", "SEARCH", ..] => {
                assert!(open != "All" || command.contains("X-GM-MSGID 77") || command.contains("FROM"), "{command}");
                return format!("* SEARCH{}\r\n", uid.map_or(String::new(), |uid| format!(" {uid}")));
            }
            ["UID", "FETCH", ..] => {
                let others = self
                    .0
                    .keys()
                    .filter(|label| *label != open && *label != "All")
                    .map(|label| label.replace("INBOX", "\"\\\\Inbox\""));
                let labels = others.collect::<Vec<_>>().join(" ");
                let head = mail("a@example.com", "Only", "");
                let items = format!(
                    "FLAGS () RFC822.SIZE 9 X-GM-MSGID 77 X-GM-LABELS ({labels}) BODY[HEADER] {{{}}}\r\n{head}",
                    head.len()
                );
                return format!("* 1 FETCH (UID {} {items})\r\n", uid.unwrap());
            }
            ["UID", "MOVE", ..] => {
                self.0.retain(|folder, _| named != "Bin" && (folder != open || folder == "All"));
                [named, if named == "Bin" { "Bin" } else { "All" }].into_iter().for_each(|folder| self.label(folder));
            }
            ["UID", "STORE", _, "+X-GM-LABELS", _] => self.label(&named.replace("\\\\Inbox", "INBOX")),
            _ => {}
        }
        String::new()
    }
}

#[test]
fn a_message_with_labels_counts_once_and_gets_them_all_back() {
    let mut scene = Scene::new();
    let shown = Arc::new(Mutex::new(Shown::default()));
    ["INBOX", "Work", "All"].into_iter().for_each(|folder| shown.lock().unwrap().label(folder));
    let served = shown.clone();
    let port = listen(move |mut client| {
        let mut open = String::new();
        client.write_all(b"* OK ready\r\n")?;
        for line in BufReader::new(client.try_clone()?).lines() {
            let line = line?;
            let (tag, command) = line.split_once(' ').unwrap();
            client.write_all(
                format!("{}{tag} OK done\r\n", served.lock().unwrap().answer(command, &mut open)).as_bytes(),
            )?;
        }
        Ok(())
    });
    scene.option("imap", &format!("127.0.0.1:{port}"));
    let folders = || shown.lock().unwrap().0.keys().cloned().collect::<Vec<_>>().join(" ");
    assert_eq!(scene.found(&[test("address", "=", "a@example.com")]), ["Only"]);
    for (folder, action, after) in
        [("INBOX", "trash", "Bin"), ("Work", "trash", "Bin"), ("INBOX", "archive", "All Work")]
    {
        let report = scene.done(&[step("find", json!({"in": folder})), bare(action)]);
        assert_eq!(folders(), after);
        ended(scene.reverse(&report, false), Status::Done);
        assert_eq!(folders(), "All INBOX Work");
    }
}
