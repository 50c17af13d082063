//! The column that a merge takes its addresses from. It is chosen by name. If other columns hold addresses too, Belay asks.

use belay_message::{Message, message};
use belay_plan::{Cause, Field, FieldKind, Refusal, Schema, Table, name_words};

use crate::letter::address;

/// Without spaces or hyphens.
const NAMES: &str = "emailaddress|mailaddress|emailadresse|mailadresse|email|mail|courriel|correoelectrónico|correo|\
    电子邮箱|电子邮件|邮箱地址|邮件地址|邮箱|メールアドレス";

pub struct AddressColumn {
    /// Each is taken to hold addresses, whatever its cells are.
    certain: Vec<usize>,
    /// Each counts only if a cell of it is an address.
    possible: Vec<usize>,
}

/// How plainly a column's name says that it holds addresses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    /// `contact`
    Not,
    /// `address`, which may be postal
    Address,
    /// `email_2`, `mail_opt_in`
    Loosely,
    /// `work_email`, or the `email` of a linked row
    Qualified,
    /// `E-mail`
    Plainly,
}

impl AddressColumn {
    /// `named` is the plan's own choice.
    pub fn among(schema: &Schema, named: Option<&str>) -> Result<Self, Refusal> {
        if let Some(name) = named {
            return Ok(Self { certain: vec![schema.index_of(name)?], possible: Vec::new() });
        }
        let texts = schema.fields.iter().enumerate().filter(|(_, field)| field.kind == FieldKind::Text);
        let namings: Vec<_> = texts.map(|(column, field)| (column, naming(field))).collect();
        let best = namings.iter().map(|(_, naming)| *naming).max().ok_or_else(no_addresses)?;
        let columns = |fits: &dyn Fn(Naming) -> bool| -> Vec<_> {
            namings.iter().filter(|(_, naming)| fits(*naming)).map(|(column, _)| *column).collect()
        };
        if best == Naming::Not {
            return Ok(Self { certain: Vec::new(), possible: columns(&|_| true) });
        }
        // A column such as `created_by` is no rival to `email`, but `contact` is one to `manager_email`.
        let weakest_rival =
            if matches!(best, Naming::Plainly | Naming::Address) { Naming::Address } else { Naming::Not };
        Ok(Self {
            certain: columns(&|naming| naming == best),
            possible: columns(&|naming| (weakest_rival..best).contains(&naming)),
        })
    }

    pub fn only_one_in(&self, table: &Table) -> Result<usize, Refusal> {
        let holds_an_address =
            |column: &&usize| table.rows.iter().any(|row| address(&row.cell(**column).to_string()).is_ok());
        let mut columns: Vec<_> = self.certain.iter().chain(self.possible.iter().filter(holds_an_address)).collect();
        match columns[..] {
            [] => return Err(no_addresses()),
            [only] => return Ok(*only),
            _ => (),
        }
        columns.sort();
        let names = columns.into_iter().map(|column| Message::verbatim(&table.schema.fields[*column].name));
        let choices = Message::joined("mail-between-choices", names);
        Err(Cause::Ambiguous.because(message!("mail-which-column", choices)))
    }
}

fn no_addresses() -> Refusal {
    Cause::UnknownName.because(message!("mail-no-address-column"))
}

fn naming(field: &Field) -> Naming {
    let name = name_words(&field.name).concat();
    let any = |fits: &dyn Fn(&str) -> bool| NAMES.split('|').any(fits);
    if any(&|known| name == known) && !field.hidden {
        Naming::Plainly
    } else if any(&|known| name.ends_with(known)) {
        Naming::Qualified
    } else if any(&|known| name.replace("mailing", "").contains(known)) {
        Naming::Loosely
    } else if name == "address" {
        Naming::Address
    } else {
        Naming::Not
    }
}
