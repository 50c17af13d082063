//! A database `db`, a folder `A` and an executor.

use std::cell::RefCell;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use belay_data::DataSkills;
pub use belay_driver::*;
pub use belay_executor::*;
use postgres::{Client, NoTls, SimpleQueryMessage};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
pub use serde_json::{Value, json};
use tempfile::TempDir;

pub const PASSWORD: &str = "p@ss w/rd";

/// `SERIAL` stands for a key that the database numbers.
pub const SHOP: &str = "
    CREATE TABLE customers (id SERIAL, first_name text, last_name text, email text UNIQUE, city text);
    CREATE TABLE orders (id SERIAL, customer_id integer REFERENCES customers ON DELETE CASCADE, placed date, status text,
        total numeric(8, 2) CHECK (total >= 0));
    CREATE TABLE lines (order_id integer REFERENCES orders ON DELETE CASCADE, item text, quantity integer, price numeric(8, 2));
    CREATE TABLE notes (customer_id integer REFERENCES customers ON DELETE SET NULL, body text);
    INSERT INTO customers (first_name, last_name, email, city) VALUES
        ('Ada', 'Ek', 'ada@example.com', 'Köln'), ('Bo', 'Li', NULL, 'KÖLN'), ('Ada', 'Ek', 'ek@example.com', 'Oslo'), ('Cy', 'Oz', NULL, '');
    INSERT INTO orders (customer_id, placed, status, total) VALUES
        (1, '2024-01-31', 'paid', 0.1), (1, '2024-02-01', 'open', 0.2), (2, '2024-02-29', 'paid', 19.99), (3, '2025-01-01', NULL, 5);
    INSERT INTO lines VALUES (1, 'nut', 2, 0.05), (3, 'cam', 1, 9.99), (3, 'cam', 1, 9.99), (4, 'nut', 100, 0.05);
    INSERT INTO notes VALUES (1, 'calls early'), (2, 'pays late');";

#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    Sqlite,
    Postgres,
}

/// Another program's connection.
pub enum Outsider {
    Sqlite(rusqlite::Connection),
    Postgres(Box<RefCell<Client>>),
}

pub struct Scene {
    pub executor: Executor,
    pub registry: Arc<Registry>,
    pub world: World,
    pub outsider: Outsider,
    pub root: TempDir,
}

pub fn server(database: &str) -> String {
    let port = std::env::var("BELAY_TEST_POSTGRES_PORT").expect("this test needs PostgreSQL: run scripts/test");
    format!("postgres://tester@127.0.0.1:{port}/{database}")
}

fn connect(address: &str) -> Client {
    address.parse::<postgres::Config>().unwrap().password(PASSWORD).connect(NoTls).unwrap()
}

impl Scene {
    pub fn new(engine: Engine, sql: &str) -> Self {
        let root = TempDir::new().unwrap();
        let [home, folder, file] = ["home", "A", "db.sqlite"].map(|name| root.path().join(name));
        [&home, &folder].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
        let (address, outsider, serial) = if engine == Engine::Sqlite {
            let connection = rusqlite::Connection::open(&file).unwrap();
            connection.execute_batch("PRAGMA synchronous = OFF").unwrap();
            (file.display().to_string(), Outsider::Sqlite(connection), "integer PRIMARY KEY AUTOINCREMENT")
        } else {
            let name = root.path().file_name().unwrap().to_str().unwrap().replace('.', "");
            connect(&server("postgres")).batch_execute(&format!(r#"CREATE DATABASE "{name}""#)).unwrap();
            let client = Box::new(connect(&server(&name)).into());
            (server(&name), Outsider::Postgres(client), "integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY")
        };
        let places = vec![
            Place::new("db", PlaceKind::Database, &address),
            Place::new("A", PlaceKind::Folder, folder.to_str().unwrap()),
        ];
        let registry = Arc::new(Registry::new(vec![
            Box::new(DataSkills::new().unwrap()),
            Box::new(belay_rows::RowSkills::new().unwrap()),
            Box::new(belay_files::FileSkills::new().unwrap()),
        ]));
        let executor = Executor::open(&home, registry.clone(), Vec::new()).unwrap();
        let world = World { secrets: Arc::new(Some(PASSWORD.to_owned())), ..World::new(home, places) };
        let scene = Self { executor, registry, world, outsider, root };
        scene.sql(&sql.replace("SERIAL", serial));
        scene
    }

    pub fn with_file(name: &str, content: impl AsRef<[u8]>) -> Self {
        let scene = Self::new(Engine::Sqlite, "");
        fs::write(scene.path(name), content).unwrap();
        scene
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("A").join(name)
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn sql(&self, statements: &str) {
        match &self.outsider {
            Outsider::Sqlite(connection) => connection.execute_batch(statements).unwrap(),
            Outsider::Postgres(client) => client.borrow_mut().batch_execute(statements).unwrap(),
        }
    }

    /// Each row as one line. SQLite's cells show their storage class if `exactly`.
    fn select_rows(&self, sql: &str, exactly: bool) -> Vec<String> {
        match &self.outsider {
            Outsider::Sqlite(connection) => {
                let mut statement = connection.prepare(sql).unwrap();
                let width = statement.column_count();
                let cell = |value: rusqlite::types::ValueRef| match value {
                    _ if exactly => format!("{value:?}"),
                    rusqlite::types::ValueRef::Integer(number) => number.to_string(),
                    rusqlite::types::ValueRef::Real(number) => number.to_string(),
                    other => other.as_str().unwrap_or_default().to_owned(),
                };
                let line = |row: &rusqlite::Row| {
                    Ok((0..width).map(|at| cell(row.get_ref_unwrap(at))).collect::<Vec<_>>().join("|"))
                };
                statement.query_map([], line).unwrap().map(Result::unwrap).collect()
            }
            Outsider::Postgres(client) => {
                let line = |message| match message {
                    SimpleQueryMessage::Row(row) => {
                        let cell = |at| {
                            if exactly {
                                format!("{:?}", row.get(at))
                            } else {
                                row.get(at).unwrap_or_default().to_owned()
                            }
                        };
                        Some((0..row.len()).map(cell).collect::<Vec<_>>().join("|"))
                    }
                    _ => None,
                };
                client.borrow_mut().simple_query(sql).unwrap().into_iter().filter_map(line).collect()
            }
        }
    }

    pub fn select(&self, sql: &str) -> Vec<String> {
        self.select_rows(sql, false)
    }

    #[track_caller]
    pub fn steps(&self, notation: &str) -> Vec<Value> {
        let plan = belay_plan::Plan::from_notation(notation, self.registry.package()).unwrap();
        plan.steps.iter().map(|step| json!(step)).collect()
    }

    /// Each row as one line.
    #[track_caller]
    pub fn answer(&self, steps: &[Value]) -> Vec<String> {
        let line = |row: &Vec<Option<String>>| {
            row.iter().map(|cell| cell.as_deref().unwrap_or_default()).collect::<Vec<_>>().join("|")
        };
        self.done(steps).tables[0].rows.iter().map(line).collect()
    }

    /// Checks that the steps are refused for `cause`, with nothing changed.
    #[track_caller]
    pub fn refuses(&self, steps: &[Value], cause: &str) {
        let before = self.picture();
        let message = ended(self.run(steps), Status::Refused).task.message;
        assert!(message.to_lowercase().contains(&cause.to_lowercase()), "{message}");
        assert_eq!(self.picture(), before);
    }

    /// Checks that undo is a conflict that changes nothing.
    #[track_caller]
    pub fn cannot_undo(&self, report: &Report) {
        let before = self.picture();
        ended(self.reverse(report, false), Status::Conflict);
        assert_eq!(self.picture(), before);
    }
}

impl Driver for Scene {
    type Picture = Vec<String>;

    fn parts(&self) -> (&Executor, &World) {
        (&self.executor, &self.world)
    }

    /// The schema and every row. In SQLite their order counts too.
    fn picture(&self) -> Self::Picture {
        let (schema, tables, order) = match self.outsider {
            Outsider::Sqlite(_) => (
                "SELECT sql FROM sqlite_schema ORDER BY name",
                "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'sqlite_sequence' ORDER BY 1",
                "",
            ),
            Outsider::Postgres(_) => (
                "SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema = 'public' ORDER BY 1, 2",
                "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1",
                "ORDER BY t::text",
            ),
        };
        let rows = |table: String| {
            self.select_rows(&format!("SELECT * FROM \"{}\" t {order}", table.replace('"', "\"\"")), true)
        };
        self.select(schema).into_iter().chain(self.select(tables).into_iter().flat_map(rows)).collect()
    }
}

pub fn runner(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 60, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

pub fn step(skill: &str, args: Value) -> Value {
    json!({"skill": skill, "args": args})
}

/// `table` is one of `db`, or a file in `A`.
pub fn find(table: &str, conditions: &[Value]) -> Value {
    let path = if table.contains('.') { format!("A/{table}") } else { format!("db.{table}") };
    step("db.find", json!({"in": path, "where": conditions}))
}

pub fn by_id(table: &str, id: u32) -> Value {
    find(table, &[test("id", "=", id)])
}

pub fn set(values: Value) -> Value {
    step("db.update", json!({"set": values}))
}

pub fn delete() -> Value {
    step("db.delete", json!({}))
}

pub fn show(fields: &[&str]) -> Value {
    step("rows.columns", json!({"fields": fields}))
}

pub fn sum(field: &str) -> Value {
    step("rows.sum", json!({"field": field}))
}

pub fn sum_by(field: &str, by: &str) -> Value {
    step("rows.sum", json!({"field": field, "by": by}))
}
