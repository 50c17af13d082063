//! A new account on the test servers.

use std::io::Write;
use std::net::TcpStream;
use std::path::PathBuf;

use crate::support::Person;

pub struct Mailbox {
    pub address: String,
}

impl Mailbox {
    pub const PASSWORD: &str = "app-secret";

    /// Holds a mail for each sender and subject.
    pub fn of(person: &Person, mails: &[(&str, &str)]) -> Self {
        let unique = person.home.parent().unwrap().file_name().unwrap().to_str().unwrap().replace('.', "");
        let address = format!("{}@example.com", unique.to_lowercase());
        let mut commands = format!("a LOGIN {address} {}\r\n", Self::PASSWORD);
        for (from, subject) in mails {
            let mail = format!("From: {from}\r\nSubject: {subject}\r\n\r\nHello.");
            commands += &format!("a APPEND INBOX {{{}+}}\r\n{mail}\r\n", mail.len());
        }
        let mut imap = TcpStream::connect(format!("127.0.0.1:{}", Self::ports("IMAP")[0])).unwrap();
        imap.write_all((commands + "a LOGOUT\r\n").as_bytes()).unwrap();
        std::io::read_to_string(imap).unwrap();
        Self { address }
    }

    /// The plain port, which offers STARTTLS, and the one with TLS.
    pub fn ports(protocol: &str) -> Vec<String> {
        let ports = std::env::var(format!("BELAY_TEST_{protocol}_PORTS"))
            .expect("this test needs mail servers: run scripts/test");
        ports.split(' ').map(str::to_owned).collect()
    }

    /// Whom the SMTP server has taken mail for, in order.
    pub fn delivered(&self) -> Vec<String> {
        let folder = PathBuf::from(std::env::var("BELAY_TEST_SERVERS").unwrap()).join("smtp").join(&self.address);
        let mut names: Vec<_> =
            folder.read_dir().into_iter().flatten().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names.iter().map(|name| name.split_once(' ').unwrap().1.to_owned()).collect()
    }
}
